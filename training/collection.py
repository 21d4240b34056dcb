"""The puzzles that ship with the package. `manage.py puzzles --mine` makes them, and docs/engine.md says how."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from pathlib import Path

from games import engine
from games.bots.choices import choice_of
from games.engine.notation import Position, read_position, write_board, write_card

FILE = Path(__file__).with_name("puzzles.tsv")


@dataclass(frozen=True)
class Puzzle:
    position: str  # As `hint` reads it.
    answer: str  # As `hint` writes it.
    runner_up: str  # The next best choice.
    theme: str
    rating: int
    is_withdrawn: bool = False  # A later network found no clear answer. Attempts at it still count.

    @classmethod
    def read(cls, row: str) -> "Puzzle":
        position, answer, runner_up, theme, rating, *marks = row.split("\t")
        return cls(position, answer, runner_up, theme, int(rating), "withdrawn" in marks)

    @property
    def row(self) -> str:
        fields = self.position, self.answer, self.runner_up, self.theme, str(self.rating)
        return "\t".join([*fields, *["withdrawn"] * self.is_withdrawn])

    @cached_property
    def key(self) -> str:
        """It outlasts a change to the collection, and says nothing of the answer."""
        return hashlib.sha256(self.position.encode()).hexdigest()[:10]

    @property
    def view(self) -> engine.SeatView:
        position = read_position(self.position, whole_hand=True)
        return view_of(position._replace(hand=tuple(self._suited(position.rules, card) for card in position.hand)))

    def _suited(self, rules: engine.RuleSet, card: engine.Card) -> engine.Card:
        """A line gives only ranks. Where colour does not matter, each rank's suits start from a place of their own."""
        rank, suits = engine.rank_of(card), "SHDC"
        if card[-1] not in suits or rank in rules.red_powers:
            return card
        shift = hashlib.sha256(f"{self.key}{rank}".encode()).digest()[0]
        return rank + suits[(suits.index(card[-1]) + shift) % len(suits)]

    def move(self, choice: str) -> engine.Move:
        view = self.view
        return next(move for move in view.moves if write_choice(view, move) == choice)


def view_of(position: Position) -> engine.SeatView:
    """A puzzle is all in its line: the others hold as many cards as the solver, and no card has been seen."""
    rules, board, seat, hand = position
    sizes = tuple(len(hand) * (other in rules.seats) for other in engine.SEATS)
    moves = tuple(engine.hand_moves(rules, board, seat, hand))
    return engine.SeatView(rules, seat, board, hand, sizes, moves, turn=seat, dealer=(seat - 1) % rules.players)


def write_choice(view: engine.SeatView, move: engine.Move) -> str:
    return f"{write_card(view.rules, move.card)} {write_board(choice_of(view.board, move).board)}"


@cache
def ever_shipped() -> Mapping[str, Puzzle]:
    return {puzzle.key: puzzle for puzzle in map(Puzzle.read, FILE.read_text(encoding="ascii").splitlines())}


@cache
def shipped() -> Mapping[str, Puzzle]:
    return {key: puzzle for key, puzzle in ever_shipped().items() if not puzzle.is_withdrawn}


def daily(day: date) -> Puzzle:
    return _dailies()[day.toordinal() % len(_dailies())]


@cache
def _dailies() -> list[Puzzle]:
    """In the game that everybody knows. Their keys put them in an order that mixes the themes."""
    return sorted((one for one in shipped().values() if one.position.startswith("classic ")), key=lambda one: one.key)
