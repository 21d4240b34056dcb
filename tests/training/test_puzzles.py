from collections import Counter
from datetime import UTC, datetime, timedelta
from io import StringIO
from itertools import combinations
from zoneinfo import ZoneInfo

import pytest
import time_machine
from django.core.management import call_command

from accounts.models import User
from accounts.services.guests import create_guest, merge
from games.bots import greedy
from games.bots.remarks import THEMES
from games.engine.notation import read_position
from tests.support.people import new_user
from training import collection, mining, selectors
from training.collection import write_choice
from training.models import Attempt, Progress
from training.services import solving

PUZZLES = list(collection.shipped().values())
NOON = datetime(2027, 3, 1, 9, tzinfo=UTC)


def id_of(puzzle, choice):
    return puzzle.view.moves.index(puzzle.move(choice))


def wrong_ids(puzzle):
    view = puzzle.view
    ids = {write_choice(view, move): move_id for move_id, move in enumerate(view.moves)}
    return [move_id for choice, move_id in ids.items() if choice != puzzle.answer]


def solve_daily(user):
    puzzle = collection.daily(selectors.today())
    return solving.try_move(user, puzzle, id_of(puzzle, puzzle.answer))


@pytest.fixture
def noon(db):
    with time_machine.travel(NOON) as traveller:
        yield traveller


@pytest.fixture
def puzzle(noon):
    return next(one for one in PUZZLES if not selectors.day_of(one))


def test_the_list_has_a_thousand_with_a_legal_answer_each_and_greedy_finds_at_most_half():
    call_command("puzzles", "--list", stdout=(out := StringIO()))
    lines = [line.split(" => ") for line in out.getvalue().splitlines()]
    assert len(lines) >= 1000
    assert sum(position.startswith("classic ") for position, _ in lines) >= 500
    found = 0
    for position, answer in lines:
        view = collection.view_of(read_position(position, whole_hand=True))
        assert answer in {write_choice(view, move) for move in view.moves}
        found += write_choice(view, view.moves[greedy.choose(view)]).split()[1] == answer.split()[1]
    assert found <= len(lines) / 2


def test_every_theme_has_some():
    counts = Counter(one.theme for one in PUZZLES)
    assert min(counts[theme] for theme in THEMES) >= 15


def test_no_two_are_near_copies():
    positions = [read_position(one.position, whole_hand=True) for one in PUZZLES]
    pairs = ((one, other) for one, other in combinations(positions, 2) if one.rules is other.rules)
    assert not any(mining.are_near_copies(*pair) for pair in pairs)


def test_the_answer_stays_on_the_server_until_the_attempt_is_over(client, puzzle):
    address = f"/puzzles/{puzzle.key}/"
    assert client.get(address).context["task"]["state"] == {"tries_left": 3, "rating": 1000, "change": 0, "day": None}
    assert not User.objects.exists()
    first, second, third = wrong_ids(puzzle)[:3]
    for move_id, left in [(first, 2), (first, 2), (second, 1)]:
        state = client.post(address, {"move": move_id}).json()
        assert (state["right"], state["tries_left"], "answer" in state, "reason" in state) == (
            False,
            left,
            False,
            False,
        )
    state = client.post(address, {"move": third}).json()
    assert (state["solved"], state["answer"]) == (False, id_of(puzzle, puzzle.answer))
    assert state["rating"] == 1000 + state["change"] < 1000
    later = client.post(address, {"move": state["answer"]}).json()
    assert (later["right"], later["solved"], later["rating"]) == (True, False, state["rating"])


@pytest.mark.parametrize("fields", [{}, {"move": "x"}, {"move": "-1"}, {"move": "999"}])
def test_a_bad_try_costs_nothing(client, puzzle, fields):
    response = client.post(f"/puzzles/{puzzle.key}/", fields, headers={"Accept": "application/json"})
    assert (response.status_code in {400, 409}, Attempt.objects.count()) == (True, 0)


