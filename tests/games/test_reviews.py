import zlib
from dataclasses import replace

import pytest
from django.conf import settings
from django.db import IntegrityError
from django.test import Client

from accounts.services.guests import create_guest
from games import thinking
from games.bots.coach import review_match
from games.engine import rank_of
from games.models import Match, Record, Review
from games.services import capacity, reviews, turns
from tests.support.people import new_user
from tests.support.reviewing import reviewable
from tests.support.tables import new_match

pytestmark = pytest.mark.django_db


class Killed(BaseException):
    """As `kill -9`: no handler gets to tidy up."""


@pytest.fixture
def meanwhile(monkeypatch):
    """Has something happen halfway through the next review, whose analysis is left out."""
    happenings = []

    def analyse(rules, facts, progress):
        progress(48)
        if happenings:
            happenings.pop(0)()
        progress(99)
        return {"errors": [], "players": []}

    monkeypatch.setattr(thinking, "review", analyse)
    return happenings.append


def ended(*users, winner=None):
    turns.end(match := new_match(*users), winner=winner)
    return match


def ask(client, match, **extra):
    return client.post(f"/t/{match.code}/review.json", **extra)


def state(client, match):
    return client.get(f"/t/{match.code}/review.json").json()


def kill():
    raise Killed


def test_anyone_with_the_link_gets_a_review_that_is_small_and_names_nobody(client):
    match = Match.objects.get(code=reviewable())
    assert state(client, match) == {"status": "unasked"}
    assert ask(client, match).json() == {"status": "pending", "percent": 0, "ahead": 0}
    reviews.work()

    found, stored = state(client, match), Review.objects.get()
    assert len(found["chances"]) == sum("at" in fact for fact in match.record.facts)
    for seat, player in enumerate(found["players"]):
        assert sum(player["grades"].values()) == sum(error["seat"] == seat for error in found["errors"])
    assert found["errors"]
    assert all(found["losses"][str(error["version"])] == error["lost"] > 0 for error in found["errors"])
    assert len(stored.packed) < 40 * len(found["chances"])
    assert not any(player.name.encode() in zlib.decompress(stored.packed) for player in match.seats.values())


@pytest.mark.parametrize("own_moves", [0, 4])
def test_what_a_bot_played_for_a_person_is_not_their_error(client, own_moves):
    match = Match.objects.get(code=reviewable(turns=24))
    facts = match.record.facts
    moves = [fact for fact in facts if fact["type"] == "move"]
    for move in moves[own_moves:]:
        move["by"] = "clock"
    Record.objects.update(packed=Record.pack(facts))
    ask(client, match)
    reviews.work()
    found = state(client, match)
    assert {*map(int, found["losses"]), *(error["version"] for error in found["errors"])} <= {*range(2, 2 + own_moves)}


def test_trying_again_shows_one_hand_and_has_a_verdict_on_every_move(client):
    match = Match.objects.get(code=reviewable())
    ask(client, match)
    reviews.work()
    moves = [None, *(fact for fact in match.record.facts if "at" in fact)]
    errors = state(client, match)["errors"]
    assert errors
    for error in errors[::4]:
        exercise = client.get(f"/t/{match.code}/try-again/?at={error['version']}").context["exercise"]
        view, played = exercise["view"], moves[error["version"]]
        judged = list(zip(view["moves"], exercise["verdicts"], strict=True))
        assert (view["seat"], view["turn"], view["events"]) == (error["seat"], error["seat"], [])
        assert played["card"] in view["hand"]
        assert {move["board"] for move, verdict in judged if verdict["best"]} == {error["better"]["board"]}
        assert {(rank_of(move["card"]), verdict["lost"]) for move, verdict in judged if verdict["played"]} == {
            (rank_of(played["card"]), error["lost"])
        }


@pytest.mark.parametrize("at", ["", "1", "-4", "x", "²", "9" * 5000])
def test_trying_again_where_there_is_no_error_leads_to_the_review(client, at):
    match = ended()
    assert client.get(f"/t/{match.code}/try-again/", {"at": at}).url == f"/t/{match.code}/replay/?review=1"


