"""An action applies to what the moderator saw, can be traced in the log, and can be undone or reopened."""

import re
from datetime import timedelta
from html import unescape
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from accounts.models import Sanction, User
from games.models import HeadToHead, Match, Tally
from games.selectors.results import pairings_between, tallies_of
from games.services import chat, results
from leaderboard.services.corrections import void_match
from leaderboard.services.rebuilding import rebuild
from moderation.models import Case, Notice, Party, StaffAction, Word
from moderation.services import appeals, cases, filing
from moderation.services.sanctioning import impose
from tests.support import ranked
from tests.support.tables import fresh, new_match

BAN = {"kind": "ban", "lasts": 0, "reason": "Threats"}


class Page:
    """A page of admin as it was when it was loaded."""

    def __init__(self, staff, address):
        self.browser, self.address = staff.browser, address
        self.show(self.browser.get(address))

    def show(self, response):
        self.status, self.html = response.status_code, response.text
        self.text = unescape(re.sub("[\u2068\u2069]", "", response.text))
        return self

    def press(self, button=None, **typed):
        """Send the button's own form, with the hidden fields that the page gave it."""
        mark = f'name="do" value="{button}"' if button else 'name="seen"'
        form = next(form for form in re.findall(r"<form.*?</form>", self.html, re.S) if mark in form)
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))
        assert hidden["seen"]
        return self.show(self.browser.post(self.address, hidden | {"do": button or ""} | typed, follow=True))


def undo(staff, **which):
    address = f"/admin/log/{StaffAction.objects.filter(**which).latest('pk').pk}/undo/"
    return staff.browser.post(address, follow=True).text


def logged(staff, query):
    return [row.verb for row in staff.browser.get("/admin/log/", {"q": query}).context["cl"].result_list]


def record(user):
    tally = tallies_of(user)[""]
    return tally.wins, tally.losses


@pytest.fixture
def case(rude, noura):
    return filing.report(noura, rude, "abuse").case


@pytest.fixture
def four(rude, noura, person):
    return [rude, noura, person("Dana"), person("Fahd")]


@pytest.mark.parametrize("button", ["close", "sanction_and_close"])
def test_a_report_that_came_after_the_page_was_loaded_is_not_closed_unseen(mod, rude, noura, case, button):
    page = Page(mod, case.get_absolute_url())
    filing.report(noura, rude, "cheating")
    assert page.press(button, **BAN).status == 409
    assert all(part in page.text for part in ("A new report has come in", "Cheating", ">Threats</textarea>"))
    assert (Case.objects.get().is_open, rude.sanctions.count()) == (True, 0)
    page.press(button, **BAN)
    assert not Case.objects.get().is_open


def test_what_was_typed_outlasts_a_form_that_is_gone(mod, case):
    page = Page(mod, case.get_absolute_url())
    cases.close(mod, case.pk)
    assert ">Threats</p>" in page.press("sanction", **BAN).text


def test_every_other_worksheet_refuses_a_page_that_is_out_of_date(mod, rude):
    mute, match = impose(None, rude, "mute", "Insults"), new_match(rude)
    Match.objects.update(due_at=timezone.now() - timedelta(minutes=5))
    player, sanction, table = (
        Page(mod, f"/admin/{slug}/{row.pk}/change/")
        for slug, row in [("players", rude), ("sanctions", mute), ("tables", match)]
    )
    appeal = appeals.appeal(rude, mute.pk, "Sorry")
    assert "An appeal has been made" in sanction.press("lift", reason="Only for the log").text
    answer = Page(mod, appeal.get_absolute_url())
    impose(None, rude, "bar", "Boosting")
    Match.objects.update(due_at=timezone.now())
    assert "sanctions have changed" in player.press("sanction", **BAN).text
    assert "sanctions have changed" in answer.press("grant", answer="Fine").text
    assert "has moved on" in table.press("end", reason="Stuck").text
    assert (Sanction.objects.in_force().count(), fresh(match).is_playing) == (2, True)


def test_a_refund_reaches_only_the_losses_that_the_page_counted(mod, four, case):
    ranked.play(four)
    page = Page(mod, case.get_absolute_url())
    ranked.play(four)
    assert "losses to refund have changed" in page.press("refund").text
    assert "have their points back" in page.press("refund").text


