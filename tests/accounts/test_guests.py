from datetime import timedelta

import pytest
import time_machine
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.conf import settings
from django.test import Client
from django.utils import timezone

from accounts import tasks
from accounts.models import User
from accounts.services import guests
from games.models import ChatLine
from games.services import chat
from tests.support.people import new_user, post_sign_in, post_sign_up, signed_in
from tests.support.tables import fresh, new_match, win

pytestmark = pytest.mark.django_db


@pytest.fixture
def guest(client):
    client.force_login(guest := guests.create_guest())
    return guest


@pytest.mark.parametrize("has_account", [False, True])
def test_a_guest_who_signs_up_or_in_keeps_matches_seat_and_chat(client, guest, has_account):
    finished, running = win(new_match(guest)), new_match(None, guest)
    chat.say(running.pk, guest.pk, phrase="hello")
    session = client.session
    session["invitation"] = "kept"
    session.save()
    if has_account:
        new_user("Noura")
    post_sign_in(client, "Noura") if has_account else post_sign_up(client)

    user = signed_in(client)
    assert list(User.objects.all()) == [user]
    assert (fresh(finished).seats[0].name, fresh(running).seats[1].name) == ("Noura", "Noura")
    assert fresh(running).state.hands == running.state.hands
    assert ChatLine.objects.get().author == user
    assert client.session["invitation"] == "kept"
    assert client.session.session_key != session.session_key


@pytest.mark.parametrize(("has_account", "picture"), [(False, "cat"), (True, "dhow")])
def test_a_new_account_has_the_guests_picture_and_an_old_one_keeps_its_own(client, guest, has_account, picture):
    User.objects.update(avatar="cat")
    post_sign_in(client, new_user("Noura", avatar="dhow").name) if has_account else post_sign_up(client)
    assert signed_in(client).avatar == picture


def test_where_both_sat_the_account_keeps_its_own_seat_and_a_bot_plays_the_guests(client, guest):
    user = new_user("Noura")
    finished, running = win(new_match(user, guest)), new_match(user, guest)
    post_sign_in(client, "Noura")
    for match in (finished, running):
        assert [player.user for player in fresh(match).humans] == [user, None]
    assert [player.held for player in fresh(running).humans] == [False, True]


def test_a_sign_in_that_fails_or_stops_at_the_second_step_leaves_the_guest_as_they_were(client, guest):
    TOTP.activate(new_user("Noura"), generate_totp_secret())
    match = new_match(guest)
    post_sign_in(client, "Noura", "wrong")
    assert post_sign_in(client, "Noura").url == "/accounts/2fa/authenticate/"
    client.post("/accounts/logout/")  # The page's Cancel button.
    assert signed_in(client) == fresh(match).seats[0].user == guest


def test_merging_a_guest_twice_does_nothing_more(guest):
    match, first = new_match(guest), new_user("Noura")
    guests.merge(guest, first)
    guests.merge(guest, new_user("Fahad"))
    assert fresh(match).seats[0].user == first


@pytest.mark.parametrize("path", ["/settings/", "/accounts/password/set/", "/accounts/email/", "/accounts/sessions/"])
def test_a_guest_is_sent_to_sign_in_from_an_accounts_pages(client, guest, path):
    assert client.get(path).url == f"/accounts/login/?next={path}"


def test_only_guests_whose_cookie_has_lapsed_are_forgotten_and_their_matches_stay_whole(client, guest):
    absent, member = guests.create_guest(), new_user("Noura")
    match = win(new_match(member, absent))
    facts = match.record.facts
    with time_machine.travel(timezone.now() + timedelta(days=364)):
        tasks.tidy()
        assert User.objects.count() == 3
        client.get("/rules/")
    with time_machine.travel(timezone.now() + timedelta(days=367)):
        tasks.tidy()
    assert set(User.objects.all()) == {guest, member}
    assert [player.name for player in fresh(match).humans] == ["Noura", "Former player"]
    assert fresh(match).record.facts == facts
    assert tasks.tidy.name in {job["task"] for job in settings.CELERY_BEAT_SCHEDULE.values()}


def test_a_request_that_was_on_its_way_during_sign_up_does_not_delete_the_new_cookie(client, db):
    client.post("/play/bots/")
    late = Client(headers={"Cookie": f"jackaroo_session={client.cookies['jackaroo_session'].value}"})
    post_sign_up(client)
    assert "jackaroo_session" not in late.get("/").cookies
    assert client.post("/accounts/logout/").cookies["jackaroo_session"].value == ""
