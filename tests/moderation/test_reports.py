import json
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.services.deletion import delete_account
from games.models import ChatLine, Match
from games.services import chat, dealing, resigning
from leaderboard import models as ladder
from leaderboard.services.corrections import void_match
from leaderboard.services.stakes import start_match
from leaderboard.signals import match_made
from moderation.models import Case, QueueAddress, Report
from moderation.services import cases, filing, flags, retention
from tests.support.tables import fresh, new_match, play_turn, win


def report(reporter, subject, reason="abuse", **fields):
    fields = {"player": subject.pk, "reason": reason, **fields}
    return reporter.browser.post("/report/", fields, headers={"Accept": "application/json"})


def ranked(users, addresses=None):
    match = start_match(users, "classic" if len(users) == 4 else "classic_duel", pairs=[])
    match_made.send(None, match=match, addresses=addresses or {}, pairs=[])
    dealing.deal(match)
    return fresh(match)


def flagged():
    return set(Report.objects.values_list("case__subject__username", "reason"))


@pytest.fixture
def four(person):
    return [person(name) for name in ("Amal", "Badr", "Dana", "Fahd")]


def test_a_report_carries_the_moves_and_the_chat_but_no_hidden_card(noura, rude):
    match = play_turn(play_turn(new_match(noura, rude)))
    chat.say(match.pk, noura.pk, text="hello")
    chat.say(match.pk, rude.pk, text="go away")
    assert report(noura, rude, table=match.code, line=ChatLine.objects.last().pk).status_code == 200
    made = Report.objects.get()
    assert (made.match, made.version) == (match, match.version)
    assert [(line["text"], line["reported"]) for line in made.evidence["chat"]] == [("hello", False), ("go away", True)]
    assert [fact["type"] for fact in made.evidence["moves"]].count("move") == 2
    assert not [card for hand in match.state.hands for card in hand if f'"{card}"' in json.dumps(made.evidence)]


def test_evidence_outlives_the_account_for_the_stated_time(noura, rude, mod):
    match = new_match(noura, rude)
    chat.say(match.pk, rude.pk, text="go away")
    match = win(match)
    report(noura, rude, table=match.code)
    delete_account(rude)
    case = Case.objects.get()
    page = mod.browser.get(case.get_absolute_url()).text
    assert all(part in page for part in ("Rashid", "go away", f"/t/{match.code}/replay/?at={match.version}"))
    cases.close(mod, case.pk)
    for days, left in [(179, 1), (181, 0)]:
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            retention.forget_old()
        assert Report.objects.count() == left


def test_reports_merge_and_the_queue_puts_grave_widely_and_rightly_reported_first(person, mod, four):
    amal, badr, dana, fahd = four
    report(dana, person("Cleared"))
    cases.close(mod, Case.objects.get().pk)
    report(amal, person("Slow"), "stalling")
    report(dana, person("Doubted"))
    report(amal, once := person("Once"))
    report(amal, once)
    report(amal, once, "name")
    report(badr, twice := person("Twice"))
    report(fahd, twice)
    queue = mod.browser.get("/admin/cases/").context["cl"].result_list
    assert [(case.name, case.reporters) for case in queue] == [("Twice", 2), ("Once", 1), ("Doubted", 1), ("Slow", 1)]
    assert once.cases.get().reports.count() == 2


def test_a_profile_reports_with_the_last_match_that_the_two_shared(noura, rude):
    shared = new_match(noura, rude)
    new_match(rude)
    assert noura.browser.post("/report/", {"player": rude.pk, "reason": "name"}).url == rude.get_absolute_url()
    assert Report.objects.get().match == shared


def test_reporting_is_limited(noura, four):
    answers = [report(noura, other, reason).status_code for other in four for reason in ("abuse", "name")]
    assert answers == [200] * 6 + [429] * 2


def test_only_a_witness_can_report_and_only_someone_who_was_there(noura, rude, mod):
    closed = new_match(rude, mod, kind=Match.Kind.PRIVATE)
    assert report(noura, rude, table=closed.code).status_code == 403
    assert report(noura, rude, table=new_match(noura).code).status_code == 403
    assert report(noura, noura).status_code == 403
    assert report(noura, rude, "address").status_code == 400
    assert not Case.objects.exists()


def test_a_reporter_hears_only_when_action_is_taken(noura, rude, mod):
    for form, heard in [({"do": "close"}, 0), ({"do": "sanction_and_close", "kind": "mute", "lasts": 1}, 1)]:
        report(noura, rude)
        mod.browser.post(Case.objects.get(status="open").get_absolute_url(), form | {"reason": "Insults"})
        assert noura.notifications.filter(kind="report_upheld").count() == heard
    assert "Action taken" in noura.browser.get("/standing/").text