def test_a_report_on_an_administrator_reaches_another_one_or_else_the_host(person, mod, noura):
    def shell(*args):
        call_command("cases", *args, stdout=(out := StringIO()))
        return out.getvalue()

    boss = person("Hessa", "administrator")
    chat.say((match := new_match(boss, noura)).pk, boss.pk, text="go away")
    form = {"player": boss.pk, "reason": "abuse", "table": match.code}
    assert "whoever runs the site" in noura.browser.post("/report/", form, follow=True).text
    assert "With whoever runs the site" in noura.browser.get("/standing/").text
    assert "manage.py cases" in boss.browser.get("/admin/").text
    assert "Hessa: go away" in shell()
    with pytest.raises(CommandError):
        shell("--close", Case.objects.get().pk, "--reports", 0)
    shell("--close", Case.objects.get().pk, "--reports", 1)

    peer, address = person("Salem", "administrator"), filing.report(noura, boss, "name").case.get_absolute_url()
    assert "With the moderators" in noura.browser.get("/standing/").text
    assert [staff.browser.get(address).status_code for staff in (boss, mod, peer)] == [404, 404, 200]
    assert peer.browser.post(address, {"do": "sanction", **BAN}).status_code == 403
    Page(peer, address).press("close")
    assert not Case.objects.filter(status="open").exists()


def test_a_case_is_opened_from_a_players_page_and_reopened(mod, rude, noura):
    Page(mod, f"/admin/players/{rude.pk}/change/").press("open")
    page = Page(mod, rude.cases.get().get_absolute_url())
    page.press("close")
    assert "open again" in Page(mod, page.address).press("reopen").text
    assert "Opened by a moderator" in mod.browser.get("/admin/cases/").text
    cases.close(mod, rude.cases.get().pk)
    page = Page(mod, page.address)
    newer = filing.report(noura, rude, "abuse").case
    assert page.press("reopen").status == 409
    assert newer.get_absolute_url() in page.html


@pytest.mark.parametrize("button", ["void", "refund"])
def test_a_correction_follows_a_closed_case_leaves_the_profiles_and_can_be_undone(mod, four, case, button):
    rude, noura = four[:2]
    ranked.play(four)
    rated = ranked.values(four)
    page = Page(mod, case.get_absolute_url()).press("sanction_and_close", **BAN)
    for _twice in range(2):
        page.press(button)
        assert (ranked.values([noura]), record(rude), record(noura)) == ([1500], (0, 0), (0, 0))
        assert pairings_between(rude, noura) == {}
        assert "It is undone" in undo(mod, verb=button)
        assert "undone already" in undo(mod, verb=button)
        assert (ranked.values(four), record(rude), record(noura)) == (rated, (1, 0), (0, 1))
        page = Page(mod, page.address)
    assert [(ranked.rating_of(user).games, rebuild(ranked.rating_of(user).pk)) for user in four] == [(1, [])] * 4


def test_a_sanction_assumes_no_length_and_its_confirmation_states_it(mod, rude):
    page = Page(mod, f"/admin/players/{rude.pk}/change/")
    assert " selected" not in page.html
    assert "Choose for how long" in page.press("sanction", **BAN | {"lasts": ""}).text
    assert "Ban · Rashid · 7 days" in page.press("sanction", **BAN | {"lasts": 168}).text
    assert "Ban · Rashid · No end" in page.press("sanction", **BAN).text
    assert "Warning · Rashid" in page.press("sanction", kind="warn", lasts="", reason="Be kind").text


def test_an_answer_to_an_appeal_can_be_taken_back_either_way(mod, rude):
    ban = impose(None, rude, "ban", "Threats", lasts=timedelta(days=3))
    address = appeals.appeal(rude, ban.pk, "Sorry").get_absolute_url()
    Page(mod, address).press("refuse", answer="No")
    Page(mod, address).press("reopen").press("grant", answer="Yes")
    assert not Sanction.objects.in_force().exists()
    assert 'value="again"' not in Page(mod, address).press("again").html
    assert abs(Sanction.objects.in_force().get().ends_at - ban.ends_at) < timedelta(minutes=1)


