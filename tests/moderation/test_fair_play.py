"""The checks on the site: their queue, the cases that they open, and whose eyes the scores are for."""

import random
from concurrent.futures import BrokenExecutor
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.models import User
from accounts.services.deletion import delete_account
from accounts.signals import guest_merging
from games import processes
from games.bots import fairplay
from games.bots.fairplay import Score, Sign, Telling
from games.engine.notation import write_board
from games.models import Match, Record, Review
from games.replaying import moments
from games.services import capacity, seating
from jackaroo_site.devtools.demo import matches
from leaderboard.models import RatingChange
from moderation import tasks
from moderation.admin import cases as case_pages
from moderation.models import Case, Examination, Finding
from moderation.services import cases, examining, filing, retention
from tests.support import ranked
from tests.support.tables import new_match


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr(processes.background, "run", lambda function, *args: function(*args))


@pytest.fixture
def four(person):
    return [person(name) for name in ("Amal", "Badr", "Dana", "Fahad")]


@pytest.fixture
def suspicious(monkeypatch):
    """In place of the judge: seats 0 and 2 gain 4 in each game, which is enough in two."""

    def examine_deal(rules, facts, asked, number):
        moment = next(one for one in moments(facts) if one.version > 40 and one.facts[0].get("seat") == 0)
        told = [Telling(2, moment.version, moment.facts[0]["card"], write_board(moment.board), False)]
        guilty = Score(9, 7, 4, moments=told)
        return [Score() if number else guilty if one == (Sign.SHARING, 0, 2) else Score(9, 4, -1) for one in asked]

    monkeypatch.setattr(fairplay, "examine_deal", examine_deal)


def played(users, copier=None):
    """A ranked match. Unless one of them copies the bot, every move is its player's own."""
    game, chance = "classic" if len(users) == 4 else "classic_duel", random.Random(Match.objects.count())
    care = dict.fromkeys(users, 0)
    match = matches.play(users, game, pairs=(), care=care, ended_at=timezone.now(), chance=chance, copier=copier)
    if not copier:
        facts = [fact | {"by": "player"} if "by" in fact else fact for fact in match.record.facts]
        Record.objects.filter(match=match).update(packed=Record.pack(facts))
    return match


def examine_all():
    while Examination.objects.pending().filter(match__record__isnull=False).exists():
        tasks.check_play.run()


def test_a_copier_gets_a_case_that_shows_why_and_is_not_punished(mod, noura, rude, monkeypatch):
    monkeypatch.setattr(case_pages, "MATCHES_SHOWN", 1)
    games = []
    while not Case.objects.exists() and len(games) < 6:
        games.append(played([noura, rude], copier=rude))
        examine_all()
    case = Case.objects.get()
    assert (case.subject, case.reasons, rude.sanctions.count()) == (rude, ["assisted"], 0)
    page = mod.browser.get(case.get_absolute_url()).text
    assert "Strong evidence" in page
    assert "an honest player would look like this at most once in" in page
    assert (page.count('class="scene"'), page.count('class="board-art"')) == (3, 6)
    assert all(f"/t/{match.code}/replay/" in page for match in games)
    assert f'name="match" value="{games[0].code}"' in page
    mod.browser.post(case.get_absolute_url(), {"do": "void", "match": games[0].code})
    assert RatingChange.objects.filter(note="voided").count() == 2


def test_a_pair_adds_up_evidence_which_is_used_once(four, mod, suspicious):
    def flagged_after(users):
        played(users)
        examine_all()
        return sorted(case.name for case in Case.objects.filter(status="open"))

    amal, badr, dana, fahad = four
    assert flagged_after(four) == []
    assert flagged_after([amal, dana, badr, fahad]) == []
    assert flagged_after([dana, fahad, amal, badr]) == ["Amal", "Dana"]
    assert "This player and <bdi>Dana</bdi>" in mod.browser.get(amal.cases.get().get_absolute_url()).text
    for case in Case.objects.all():
        cases.close(mod, case.pk)
    assert flagged_after(four) == []


def test_a_case_outlasts_the_account_and_the_findings_do_not(four, mod, suspicious):
    for _ in range(2):
        played(four)
    examine_all()
    address = four[0].cases.get().get_absolute_url()
    delete_account(four[0])
    assert not Finding.objects.filter(user__username="Dana", sign="sharing").exists()
    assert 'class="scene"' in mod.browser.get(address).text
    with time_machine.travel(timezone.now() + Examination.KEPT + timedelta(hours=1)):
        retention.forget_old()
    assert (Finding.objects.count(), Examination.objects.count()) == (0, 0)