def test_a_match_in_progress_is_not_reviewed(client):
    match = new_match()
    assert ask(client, match).status_code == 403
    assert state(client, match) == {"status": "unasked"}
    assert client.get(f"/t/{match.code}/try-again/?at=2", follow=True).status_code == 403


def test_a_match_abandoned_before_any_move_is_reviewed(client):
    ask(client, match := ended())
    reviews.work()
    assert (state(client, match)["chances"], state(client, match)["errors"]) == ([50], [])


def test_a_review_is_made_once(client, meanwhile, django_capture_on_commit_callbacks):
    match = ended()
    with django_capture_on_commit_callbacks() as tasks:
        ask(client, match)
        ask(Client(), match)
        meanwhile(reviews.work)  # The same task, delivered twice.
        reviews.work()
        assert ask(client, match).json()["status"] == "done"
    reviews.work()
    assert (len(tasks), Review.objects.get().attempts) == (1, 1)


def test_those_who_wait_see_their_place_and_the_progress(client, meanwhile):
    matches, seen = [ended() for _ in range(3)], []
    assert [ask(client, match).json()["ahead"] for match in matches] == [0, 1, 2]
    meanwhile(lambda: None)
    meanwhile(lambda: seen.extend(state(client, match) for match in matches))
    reviews.work()
    assert seen[0]["status"] == "done"
    assert [(one["percent"], one["ahead"]) for one in seen[1:]] == [(48, 0), (0, 1)]


def test_a_killed_worker_s_review_is_taken_up_again(client, clock, meanwhile):
    ask(client, match := ended())
    meanwhile(kill)
    with pytest.raises(Killed):
        reviews.work()
    reviews.work()
    assert state(client, match)["status"] == "pending"
    clock.skip(reviews.HOLD.total_seconds() + 1)
    reviews.work()
    assert state(client, match)["status"] == "done"


def test_beat_wakes_the_coach_s_own_queue():
    [entry] = [one for one in settings.CELERY_BEAT_SCHEDULE.values() if one["task"] == "games.review"]
    assert entry["options"]["queue"] == reviews.QUEUE


def test_a_stalled_worker_cannot_spoil_the_work_of_the_one_that_took_over(client, clock, meanwhile):
    def stall():
        clock.skip(reviews.HOLD.total_seconds() + 1)
        reviews.work()

    ask(client, ended())
    meanwhile(stall)
    reviews.work()
    assert list(Review.objects.values_list("status", "percent", "attempts")) == [("done", 100, 2)]


def test_a_match_that_kills_every_worker_is_given_up_and_can_be_asked_for_again(client, clock, meanwhile):
    ask(client, match := ended())
    for _ in range(reviews.MOST_ATTEMPTS):
        meanwhile(kill)
        with pytest.raises(Killed):
            reviews.work()
        clock.skip(reviews.HOLD.total_seconds() + 1)
    reviews.work()
    assert state(client, match) == {"status": "failed"}
    ask(client, match)
    reviews.work()
    assert state(client, match)["status"] == "done"


def test_one_broken_match_holds_up_no_other(client, caplog):
    for match in (matches := [ended(), ended()]):
        ask(client, match)
    Record.objects.filter(match=matches[0]).update(packed=Record.pack([{"type": "earthquake", "at": 0}]))
    reviews.work()
    assert [state(client, match)["status"] for match in matches] == ["failed", "done"]
    assert "Could not review" in caplog.text


def test_one_person_s_new_reviews_are_rationed_but_not_a_neighbour_s(client, monkeypatch):
    monkeypatch.setattr(reviews, "BY_ONE", replace(reviews.BY_ONE, most=2))
    matches = [ended() for _ in range(3)]
    client.force_login(create_guest())
    assert [ask(client, match).status_code for match in [*matches, matches[0]]] == [200, 200, 429, 200]
    assert "many reviews" in ask(client, matches[2]).json()["error"]
    client.force_login(create_guest())
    assert ask(client, matches[2]).status_code == 200


