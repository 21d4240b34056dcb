"""What a move is, and what it does to the board. Whether it is allowed is for `legal` to say."""

from enum import StrEnum
from typing import NamedTuple

from games.engine.board import SEATS, TRACK, Board, Cell, Mask, Seat, cells
from games.engine.cards import Card
from games.engine.routes import Route


class Kind(StrEnum):
    FIELD = "field"
    FORWARD = "forward"
    BACK = "back"
    SWAP = "swap"
    SPLIT = "split"
    SWEEP = "sweep"
    PUSH = "push"
    STRIKE = "strike"
    BURN = "burn"


# For what runs at every turn: Python 3.11 is slow to look up a member of an enum.
BURN, STRIKE, SWAP, SWEEP = Kind.BURN, Kind.STRIKE, Kind.SWAP, Kind.SWEEP


class Move(NamedTuple):
    card: Card
    kind: Kind
    routes: tuple[Route, ...] = ()  # In the order played; the player's own marble comes first in a swap.


class Marble(NamedTuple):
    colour: Seat
    cell: Cell


class Leg(NamedTuple):
    """One marble's part in a move, and whom it kills."""

    route: Route
    kills: tuple[Marble, ...]


def travel(board: Board, route: Route, deadly: Mask) -> Board:
    """Move one marble, sending home whatever stands on the `deadly` track cells."""
    after = [*board]
    if killed := deadly & (board[0] | board[1] | board[2] | board[3]) & TRACK:
        after = [mask & ~killed for mask in board]
    after[route.colour] ^= route.leaving | route.landing
    return tuple(after)


def board_after(board: Board, move: Move) -> Board:
    for route in move.routes:
        board = travel(board, route, _deadly(move.kind, route))
    return board


def trace(board: Board, move: Move) -> tuple[Leg, ...]:
    """Follow a move marble by marble, to find its victims."""
    legs = []
    for route in move.routes:
        deadly = _deadly(move.kind, route) & TRACK
        kills = [Marble(colour, cell) for colour in SEATS for cell in cells(board[colour] & deadly)]
        legs.append(Leg(route, tuple(kills)))
        board = travel(board, route, deadly)
    return tuple(legs)


def _deadly(kind: Kind, route: Route) -> Mask:
    if kind is SWAP:
        return 0
    return route.passing | route.landing if kind is SWEEP else route.landing