@pytest.mark.parametrize("hours", [0, 72])
def test_editing_a_notice_leaves_its_end_as_it_is(mod, hours):
    mod.browser.post("/admin/notices/add/", {"arabic": "صيانة", "english": "Dwon", "lasts": hours})
    notice = Notice.objects.get()
    page = Page(mod, f"/admin/notices/{notice.pk}/change/")
    page.press(arabic="صيانة", english="Down", lasts=re.search(r'<option value="(\w+)" selected', page.html)[1])
    assert Notice.objects.values_list("english", "ends_at").get() == ("Down", notice.ends_at)
    undo(mod, verb="save_notice")
    assert Notice.objects.values_list("english", "ends_at").get() == ("Dwon", notice.ends_at)


def test_a_word_is_not_overwritten_unseen_and_its_changes_are_undone_in_order(mod):
    word = Word.objects.create(text="dolt")
    address, form = f"/admin/words/{word.pk}/", {"treatment": "stop", "place": "both"}
    first, second = (Page(mod, address + "change/") for _ in range(2))
    first.press(text="dolts", **form)
    assert "now reads “dolts”" in second.press(text="dolt*", **form).text
    assert "was not removed" in mod.browser.post(address + "delete/", {"post": "yes", "seen": "old"}, follow=True).text
    mod.browser.post(address + "delete/", {"post": "yes"})
    assert 'value="dolt*"' in second.press(text="dolt*", **form).html
    assert "has removed this" in second.text
    assert "changed again since" in undo(mod, verb="save_word")
    edit = StaffAction.objects.get(verb="save_word")
    undo(mod, verb="remove_word")
    undo(mod, pk=edit.pk)
    assert Word.objects.get(pk=word.pk).text == "dolt"


def test_the_log_leads_to_players_tables_and_old_names_and_is_searched_by_any_of_them(mod, four, case):
    rude, noura = four[:2]
    matches = [ranked.play(four) for _ in range(3)]
    page = Page(mod, case.get_absolute_url()).press("void").press("refund")
    page.press("sanction", kind="rename", reason="Offensive")
    log = mod.browser.get("/admin/log/").text
    for address in [f"/admin/players/{noura.pk}/change/", *(f"/admin/tables/{each.pk}/change/" for each in matches)]:
        assert f'href="{address}"' in log
        assert mod.browser.get(address).status_code == 200
    assert "<del><bdi>Rashid</bdi></del>" in log
    assert Party.objects.filter(entry__verb="refund").count() == 2  # One line for each victim, not for each loss.
    assert logged(mod, "NOURA") == ["refund", "void"]
    actions = ["impose", "refund", "void", "claim"]
    assert logged(mod, "rashid") == logged(mod, User.objects.get(pk=rude.pk).name) == actions
    assert logged(mod, "maha") == [*actions, "appoint"]
    assert logged(mod, "offensive") == ["impose"]
    assert "Noura +" in mod.browser.post("/admin/log/export/").text


def run_again(app, name):
    """A data migration, with the models under the names that they had then."""
    loader = MigrationLoader(None)
    loader.get_migration(app, name).operations[0].code(loader.project_state((app, name)).apps, None)


def test_a_void_from_before_the_log_kept_a_trail_gets_one(mod, four, case):
    match = ranked.play(four)
    rated = ranked.values(four)
    Page(mod, case.get_absolute_url()).press("void")
    StaffAction.objects.filter(verb="void").update(detail=f"#{match.pk}", trail={}, names="")
    Party.objects.all().delete()
    run_again("moderation", "0006_trace_old_entries")
    assert logged(mod, "noura") == ["void"]
    undo(mod, verb="void")
    assert ranked.values(four) == rated


def test_an_earlier_void_leaves_the_profiles_as_a_new_one_does(four, monkeypatch):
    def totals():
        tallies = Tally.objects.values_list("user", "rule_set", "wins", "losses", "streak", "best_streak")
        return set(tallies), set(HeadToHead.objects.values_list("user", "other", "together", "wins", "losses"))

    ranked.play(four)
    expected = totals()
    monkeypatch.setattr(results, "set_counted", lambda matches: None)
    void_match(ranked.play(four).pk)
    assert totals() != expected
    run_again("leaderboard", "0004_corrections_leave_profiles")
    assert totals() == expected
