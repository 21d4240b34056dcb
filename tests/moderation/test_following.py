"""What follows a person from one account to the next, what must not, and what a warning waits for."""

from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from accounts.models import Sanction, User
from accounts.selectors.blocks import blocked_ids
from accounts.selectors.sanctions import lockout
from accounts.services.deletion import delete_account
from leaderboard.models import Conduct, Contender, FormerConduct
from leaderboard.selectors import admission
from leaderboard.services import conduct, matchmaking
from moderation.models import Case
from moderation.services import enforcement, filing, retention
from moderation.services.sanctioning import impose, lift
from tests.moderation.test_sanctions import confirm
from tests.support import ranked
from tests.support.people import new_user, post_sign_in, post_sign_up, signed_in
from tests.support.tables import new_match

BY_SCRIPT = {"Accept": "application/json"}


def test_lifting_a_sanction_lifts_its_copies_and_lifting_a_copy_only_itself(rude, mod):
    ban = impose(None, rude, "ban", "Threats")
    for name in ("Sister", "Second"):
        post_sign_up(Client(), name, rude.email.replace("@", f"+{name}@"))
    lift(mod, lockout(User.objects.named("Sister").get().pk), "Somebody else")
    assert Sanction.objects.in_force().count() == 2
    lift(mod, ban, "A mistake")
    assert Sanction.objects.in_force().count() == 0


def test_a_copys_reason_is_in_its_readers_language(rude, client):
    impose(None, rude, "mute", "Insults")
    client.cookies["django_language"] = "ar"
    post_sign_up(client, "Second", rude.email.replace("@", "+x@"))
    assert Sanction.COPY_REASON not in client.get("/standing/").text
    assert Sanction.COPY_REASON in client.get("/standing/?lang=en").text


def test_signing_up_with_somebodys_address_passes_them_nothing(settings, noura, client):
    settings.JACKAROO_SENDS_MAIL = True
    rude = new_user("Rashid", email="salem@example.com", verified=False)
    filing.report(noura, rude, "abuse")
    impose(None, rude, "ban", "Threats")
    delete_account(rude)
    post_sign_up(client, "Salem", "salem@example.com")
    confirm("salem@example.com")
    assert (signed_in(client).sanctions.count(), signed_in(client).cases.count()) == (0, 0)


@pytest.mark.parametrize("sends_mail", [True, False])
def test_only_the_confirmed_owner_of_an_inbox_takes_over_its_case(settings, rude, noura, client, sends_mail):
    settings.JACKAROO_SENDS_MAIL = sends_mail
    filing.report(noura, rude, "abuse")
    impose(None, rude, "warn", "Something private")
    delete_account(rude)
    post_sign_up(client, "Stranger", address := rude.email.replace("@", "+tag@"))
    assert (Case.objects.get().subject, signed_in(client).sanctions.count()) == (None, 0)
    confirm(address)
    assert (Case.objects.get().subject, signed_in(client).sanctions.count()) == (signed_in(client), 1)


def test_a_queue_ban_outlasts_the_account_and_is_forgotten_once_it_has_faded(rude, client):
    for _ in range(4):
        conduct.mark(rude, Conduct.Offence.ABANDONED)
    delete_account(rude)
    post_sign_up(client, "Fresh", rude.email)
    with pytest.raises(admission.QueueBan):
        admission.check(signed_in(client))
    with time_machine.travel(timezone.now() + timedelta(days=50)):
        retention.forget_old()
    assert not FormerConduct.objects.exists()


@pytest.mark.parametrize("way_in", ["sign up", "sign in"])
def test_a_guests_blocks_are_listed_and_follow_them(rude, noura, person, client, way_in):
    client.post("/play/bots/", {"rules": "classic"})
    forgiven = person("Salem")
    for other in (rude, forgiven):
        assert client.post(f"/friends/{other.pk}/block/", headers=BY_SCRIPT).status_code == 204
    assert f"/friends/{forgiven.pk}/unblock/" in client.get("/friends/").text
    client.post(f"/friends/{forgiven.pk}/unblock/")
    post_sign_up(client, "Fresh") if way_in == "sign up" else post_sign_in(client, "Noura")
    assert not signed_in(client).is_guest
    assert blocked_ids(signed_in(client).pk) == {rude.pk}


@pytest.mark.parametrize("kind", ["warn", "rename"])
def test_a_warning_waits_for_the_ready_check_and_the_match(rude, person, kind):
    four = [rude, *map(person, ("Amal", "Badr", "Dana"))]
    ranked.search(*four)
    matchmaking.run_pass()
    assert ranked.check_of(rude)
    impose(None, rude, kind, "Be kind")
    enforcement.enforce()
    assert [rude.browser.get(page).status_code for page in ("/ranked/", "/")] == [200, 200]
    ranked.accept(*four)
    match = Contender.objects.get(user=rude).match
    assert rude.browser.get(match.get_absolute_url()).status_code == 200
    ranked.finish(match, winner=None)
    assert rude.browser.get("/ranked/").url.startswith("/standing/")


def test_a_warning_leaves_a_casual_table_open_and_is_acknowledged_from_its_toast(rude, noura):
    own, other = new_match(rude), new_match(noura)
    warning = impose(None, rude, "warn", "Be kind")
    enforcement.enforce()
    assert [rude.browser.get(match.get_absolute_url()).status_code for match in (own, other)] == [200, 302]
    toast = rude.browser.get(f"/inbox/{rude.notifications.get().pk}/").text
    address = f"/standing/{warning.pk}/acknowledge/"
    assert ("Be kind" in toast, address in toast, "<a " in toast) == (True, True, False)
    assert rude.browser.post(address, headers=BY_SCRIPT).status_code == 204
    assert (rude.browser.get("/history/").status_code, rude.notifications.count()) == (200, 0)
