"""What happened between one state and the next."""

from typing import NamedTuple, TypeAlias

from games.engine.board import Board, Seat, Team
from games.engine.cards import Hand
from games.engine.moves import Move


class Dealt(NamedTuple):
    dealer: Seat
    shuffled: bool
    hands: tuple[Hand, ...]
    size: int
    board: Board


class Played(NamedTuple):
    seat: Seat
    move: Move
    before: Board


class Folded(NamedTuple):
    seat: Seat
    cards: Hand


class RoundWon(NamedTuple):
    team: Team
    score: tuple[int, int]


Event: TypeAlias = Dealt | Played | Folded | RoundWon
