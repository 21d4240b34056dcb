"""Who is seated next from a night's line. Pure functions."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple


class Waiter(NamedTuple):
    id: int
    partner: int | None
    was_passed: bool


class Choice(NamedTuple):
    sides: list[tuple[int, ...]]
    passed: list[int]  # Those who were ahead of somebody chosen.


def choose(line: Sequence[Waiter], sides: int, size: int, apart: Collection[frozenset[int]] = ()) -> Choice:
    """One side or two, each of `size`, from the front of a line that has enough people.

    Up to two may be passed over, to keep a pair together or two who are `apart` from being partners. Nobody is passed
    twice running, so they have the very next seats, even if that parts a pair for one game.
    """
    seats, partner_of = sides * size, {one.id: one.partner for one in line}
    front = [one.id for one in line[: seats + (2 if size > 1 else 0)]]
    owed = {one.id for one in line if one.was_passed}

    def choices() -> Iterator[Choice]:
        for chosen in combinations(front, seats):
            passed = [pk for pk in front[: front.index(chosen[-1])] if pk not in chosen]
            for teams in _teams(chosen, size):
                yield Choice(teams, passed)

    def cost(choice: Choice) -> tuple[bool, int, int]:
        parted = sum(
            partner_of[pk] in partner_of and partner_of[pk] not in side for side in choice.sides for pk in side
        )
        return not owed.isdisjoint(choice.passed), sum(frozenset(side) in apart for side in choice.sides), parted

    return min(choices(), key=cost)


def _teams(chosen: tuple[int, ...], size: int) -> list[list[tuple[int, ...]]]:
    if len(chosen) < 4:
        return [[chosen[at : at + size] for at in range(0, len(chosen), size)]]
    a, b, c, d = chosen  # Partners join the line side by side, so the first of these gives each a new one.
    return [[(a, c), (b, d)], [(a, d), (b, c)], [(a, b), (c, d)]]