def test_the_same_accounts_meeting_again_and_again_in_ranked_play_are_flagged(four):
    for _ in range(flags.MEETINGS):
        assert flagged() == set()
        flags.examine(win(ranked(four)).pk)
    assert flagged() == {("Amal", "meetings"), ("Dana", "meetings")}
    assert not four[0].sanctions.exists()


def test_a_voided_match_counts_towards_no_flag(four):
    void_match(win(ranked(four)).pk)
    for _ in range(flags.MEETINGS - 1):
        match = win(ranked(four))
    flags.examine(match.pk)
    assert flagged() == set()


def test_two_who_take_turns_to_win_their_duels_are_both_flagged(four):
    for number in range(flags.SAME_TWO):
        assert flagged() == set()
        flags.examine(win(ranked(four[:2]), number % 2).pk)
    assert flagged() == {(user.name, "same_two") for user in four[:2]}


def test_even_rivals_are_flagged_only_when_the_same_four_keep_meeting(four):
    for number in range(flags.SAME_FOUR):
        assert flagged() == set()
        flags.examine(win(ranked(four), number % 2).pk)
    assert {reason for _name, reason in flagged()} == {"same_four"}


def test_quick_resignations_that_feed_a_player_are_flagged(four):
    for _ in range(flags.RESIGNATIONS):
        assert flagged() == set()
        match = ranked(four)
        for loser in four[1::2]:
            resigning.offer(match.pk, loser.pk)
        flags.examine(match.pk)
    assert flagged() == {("Amal", "resignations"), ("Dana", "resignations")}


def test_opponents_on_one_network_are_flagged_and_partners_are_not(four, work, django_capture_on_commit_callbacks):
    for places, expected in [("abab", set()), ("aabc", {("Amal", "address")})]:
        with django_capture_on_commit_callbacks(execute=True):
            win(ranked(four, {user.pk: place for user, place in zip(four, places, strict=True)}))
        work()
        assert flagged() == expected
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        retention.forget_old()
    assert not QueueAddress.objects.exists()


@pytest.mark.parametrize("button", ["void", "refund"])
def test_a_moderator_cannot_give_themselves_points_back(four, mod, button):
    match = win(ranked([four[0], mod, *four[2:]]))
    page = filing.report(mod, four[0], "cheating").case.get_absolute_url()
    assert mod.browser.post(page, {"do": button, "match": match.code}).status_code == 403
    assert not ladder.RatingChange.objects.filter(kind=ladder.RatingChange.Kind.CORRECTION).exists()


@pytest.mark.parametrize(("button", "corrected"), [("void", 4), ("refund", 2)])
def test_a_correction_adds_ledger_lines_once_and_edits_none(four, mod, button, corrected):
    match = win(ranked(four))
    before = list(ladder.RatingChange.objects.order_by("pk").values())
    page = filing.report(four[1], four[0], "cheating").case.get_absolute_url()
    assert [mod.browser.post(page, {"do": button, "match": match.code}).status_code for _ in range(2)] == [302, 409]
    after = list(ladder.RatingChange.objects.order_by("pk").values())
    assert (after[: len(before)], len(after)) == (before, len(before) + corrected)


def test_an_outsiders_report_carries_no_private_chat(mod, noura, rude):
    match = new_match(noura, rude, kind=Match.Kind.PRIVATE)
    chat.say(match.pk, rude.pk, text="between us")
    for reporter in (mod, noura):
        report(reporter, rude, table=win(fresh(match)).code)
    assert [len(made.evidence["chat"]) for made in Report.objects.order_by("pk")] == [0, 1]


def test_my_reports_and_my_data_forget_a_deleted_players_name(noura, rude):
    report(noura, rude, "name")
    assert "Rashid" in noura.browser.get("/standing/").text
    delete_account(rude)
    page = noura.browser.get("/standing/").text
    assert "Rashid" not in page
    assert "Former player" in page
    assert noura.browser.post("/settings/data/").json()["reports_made"][0]["player"] is None


def test_a_duel_with_nothing_at_stake_cannot_be_voided(mod, noura, rude):
    match = ranked([noura, rude])
    report(noura, rude, "cheating")
    address = Case.objects.get().get_absolute_url()
    assert "Void it" in mod.browser.get(address).text
    match.stakes.update(win=0, loss=0)
    assert "Void it" not in mod.browser.get(address).text


def test_a_sanction_ends_by_the_same_clock_as_the_rest_of_the_site(rude):
    rude.sanctions.create(kind="mute", reason="Insults", ends_at=datetime(2099, 1, 5, 22, tzinfo=UTC))
    assert "until 6 January 2099 01:00 (Makkah time)" in rude.browser.get("/standing/").text
