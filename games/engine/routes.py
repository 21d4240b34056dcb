"""The ways across an empty board. There are only tens of thousands, so each is worked out once and kept."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from games.engine.board import BASES, HOME, SAFE_CELLS, TRACK_LENGTH, Cell, Mask, Seat

LONGEST_MOVE = 13


@dataclass(frozen=True, slots=True)
class Route:
    """One marble's way from `start` to `end`."""

    colour: Seat
    start: Cell
    end: Cell
    path: tuple[Cell, ...]  # Every cell that it touches after the start.
    leaving: Mask
    passing: Mask
    landing: Mask


Ways: TypeAlias = Iterable[tuple[Route, ...]]  # For each way of using a power, its routes in the order played.


def _route(colour: Seat, start: Cell, cells: Iterable[Cell]) -> Route:
    path = tuple(cells)
    leaving = 0 if start == HOME else 1 << start
    return Route(colour, start, path[-1], path, leaving, sum(1 << cell for cell in path[:-1]), 1 << path[-1])


@cache
def ahead(colour: Seat, start: Cell, gate: Cell | None) -> tuple[Route, ...]:
    """The routes of 1, 2, 3… steps, as far as the safe zone goes. With no `gate` they stay on the track."""
    path: list[Cell] = []
    cell = start
    while len(path) < LONGEST_MOVE and cell != SAFE_CELLS[-1]:
        if cell == gate:
            cell = SAFE_CELLS[0]
        elif cell in SAFE_CELLS:
            cell += 1
        else:
            cell = (cell + 1) % TRACK_LENGTH
        path.append(cell)
    return tuple(_route(colour, start, path[:steps]) for steps in range(1, len(path) + 1))


@cache
def forward_by(colour: Seat, start: Cell, gate: Cell | None, steps: int) -> Route | None:
    """None if it would run past the end of the safe zone."""
    routes = ahead(colour, start, gate)
    return routes[steps - 1] if steps <= len(routes) else None


@cache
def behind(colour: Seat, start: Cell, steps: int, stop_at_base: bool, bases: tuple[Cell, ...] = BASES) -> Route | None:
    if stop_at_base:
        steps = min(steps, (start - bases[colour]) % TRACK_LENGTH)
    if not steps:
        return None
    return _route(colour, start, ((start - step) % TRACK_LENGTH for step in range(1, steps + 1)))


@cache
def jump(colour: Seat, start: Cell, end: Cell) -> Route:
    """A route that passes nothing: fielding, or half of a swap."""
    return _route(colour, start, [end])