def test_a_report_shows_the_checks_to_staff_alone(four, mod, suspicious):
    match = played(four)
    address = filing.report(four[1], four[0], "cheating").case.get_absolute_url()
    assert "Games checked: 0 · Waiting: 1" in mod.browser.get(address).text
    examine_all()
    Finding.objects.filter(gain=4).update(gain=5)
    page = mod.browser.get(address).text
    assert (page.count("Nothing unusual"), page.count("not enough to act on")) == (2, 1)
    assert four[0].browser.get(address).status_code != 200
    data = four[0].browser.post("/settings/data/")
    assert data.json()["matches_checked"] == [match.code]
    assert "sharing" not in data.text


def test_checks_give_way_and_a_report_goes_first(four, noura, rude, suspicious, monkeypatch):
    usual, reported = played(four), played([noura, rude])
    Review.objects.create(match=usual)
    filing.report(noura, rude, "cheating")
    with monkeypatch.context() as patch:
        patch.setattr(capacity, "is_behind", lambda: True)
        examining.work()
    assert not Examination.objects.exclude(deals_done=0).exists()
    monkeypatch.setattr(examining, "SECONDS_A_RUN", 600)
    examining.work()
    assert dict(Examination.objects.values_list("match", "status")) == {usual.pk: "pending", reported.pk: "done"}


def test_a_casual_match_is_examined_only_if_reported_and_only_once_it_ends(noura, rude):
    ranked.finish(new_match(noura, rude, kind=Match.Kind.PRIVATE))
    match = new_match(noura, rude, kind=Match.Kind.PRIVATE)
    filing.report(noura, rude, "cheating", match=match)
    examining.work()
    assert list(Examination.objects.values_list("match", "status")) == [(match.pk, "pending")]
    ranked.finish(match)
    examine_all()
    assert Examination.objects.get().status == "done"


def reported_casual_match(users, latecomer=None):
    match = played(users)
    Match.objects.filter(pk=match.pk).update(kind=Match.Kind.PRIVATE, rated=False)
    match.players.update(seed="ab")
    if latecomer:
        seating.sit(Match.objects.get(pk=match.pk), latecomer, seat=0)
    examine_all()


def test_nobody_answers_for_the_moves_of_whoever_had_their_seat_before(four, noura, suspicious):
    reported_casual_match(four, latecomer=noura)
    assert set(Finding.objects.values_list("user", flat=True)) == {user.pk for user in four[1:]}
    assert not Finding.objects.filter(other=noura).exists()


def test_a_data_download_does_not_show_that_a_casual_match_was_reported(four, suspicious):
    reported_casual_match(four)
    assert four[0].findings.exists()
    assert four[0].browser.post("/settings/data/").json()["matches_checked"] == []


def test_a_tournament_match_is_examined(noura, rude):
    match = ranked.finish(new_match(noura, rude, kind=Match.Kind.TOURNAMENT))
    assert Examination.objects.get().match == match


def test_work_goes_on_from_its_last_deal_and_a_deal_done_twice_counts_once(noura, rude, monkeypatch):
    monkeypatch.setattr(fairplay, "examine_deal", lambda rules, facts, asked, number: [Score(1) for _ in asked])
    deals = fairplay.deals_in(played([noura, rude]).record.facts)
    for _ in range(deals):
        for examination in [Examination.objects.get(), Examination.objects.get()]:
            examining.advance(examination)
    assert [finding.choices for finding in Finding.objects.all()] == [deals] * 6


def test_a_match_that_kills_the_helper_is_given_up_until_it_is_reported(noura, rude, monkeypatch):
    def die(*args):
        raise BrokenExecutor

    monkeypatch.setattr(fairplay, "examine_deal", die)
    played([noura, rude])
    examine_all()
    assert Examination.objects.get().status == "failed"
    filing.report(noura, rude, "cheating")
    assert Examination.objects.get().status == "pending"


def test_a_guests_findings_follow_them_to_their_account(noura, rude):
    guest, match = User.objects.create(username="guest"), played([noura, rude])
    for user, other in [(guest, rude), (rude, guest)]:
        Finding.objects.create(match=match, user=user, other=other, choices=1, fitting=1, gain=1, moments=[])
    guest_merging.send(User, guest=guest, user=noura)
    assert set(Finding.objects.values_list("user", "other")) == {(noura.pk, rude.pk), (rude.pk, noura.pk)}
