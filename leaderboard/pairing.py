"""Who plays whom: a pure function of the tickets that are waiting."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import NamedTuple, TypeAlias

from games.engine import GAMES

FIRST_WINDOW, WIDENING, WIDEST_WINDOW = 100, 10, 400
PAIR_PATIENCE = 10  # Seconds for which a pair waits for another before it will meet two players who came alone.
BLOCKS_AGAINST_OPPONENTS = 5

# A ticket looks only at its nearest in rating, so that a pass grows with the queue and not with its square.
_LOOKED_AT = 60
_CONSIDERED = 12


class Seeker(NamedTuple):
    id: int
    rating: int
    blocked: frozenset[int] = frozenset()  # Never their partner.
    shunned: frozenset[int] = frozenset()  # Their latest blocks: never at their table.


Team: TypeAlias = tuple[Seeker, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Party:
    """One player, or two who chose each other."""

    id: int
    seekers: Team
    waited: float
    any_rating: bool = False
    is_away: bool = False  # On call, with no page open.

    @property
    def is_pair(self) -> bool:
        return len(self.seekers) == 2

    @property
    def rating(self) -> float:
        return (self.seekers[0].rating + self.seekers[-1].rating) / 2


class Table(NamedTuple):
    parties: tuple[Party, ...]
    teams: tuple[Team, Team]

    @property
    def seats(self) -> list[Seeker]:
        return [seeker for side_by_side in zip(*self.teams, strict=True) for seeker in side_by_side]

    @property
    def gap(self) -> float:
        ours, theirs = (sum(seeker.rating for seeker in team) / len(team) for team in self.teams)
        return abs(ours - theirs)


def window(waited: float) -> float:
    return min(WIDEST_WINDOW, FIRST_WINDOW + WIDENING * waited)


def tables_of(parties: Mapping[str, Sequence[Party]]) -> list[Table]:
    """From the queue of each of `GAMES`. Those who are here meet each other before anybody is called.

    Games of four come first, since four are harder to find.
    """
    tables: list[Table] = []
    seated: set[int] = set()
    is_anyone_away = any(party.is_away for queue in parties.values() for party in queue)
    for calls in (False, True) if is_anyone_away else (False,):
        for game, queue in sorted(parties.items(), key=lambda item: GAMES[item[0]].duel):
            free = [party for party in queue if party.id not in seated and (calls or not party.is_away)]
            tables += (made := pair_duels(free) if GAMES[game].duel else pair_up(free))
            seated.update(party.id for table in made for party in table.parties)
    return tables


def pair_up(parties: Sequence[Party]) -> list[Table]:
    """The tables that can be made just now from one rule set's queue."""
    tables = _seat([party for party in parties if party.is_pair])
    seated = {party.id for table in tables for party in table.parties}
    rest = [party for party in parties if party.id not in seated]
    return tables + _seat([party for party in rest if not party.is_pair or party.waited >= PAIR_PATIENCE])


def pair_duels(parties: Sequence[Party]) -> list[Table]:
    """The duels that can be made just now, from lone players."""
    return _seat(parties, 2)


def respects_blocks(teams: tuple[Team, Team]) -> bool:
    if any(team[0].id in team[-1].blocked or team[-1].id in team[0].blocked for team in teams):
        return False
    return not _shun(*teams)


def _seat(parties: Sequence[Party], players: int = 4) -> list[Table]:
    by_wait = sorted(parties, key=_seniority)
    line, tables = _Line(by_wait), []
    for party in by_wait:
        if party in line and (table := _table_for(party, line, players)):
            tables.append(table)
            for seated in table.parties:
                line.remove(seated)
    return tables


def _table_for(first: Party, line: "_Line", players: int) -> Table | None:
    near = (other for other in islice(line.around(first), _LOOKED_AT) if _may_meet(first, other))
    if players == 2:
        rival = next(near, None)
        return Table((first, rival), (first.seekers, rival.seekers)) if rival else None
    for group in _groups((first,), sorted(islice(near, _CONSIDERED), key=_seniority)):
        splits = [Table(group, teams) for teams in _splits(group) if respects_blocks(teams)]
        if splits:
            return min(splits, key=lambda table: table.gap)
    return None


def _groups(group: tuple[Party, ...], others: Sequence[Party]) -> Iterator[tuple[Party, ...]]:
    """Every way to make the group up to four, with those who have waited longest first."""
    room = 4 - sum(len(party.seekers) for party in group)
    if room == 0:
        yield group
        return
    for index, other in enumerate(others):
        if len(other.seekers) <= room and all(_may_meet(party, other) for party in group[1:]):
            yield from _groups((*group, other), others[index + 1 :])


def _splits(group: tuple[Party, ...]) -> Iterator[tuple[Team, Team]]:
    seekers = [seeker for party in group for seeker in party.seekers]
    pairs = [party.seekers for party in group if party.is_pair]
    for team in pairs[:1] or islice(combinations(seekers, 2), 3):
        yield team, tuple(seeker for seeker in seekers if seeker not in team)


def _may_meet(one: Party, other: Party) -> bool:
    """Each must be within the other's window. One who takes up a wish has none, and fits any at its widest."""
    gap = abs(one.rating - other.rating)
    if one.any_rating or other.any_rating:
        in_reach = all(each.any_rating or window(each.waited) >= min(gap, WIDEST_WINDOW) for each in (one, other))
    else:
        in_reach = gap <= window(min(one.waited, other.waited))
    return in_reach and not _shun(one.seekers, other.seekers)


def _shun(ours: Team, theirs: Team) -> bool:
    return any(one.id in other.shunned or other.id in one.shunned for one in ours for other in theirs)


def _seniority(party: Party) -> tuple[float, int]:
    return -party.waited, party.id


class _Line:
    """The parties in order of rating, linked so that one leaves in constant time."""

    def __init__(self, parties: Sequence[Party]) -> None:
        ordered = sorted(parties, key=lambda party: party.rating)
        padded = [None, *ordered, None]
        self._lower = dict(zip(ordered, padded, strict=False))
        self._higher = dict(zip(ordered, padded[2:], strict=True))

    def __contains__(self, party: Party) -> bool:
        return party in self._lower

    def remove(self, party: Party) -> None:
        lower, higher = self._lower.pop(party), self._higher.pop(party)
        if lower:
            self._higher[lower] = higher
        if higher:
            self._lower[higher] = lower

    def around(self, party: Party) -> Iterator[Party]:
        """The others, the nearest in rating first."""
        lower, higher = self._lower[party], self._higher[party]
        while lower or higher:
            if lower and not (higher and higher.rating - party.rating < party.rating - lower.rating):
                yield lower
                lower = self._lower[lower]
            elif higher:
                yield higher
                higher = self._higher[higher]