def test_fresh_guests_do_not_get_round_the_ration_of_an_address(client, monkeypatch):
    monkeypatch.setattr(reviews, "BY_AN_ADDRESS", replace(reviews.BY_AN_ADDRESS, most=1))
    statuses = []
    for address in ("192.0.2.1", "192.0.2.1", "192.0.2.2"):
        client.force_login(create_guest())
        statuses.append(ask(client, ended(), REMOTE_ADDR=address).status_code)
    assert statuses == [200, 429, 200]


def test_a_full_queue_takes_no_more(client, monkeypatch):
    monkeypatch.setattr(reviews, "LONGEST_QUEUE", 1)
    assert [ask(client, ended()).status_code for _ in range(2)] == [200, 429]


def test_the_database_refuses_a_done_review_with_nothing_in_it():
    with pytest.raises(IntegrityError):
        Review.objects.create(match=ended(), status=Review.Status.DONE)


def test_a_review_made_in_parts_reports_its_progress_and_is_the_review_made_whole():
    match, told = Match.objects.get(code=reviewable(turns=30)), []
    found, whole = (
        thinking.review(match.rule_fields, match.record.facts, told.append),
        review_match(match.rules, match.record.facts),
    )
    assert told == [33, 66, 99]
    assert (found["players"], found["luck"]) == (whole["players"], whole["luck"])


def test_each_listed_move_says_which_marbles_it_moved(client):
    match = Match.objects.get(code=reviewable())
    ask(client, match)
    reviews.work()
    found, moves = state(client, match), [None, *(fact for fact in match.record.facts if "at" in fact)]
    alike = 0
    for error in found["errors"]:
        played, better = moves[error["version"]], error["better"]
        names = found["marbles"][str(error["version"])]
        assert [bool(name) for name in names] == [
            bool(one["legs"]) and one["kind"] != "field" for one in (played, better)
        ]
        if played["kind"] == better["kind"] == "forward" and played["legs"][0]["from"] != better["legs"][0]["from"]:
            alike += 1
            assert names[0] != names[1]
    assert alike


def reviewed():
    return {*Review.objects.filter(status="done").values_list("match", flat=True)}


def test_matches_of_accounts_and_returning_guests_are_reviewed_unasked_one_at_a_time(meanwhile):
    guest, account = create_guest(), new_user("Noura")
    ended(account)  # Nobody won it.
    first, own = ended(guest, winner=0), ended(account, winner=1)
    for _ in range(2):
        reviews.work()
    assert reviewed() == {own.pk}
    second = ended(guest, winner=0)
    reviews.work()
    assert reviewed() == {own.pk, second.pk}
    reviews.work()
    assert reviewed() == {own.pk, second.pk, first.pk}


def test_an_unasked_review_gives_way_to_one_that_is_asked_for(client, meanwhile):
    own, other = ended(new_user("Noura"), winner=0), ended()
    meanwhile(lambda: ask(client, other))
    reviews.work()
    assert (reviewed(), state(client, own)) == ({other.pk}, {"status": "unasked"})
    meanwhile(lambda: (ask(client, own), capacity.note_full("a test")))  # Now somebody is waiting for it.
    reviews.work()
    assert reviewed() == {other.pk, own.pk}


def test_a_busy_site_puts_unasked_reviews_off_and_in_the_end_skips_them(meanwhile, monkeypatch):
    older, newer = (ended(new_user(name), winner=0) for name in ("Noura", "Salem"))
    monkeypatch.setattr(reviews, "QUIET_TABLES", 0)
    meanwhile(new_match)
    for _ in range(2):
        reviews.work()
        assert not Review.objects.exists()
    monkeypatch.setattr(reviews, "QUIET_TABLES", 1)
    monkeypatch.setattr(reviews, "RECENT_MATCHES", 1)
    for _ in range(2):
        reviews.work()
    assert reviewed() == {newer.pk} != {older.pk}
