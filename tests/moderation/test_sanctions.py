from datetime import timedelta
from io import StringIO

import pytest
import time_machine
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from accounts.models import Sanction, User
from accounts.selectors.sanctions import Sanctioned, lockout
from accounts.services.deletion import delete_account
from accounts.services.sanctions import inherit
from games.services import chat
from leaderboard.models import Conduct, Ticket
from leaderboard.services import queueing
from moderation.models import Appeal, StaffAction
from moderation.services import enforcement, filing
from moderation.services.sanctioning import impose
from tests.support.people import new_user, post_sign_in, post_sign_up, signed_in
from tests.support.tables import fresh, new_match


def shell(*args):
    call_command("sanction", *args, stdout=(out := StringIO()))
    return out.getvalue().strip()


def confirm(address):
    key = EmailConfirmationHMAC(EmailAddress.objects.get(email=address)).key
    assert Client().post(f"/accounts/confirm-email/{key}/").status_code == 302


def test_a_mute_stops_phrases_too_says_why_and_expires_by_itself(rude):
    match = new_match(rude)
    shell("rashid", "mute", "--reason", "Insults", "--for", "٢h")
    with pytest.raises(Sanctioned) as refusal:
        chat.say(match.pk, rude.pk, phrase="hello")
    assert all(part in refusal.value.message for part in ("muted", "Insults", "2 hours"))
    with time_machine.travel(timezone.now() + timedelta(hours=2)):
        chat.say(match.pk, rude.pk, phrase="hello")
    assert match.chat.count() == 1


def test_a_warning_must_be_acknowledged(rude):
    warning = impose(None, rude, "warn", "Be kind")
    asked = rude.browser.get("/history/").url
    assert "Be kind" in rude.browser.get(asked).text
    assert rude.browser.post("/play/bots/", {"rules": "classic"}).url == "/standing/"
    assert rude.browser.post("/play/bots/", headers={"Accept": "application/json"}).status_code == 403
    assert rude.browser.post(asked, {"do": "acknowledge", "sanction": warning.pk}).url == "/history/"
    assert rude.browser.get("/history/").status_code == 200


def test_a_forced_rename_takes_the_name_at_once_and_for_good(rude):
    impose(None, rude, "rename", "Offensive")
    assert not User.objects.named("Rashid").exists()
    assert rude.browser.post("/standing/", {"do": "rename", "name": "RASHID"}).status_code == 400
    rude.browser.post("/standing/", {"do": "rename", "name": "Salem"})
    rude.browser.post("/standing/", {"do": "rename", "name": "Again"})
    assert signed_in(rude.browser).name == "Salem"
    assert rude.browser.get("/").status_code == 200


def test_lifting_two_changes_of_name_gives_back_the_real_one(rude):
    for reason in ("Offensive", "Rude"):
        shell(rude.username, "rename", "--reason", reason)
        rude.refresh_from_db()
    shell(rude.username, "lift", "--reason", "A mistake")
    assert signed_in(rude.browser).name == "Rashid"


def test_a_ban_gives_the_seat_to_a_bot_and_leaves_the_ladders_until_it_ends(rude, noura):
    match = new_match(rude, noura)
    impose(None, rude, "ban", "Threats", lasts=timedelta(days=1))
    enforcement.enforce()
    assert fresh(match).seats[0].held
    assert Conduct.objects.get(user=rude).unlisted
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        enforcement.enforce()
    assert not Conduct.objects.get(user=rude).unlisted


def test_a_bar_drops_the_ticket_and_leaves_casual_play(rude):
    Ticket.objects.create(rule_set="classic").contenders.create(user=rude, rating=1500)
    impose(None, rude, "bar", "Boosting")
    enforcement.enforce()
    assert not Ticket.objects.exists()
    with pytest.raises(Sanctioned):
        queueing.join(rude, "classic")
    assert rude.browser.post("/play/bots/", {"rules": "classic"}).url.startswith("/t/")


def test_a_banned_player_can_only_read_why_appeal_once_and_take_or_erase_their_data(rude, client):
    ban = impose(None, rude, "ban", "Threats")
    post_sign_in(client, "Rashid")
    assert client.post("/play/bots/", {"rules": "classic"}).url == client.get("/friends/").url == "/standing/"
    assert "Threats" in client.get("/standing/").text
    client.post("/standing/", {"do": "acknowledge", "sanction": ban.pk})
    appeal = {"do": "appeal", "sanction": ban.pk, "text": "Sorry"}
    assert [client.post("/standing/", appeal).status_code for _ in range(2)] == [302, 409]
    data = client.post("/settings/data/").json()
    assert (data["sanctions"][0]["reason"], data["appeals"][0]["text"]) == ("Threats", "Sorry")
    assert [client.get(page).status_code for page in ("/settings/delete/", "/conduct/")] == [200, 200]
    client.post("/accounts/logout/")
    assert client.post("/play/bots/", {"rules": "classic"}).status_code == 403
    assert shell("Rashid", "lift", "--reason", "Forgiven") == "Rashid: lifted ban"
    assert client.post("/play/bots/", {"rules": "classic"}).url.startswith("/t/")
    assert Appeal.objects.get().status == "granted"


