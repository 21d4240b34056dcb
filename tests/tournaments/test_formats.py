import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tournaments import formats
from tournaments.formats import Pairing


def sides(pairing):
    return [side for side in pairing[2:] if side is not None]


def nobody_plays_twice_in_a_round(pairings):
    return max(Counter((one.round, side) for one in pairings for side in sides(one)).values()) == 1


def play_knockout(entries, chance, *, both_lose=0.0, third_place=False):
    rounds, results = formats.rounds_to_halve(entries), {}
    while waiting := [
        one for one in formats.knockout(range(entries), rounds, results, third_place=third_place) if one not in results
    ]:
        open_now = [side for one in waiting if one.second is not None for side in sides(one)]
        assert len(open_now) == len(set(open_now))
        one = chance.choice(waiting)
        results[one] = None if one.second is not None and chance.random() < both_lose else chance.choice(sides(one))
    return rounds, results


@settings(max_examples=40)
@given(st.integers(3, 128), st.integers(0, 99), st.booleans())
def test_a_knockout_beats_everybody_but_one_once(entries, seed, third_place):
    rounds, results = play_knockout(entries, random.Random(seed), third_place=third_place)
    played = [one for one in results if one.second is not None]
    bronze = [one for one in played if one[:2] == (rounds, formats.THIRD_PLACE)]
    losers = [sum(sides(one)) - results[one] for one in played if one not in bronze]
    assert len(losers) == len(set(losers)) == entries - 1
    assert [one.round for one in results if one.second is None] == [1] * (2**rounds - entries)
    assert len(bronze) == (third_place and entries > 3)
    semi_final_losers = {sum(sides(one)) - results[one] for one in played if one.round == rounds - 1}
    assert all(set(sides(one)) == semi_final_losers for one in bronze)
    assert nobody_plays_twice_in_a_round(results)


@settings(max_examples=40)
@given(st.integers(3, 40), st.integers(0, 99))
def test_a_knockout_ends_and_advances_only_winners_when_both_sides_can_lose(entries, seed):
    _rounds, results = play_knockout(entries, random.Random(seed), both_lose=0.3)
    for one in (one for one in results if one.round > 1):
        assert set(sides(one)) <= {winner for other, winner in results.items() if other.round == one.round - 1}


@settings(max_examples=40)
@given(st.integers(3, 128), st.integers(0, 3))
def test_a_league_has_everybody_meet_once_and_keeps_its_fixtures_when_somebody_comes_late(entries, late):
    pairings = formats.league(entries, entries + late)
    assert sorted(sorted(sides(one)) for one in pairings) == [
        list(two) for two in combinations(range(entries + late), 2)
    ]
    assert nobody_plays_twice_in_a_round(pairings)
    assert set(on_time := formats.league(entries, entries)) <= set(pairings)
    assert set(pairings) <= set(formats.league(entries, entries + late + 1))
    assert on_time[-1].round == entries - 1 + entries % 2


def can_pair_afresh(left, met):
    return not left or any(
        frozenset((left[0], other)) not in met and can_pair_afresh([each for each in left[1:] if each != other], met)
        for other in left[1:]
    )


@settings(max_examples=400)
@given(st.integers(3, 16), st.sampled_from([3, 4, 5, 7]), st.integers(0, 9999), st.sampled_from([0, 0, 0.3, 0.7]))
def test_in_a_swiss_nobody_meets_twice_and_only_withdrawals_can_end_it_early(entries, asked, seed, leaving):
    chance, results, present = random.Random(seed), {}, list(range(entries))
    rounds = min(asked, formats.most_swiss_rounds(entries))
    for number in range(1, rounds + 1):
        met = {frozenset(one[2:]) for one in results}
        if not (pairings := formats.swiss_round(number, present, results, rounds)):
            assert len(present) < entries
            assert not can_pair_afresh([*present, *[None] * (len(present) % 2)], met)
            break
        assert sorted(side for one in pairings for side in sides(one)) == present
        assert not any(frozenset(one[2:]) in met for one in pairings)  # A second bye would be a repeat too.
        results |= {
            one: chance.choice([*sides(one) * 4, None] if one.second is not None else [one.first]) for one in pairings
        }
        if chance.random() < leaving and len(present) > 2:
            present.remove(chance.choice(present))


@pytest.mark.parametrize(("entries", "rounds"), [(5, 5), (6, 4), (6, 5), (7, 7), (8, 7), (10, 7)])
def test_a_swiss_in_which_the_first_side_always_wins_plays_all_its_rounds(entries, rounds):
    results = {}
    for number in range(1, rounds + 1):
        results |= {one: one.first for one in formats.swiss_round(number, range(entries), results, rounds)}
    assert len({frozenset(one[2:]) for one in results}) == rounds * ((entries + 1) // 2)


def test_a_swiss_of_128_always_pairs_level_scores_and_leaves_one_unbeaten():
    chance, results = random.Random(1), {}
    for number in range(1, 8):
        points, pairings = Counter(results.values()), formats.swiss_round(number, range(128), results)
        assert max(abs(points[one.first] - points[one.second]) for one in pairings) <= (number > 4)
        results |= {one: chance.choice(sides(one)) for one in pairings}
    assert [row.points for row in formats.standings(range(128), results, swiss=True)[:2]] == [7, 6]


@pytest.mark.parametrize(
    ("swiss", "table"),
    [
        (False, [(1, 2, (1, 3)), (0, 2, (0, 2)), (3, 1, (1, 1)), (2, 1, (0, 2))]),
        (True, [(1, 2, (4, 3)), (0, 2, (4, 2)), (2, 1, (5, 2)), (3, 1, (5, 1))]),
    ],
)
def test_the_tie_breaks_part_level_points(swiss, table):
    wins = [(1, 0), (0, 2), (0, 3), (1, 3), (2, 1), (3, 2)]
    results = {Pairing(1, slot, *two): two[0] for slot, two in enumerate(wins)}
    assert [
        (row.entry, row.points, row.tie_breaks) for row in formats.standings(range(4), results, swiss=swiss)
    ] == table