def test_a_withdrawn_puzzle_opens_in_the_analysis_board_and_its_attempts_still_count(client, noon):
    old = next(one for one in collection.ever_shipped().values() if one.is_withdrawn)
    assert old not in PUZZLES
    page = client.get(f"/puzzles/{old.key}/", follow=True)
    assert (page.resolver_match.url_name, "no longer a puzzle" in page.text) == ("analysis", True)
    guest, user = create_guest(), new_user("Noor")
    rating = solving.try_move(guest, old, id_of(old, old.answer))["rating"]
    merge(guest, user)
    assert Progress.objects.of(user.pk).puzzle_rating == rating > 1000


def test_the_next_puzzle_is_new_and_near_ones_rating(puzzle):
    Progress.objects.create(user=(user := create_guest()), puzzle_rating=3000)
    hard = selectors.next_puzzle(user.pk, "kill")
    assert hard.theme == "kill"
    assert hard.rating > max(selectors.next_puzzle(None, "kill").rating for _ in range(5))
    others = [one for one in PUZZLES if one != puzzle]
    Attempt.objects.bulk_create(Attempt(user=user, puzzle=one.key) for one in others)
    assert selectors.next_puzzle(user.pk) == puzzle


@pytest.mark.parametrize(("zone", "hour"), [(None, 21), ("Europe/London", 24)])
def test_the_daily_puzzle_changes_at_the_sites_midnight(client, noon, settings, zone, hour):
    if zone:
        settings.JACKAROO_TIME_ZONE = ZoneInfo(zone)
    shown = []
    for minutes in (-600, -1, 1):
        noon.move_to(NOON.replace(hour=0) + timedelta(hours=hour, minutes=minutes))
        shown.append(client.get("/puzzles/daily/").context["puzzle"])
    assert shown[0] == shown[1] != shown[2]
    assert selectors.day_of(shown[0]) == NOON.date()


def test_a_streak_grows_by_the_day_and_ends_with_a_day_missed_or_failed(noon):
    user = create_guest()
    for day in (1, 2, 3):
        assert (solve_daily(user)["streak"], solve_daily(user)["marks"]) == (day, "🟩")
        noon.shift(timedelta(days=1))
    assert selectors.streak(user.pk) == (3, 3)
    solving.try_move(user, collection.daily(selectors.today()), None)
    assert selectors.streak(user.pk) == (0, 3)
    noon.shift(timedelta(days=1))
    assert solve_daily(user)["streak"] == 1
    noon.shift(timedelta(days=2))
    assert selectors.streak(user.pk) == (0, 3)


def test_a_daily_puzzle_says_when_its_day_has_passed(client, noon):
    puzzle = client.get("/puzzles/daily/").context["puzzle"]
    address, as_script = f"/puzzles/{puzzle.key}/", {"Accept": "application/json"}
    assert client.get(address, headers=as_script).json()["day"] == "2027-03-01"
    noon.shift(timedelta(days=1))
    assert client.get(address, headers=as_script).json()["day"] is None
    state = client.post(address, {"move": id_of(puzzle, puzzle.answer)}).json()
    assert (state["solved"], state["day"], state["streak"]) == (True, None, 0)


def test_signing_in_joins_the_two_streaks(noon):
    user, guest = new_user("Noura"), create_guest()
    solve_daily(user)
    noon.shift(timedelta(days=1))
    solving.try_move(user, collection.daily(selectors.today()), None)
    solve_daily(guest)
    merge(guest, user)
    assert (selectors.streak(user.pk).days, Progress.objects.of(user.pk).puzzles) == (2, 2)


def test_a_puzzles_cards_are_of_every_suit_and_no_two_are_one_card():
    hands = [puzzle.view.hand for puzzle in [*collection.shipped().values()][::20]]
    assert all(len(set(hand)) == len(hand) for hand in hands)
    assert all(sum(card[-1] == suit for hand in hands for card in hand) > len(hands) / 2 for suit in "SHDC")