def test_nobody_appeals_for_another(rude, noura):
    form = {"do": "appeal", "sanction": impose(None, rude, "mute", "Insults").pk, "text": "Sorry"}
    assert noura.browser.post("/standing/", form).status_code == 403


def test_a_guests_sanction_survives_signing_up(db, client):
    client.post("/play/bots/", {"rules": "classic"})
    impose(None, signed_in(client), "ban", "Stalling")
    client.get("/")
    post_sign_up(client, "Noura")
    assert lockout(User.objects.named("Noura").get().pk).reason == "Stalling"


def test_a_sanction_survives_deleting_the_account_whatever_the_spelling_of_the_address(rude, client):
    impose(None, rude, "ban", "Threats")
    delete_account(rude)
    post_sign_up(client, "Fresh", rude.email.upper().replace("@", "+new@"))
    assert lockout(signed_in(client).pk).reason == Sanction.COPY_REASON
    confirm(signed_in(client).email)
    assert signed_in(client).sanctions.get().reason == "Threats"
    shell("Fresh", "lift", "--reason", "Forgiven")
    assert not Sanction.objects.in_force().exists()


@pytest.mark.parametrize("deleted", [True, False])
def test_every_new_account_on_a_banned_inbox_is_banned_and_one_that_is_forgiven_stays_so(rude, deleted):
    impose(None, rude, "ban", "Threats")
    if deleted:
        delete_account(rude)
    for name in ("Decoy", "Fresh"):
        post_sign_up(Client(), name, rude.email.replace("@", f"+{name}@"))
    newcomer = User.objects.named("Fresh").get()
    assert "Threats" not in lockout(newcomer.pk).reason
    shell("Fresh", "lift", "--reason", "A sister")
    assert inherit(newcomer) == []


def test_deleting_the_account_before_the_decision_is_no_way_out(rude, noura, mod, client):
    page = filing.report(noura, rude, "abuse").case.get_absolute_url()
    delete_account(rude)
    mod.browser.post(page, {"do": "sanction_and_close", "kind": "ban", "lasts": 0, "reason": "Threats"})
    post_sign_up(client, "Fresh", rude.email)
    assert lockout(signed_in(client).pk)


@pytest.mark.parametrize("deleted", ["never", "after the ban", "before the ban"])
@pytest.mark.parametrize("borrowed", ["no.ura+x@gmail.com", "noura@gmail.com"])
def test_an_unconfirmed_spelling_of_an_address_passes_nothing_to_its_owner(mod, client, borrowed, deleted):
    rude = new_user("Rashid", email=borrowed, verified=False)
    page = filing.report(new_user("Salem"), rude, "abuse").case.get_absolute_url()
    if deleted == "before the ban":
        delete_account(rude)
    mod.browser.post(page, {"do": "sanction", "kind": "ban", "lasts": 0, "reason": "Threats"})
    if deleted == "after the ban":
        delete_account(rude)
    post_sign_up(client, "Noura", "no.ura@gmail.com")
    confirm("no.ura@gmail.com")
    owner = signed_in(client)
    assert Sanction.objects.exists()
    assert (owner.sanctions.count(), owner.cases.count()) == (0, 0)


def test_where_no_mail_is_sent_a_sanction_follows_an_address_as_it_was_typed(db, client):
    rude = new_user("Rashid", email="rashid+x@example.com", verified=False)
    impose(None, rude, "ban", "Threats")
    delete_account(rude)
    post_sign_up(client, "Fresh", "Rashid+X@example.com")
    assert lockout(signed_in(client).pk)


def test_confirming_an_address_under_a_sanction_marks_its_other_spellings(db, client):
    impose(None, new_user("Rashid", email="rashid+x@example.com", verified=False), "mute", "Insults")
    confirm("rashid+x@example.com")
    post_sign_up(client, "Fresh", "rashid@example.com")
    assert signed_in(client).sanctions.exists()


@pytest.mark.parametrize("decoy_is_deleted", [True, False])
def test_a_decoy_cannot_take_an_open_case_away_from_its_inbox(rude, noura, mod, client, decoy_is_deleted):
    page = filing.report(noura, rude, "abuse").case.get_absolute_url()
    delete_account(rude)
    post_sign_up(Client(), "Decoy", rude.email.replace("@", "+decoy@"))
    if decoy_is_deleted:
        delete_account(User.objects.named("Decoy").get())
    mod.browser.post(page, {"do": "sanction_and_close", "kind": "ban", "lasts": 0, "reason": "Threats"})
    post_sign_up(client, "Fresh", rude.email)
    assert lockout(signed_in(client).pk)


@pytest.mark.parametrize(
    "args",
    ["Nobody ban --reason x", "Rashid suspend --reason x", "Rashid ban --reason=", "Rashid ban --reason x --for 0d"],
)
def test_a_bad_command_changes_nothing(rude, args):
    with pytest.raises(CommandError):
        shell(*args.split())
    assert (Sanction.objects.count(), StaffAction.objects.count()) == (0, 0)
