from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from leaderboard.pairing import Party, Seeker, pair_up, window


def alone(number, rating=1500, waited=0, blocked=(), shunned=()):
    return Party(number, (Seeker(number, rating, frozenset({*blocked, *shunned}), frozenset(shunned)),), waited)


def pair(number, ratings=(1500, 1500), waited=0):
    return Party(number, (Seeker(number, ratings[0]), Seeker(number + 1, ratings[1])), waited)


def teams(*parties):
    return [sorted(sorted(seeker.id for seeker in team) for team in table.teams) for table in pair_up(parties)]


def test_the_window_starts_at_100_and_widens_by_10_a_second_to_400():
    assert [window(waited) for waited in (0, 1, 30, 600)] == [100, 110, 400, 400]


def test_everybody_must_be_inside_everybody_elses_window():
    old = [alone(number, waited=60) for number in (1, 2, 3)]
    assert not teams(*old, alone(4, 1700, waited=9))
    assert teams(*old, alone(4, 1700, waited=10))
    assert not teams(*old, alone(4, 1901, waited=600))


def test_four_are_split_as_evenly_as_they_can_be():
    assert teams(alone(1, 1500), alone(2, 1520), alone(3, 1560), alone(4, 1590)) == [[[1, 4], [2, 3]]]


def test_the_longest_wait_goes_first():
    [table] = pair_up([alone(number, 1500 + number, waited=number) for number in range(1, 8)])
    assert {party.id for party in table.parties} == {4, 5, 6, 7}


def test_pairs_meet_pairs_first():
    waiting = [alone(1, waited=90), alone(2, waited=90), pair(10, waited=60)]
    assert teams(*waiting, pair(20)) == [[[10, 11], [20, 21]]]


def test_a_pair_meets_two_who_came_alone_after_ten_seconds_and_is_never_split():
    assert not teams(alone(1), alone(2), pair(10, waited=9))
    assert teams(alone(1, 1450), alone(2, 1450), pair(10, (1540, 1540), waited=10)) == [[[1, 2], [10, 11]]]


def test_an_old_block_rules_out_a_partner_but_not_an_opponent():
    found = teams(alone(1, 1500, blocked=[4]), alone(2, 1520), alone(3, 1560), alone(4, 1590))
    assert found == [[[1, 3], [2, 4]]]


def test_a_recent_block_rules_out_the_whole_table():
    waiting = [alone(1, waited=9), alone(2, waited=8), alone(3, waited=7), alone(4, waited=6, shunned=[2])]
    assert not teams(*waiting)
    assert {party.id for party in pair_up([*waiting, alone(5)])[0].parties} == {1, 2, 3, 5}


_ids = st.frozensets(st.integers(0, 40), max_size=4)
_tickets = st.tuples(st.lists(st.integers(1300, 1700), min_size=1, max_size=2), st.integers(0, 40), _ids, _ids)


@given(st.lists(_tickets, max_size=20))
def test_every_table_keeps_every_rule(tickets):
    parties = []
    for number, (ratings, waited, blocked, shunned) in enumerate(tickets):
        seekers = [Seeker(2 * number + n, rating, blocked | shunned, shunned) for n, rating in enumerate(ratings)]
        parties.append(Party(number, tuple(seekers), waited))
    tables = pair_up(parties)
    seated = [seeker.id for table in tables for seeker in table.seats]
    assert len(seated) == len(set(seated)) == 4 * len(tables)
    for table in tables:
        assert all(party.seekers in table.teams for party in table.parties if party.is_pair)
        for one, other in combinations(table.parties, 2):
            assert abs(one.rating - other.rating) <= min(window(one.waited), window(other.waited))
        for (seat, one), (other_seat, other) in combinations(enumerate(table.seats), 2):
            barred = "blocked" if seat % 2 == other_seat % 2 else "shunned"
            assert one.id not in getattr(other, barred)
            assert other.id not in getattr(one, barred)
