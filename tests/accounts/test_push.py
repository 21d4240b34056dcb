from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import transaction

from accounts import tasks
from accounts.models import OutboxMessage, PushSubscription, Topic
from accounts.selectors.export import all_data
from accounts.services import blocks, presence, push
from accounts.services.guests import create_guest
from clubs.services import play
from games import engine
from games.services import presence as at_table
from jackaroo_site.friends import invitations
from tests.support.cups import new_club, new_cup
from tests.support.people import new_user, post_sign_up
from tests.support.push import Service
from tests.support.tables import arrange, new_match
from tournaments.services import clockwork

pytestmark = pytest.mark.django_db(transaction=True)


class WithWorker(Service):
    def messages(self):
        tasks.send_outbox()
        assert all(push.public_key() in signed for signed, _body in self.requests)
        return self.take()


@pytest.fixture
def service(settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with WithWorker() as service:
        settings.JACKAROO_PUSH_SERVICES = service.url
        yield service
        service.shutdown()


@pytest.fixture
def noura(client, service):
    client.force_login(user := new_user("Noura"))
    assert client.post("/notifications/subscribe/", service.device).status_code == 204
    return user


def remind(user):
    push.send([user.pk], Topic.TURNS, lambda: "Your turn", "/", lasts=timedelta(hours=1))


def test_a_challenge_arrives_in_the_devices_language(client, service, noura):
    client.post("/notifications/subscribe/?lang=ar", service.device)
    invitations.challenge(new_user("Salem"), noura, engine.GAMES["classic_duel"], 25, address="", level="medium")
    [message] = service.messages()
    assert (message["title"], message["url"]) == ("جاكارو", "/inbox/")
    assert "Salem" in message["body"]
    assert "<" not in message["body"]


def test_a_clubs_call_can_be_switched_off_by_club_and_by_kind(client, service, noura):
    club = new_club(new_user("Salem"), noura, name="A & B")
    owner = club.memberships.first().user

    def calls():
        match, _is_called = play.open_table(club, owner)
        play.call(match.pk)
        at_table.leave(match.pk, owner.pk)
        return [message["body"] for message in service.messages()]

    assert calls() == ["Salem has opened a table in A & B, and wants players."]
    client.post(f"{club.get_absolute_url()}act/", {"do": "calls_off"})
    assert calls() == []
    client.post(f"{club.get_absolute_url()}act/", {"do": "calls_on"})
    client.post("/notifications/", {"topics": ["turns", "matches", "invitations"]})
    assert (calls(), all_data(noura)["push"]["switched_off"]) == ([], ["clubs"])


def test_a_ready_match_is_pushed_once_despite_an_open_tab_and_a_spent_ration(service, noura):
    for _ in range(25):
        remind(noura)
    assert len(service.messages()) == 20
    presence.come("process", [noura.pk])
    new_cup([noura, *(create_guest() for _ in range(3))])
    for _ in range(2):
        clockwork.tick()
    assert [message["url"] for message in service.messages()] == [noura.seats.get().match.get_absolute_url()]
    clockwork.tick()
    assert service.messages() == []


def test_a_turn_at_a_clockless_table_is_pushed_once_the_player_has_gone(service, noura, time_machine):
    match = arrange(new_match(noura, new_user("Salem"), kind="private", turn_seconds=None).code, "5/-/-/-", "2S 3S")
    at_table.arrive(match.pk, noura.pk, "tab")
    time_machine.move_to(match.pause_ends_at + timedelta(seconds=20))
    at_table.remind()
    assert service.messages() == []
    at_table.depart(match.pk, noura.pk, "tab")
    for _ in range(2):
        at_table.remind()
    assert [message["body"] for message in service.messages()] == ["It is your turn."]


def test_nothing_else_is_pushed_while_a_page_is_open(service, noura):
    presence.come("process", [noura.pk])
    remind(noura)
    assert service.messages() == []


def test_nothing_is_pushed_of_what_was_rolled_back_or_taken_back(service, noura):
    with transaction.atomic():
        remind(noura)
        transaction.set_rollback(True)
    salem = new_user("Salem")
    invitations.challenge(salem, noura, engine.GAMES["classic_duel"], 25, address="", level="medium")
    blocks.block(noura, salem)
    assert service.messages() == []


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_service_is_tried_again_when_it_asks_with_the_same_token(service, noura, time_machine, status):
    time_machine.move_to(noura.date_joined + timedelta(minutes=1))
    service.status = status
    remind(noura)
    tasks.send_outbox()
    service.status = 201
    for seconds, tries in [(30, 1), (31, 2), (600, 2)]:
        time_machine.shift(seconds)
        tasks.send_outbox()
        assert len(service.requests) == tries
    assert len({signed for signed, _body in service.requests}) == 1
    assert OutboxMessage.objects.get().status == "sent"


def test_a_device_learns_that_its_subscription_has_gone_and_its_new_one_gets_what_waits(client, service, noura):
    remind(noura)
    client.post("/notifications/subscribe/", service.device | {"endpoint": f"{service.url}/b"})
    assert client.get("/notifications/device/").json()["gone"] is False
    service.status = 410
    assert len(service.messages()) == 1
    known = client.get("/notifications/device/").json()
    assert (known["endpoint"], known["gone"], known["key"]) == (f"{service.url}/b", True, push.public_key())
    client.post("/notifications/unsubscribe/")
    assert client.get("/notifications/device/").json() == {}


@pytest.mark.parametrize(("status", "is_kept"), [(410, False), (404, False), (500, True), (307, True)])
def test_a_dead_subscription_is_dropped_and_a_redirect_is_not_followed(service, noura, status, is_kept):
    service.status = status
    remind(noura)
    assert (len(service.messages()), PushSubscription.objects.exists()) == (1, is_kept)


@pytest.mark.parametrize("how", ["/accounts/logout/", "/notifications/unsubscribe/", "from another device"])
def test_a_device_is_dropped_when_it_is_signed_out(client, noura, how):
    client.post(how) if how.startswith("/") else Session.objects.all().delete()
    client.get("/")
    assert not PushSubscription.objects.exists()


def test_a_guests_device_follows_them_into_their_account(client, service):
    client.post("/play/bots/")
    client.post("/notifications/subscribe/", service.device)
    post_sign_up(client)
    client.get("/")
    assert PushSubscription.objects.get().user.name == "Noura"


@pytest.mark.parametrize(
    ("endpoint", "is_known"),
    [
        ("https://web.push.apple.com/QOu", True),
        ("https://fcm.googleapis.com/fcm/send/a:b", True),
        ("https://jmt17.google.com/fcm/send/a:b", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/g", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=B", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com.example.com/a", False),
        ("https://fcm.googleapis.com@example.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://example.com/.push.apple.com/a", False),
    ],
)
def test_only_the_browsers_own_services_are_known(endpoint, is_known):
    assert push.is_known_service(endpoint) is is_known


@pytest.mark.parametrize("wrong", [{"endpoint": "https://example.com/a"}, {"p256dh": "A" * 87}, {"auth": "x"}])
def test_a_bad_subscription_is_refused(client, service, wrong):
    client.force_login(new_user("Noura"))
    assert client.post("/notifications/subscribe/", service.device | wrong).status_code == 400
