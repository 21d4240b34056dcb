"""The eight bots of the solo ladder. Each has a taste that can be seen, and all but the last have lapses."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from games.bots import LEVELS, greedy, heuristic
from games.bots.choices import Choice, courteous
from games.bots.threats import expected_loss
from games.bots.worth import lead
from games.engine import Kind, SeatView, team_of
from games.engine.board import TRACK, front_marbles, with_rears

_STEPS_TO_A_WIN = 500  # Roughly. It puts the network's chances on the scale of the tastes.


@dataclass(frozen=True)
class Character:
    rating: int  # From `bench bots --ladder`, in duels. Solo ratings are anchored to these.
    brain: str  # From the simplest: "count", "steps", "plan", "network" or "search".
    lapses: float = 0  # The share of its choices that it makes by whim and taste alone.
    # Its tastes, in steps:
    kill: float = 0  # For each rival marble that it sends home.
    caution: float = 0  # For each step that it stands to lose.
    wall: float = 0  # For each marble of its own in a wall.
    swap: float = 0

    @property
    def thinks(self) -> bool:
        """Whether it needs the network, and so the hard bots' queue."""
        return self.brain in {"network", "search"}

    def __call__(self, view: SeatView) -> int:
        if self.brain == "search":
            return LEVELS["hard"](view)
        choices = courteous(view)
        luck = hashlib.sha256(repr((view.board, view.hand, view.fire)).encode()).digest()
        if len(choices) == 1 or luck[0] < 256 * self.lapses:
            worth = {choice: luck[1 + place % 31] / 10 for place, choice in enumerate(choices)}
        else:
            worth = self._worth(view, choices)
        return choices[max(worth, key=lambda one: worth[one] + self._taste(view, one, view.moves[choices[one]].kind))]

    def _worth(self, view: SeatView, choices: dict[Choice, int]) -> dict[Choice, float]:
        assert view.seat is not None
        if self.brain == "plan":
            return heuristic.outlooks(view, choices)
        if self.brain == "network":
            from games.bots.search import appraise  # It loads NumPy.

            return {one: _STEPS_TO_A_WIN * chance for one, chance in appraise(view, list(choices), samples=0).items()}
        if self.brain == "count":
            return {one: greedy.points(view.rules, one.board, view.seat) for one in choices}
        return {one: lead(view.rules, one.board, view.seat) for one in choices}

    def _taste(self, view: SeatView, choice: Choice, kind: Kind) -> float:
        assert view.seat is not None
        rules, board = view.rules, choice.board
        rivals = [seat for seat in rules.seats if team_of(seat) != team_of(view.seat)]
        kills = sum(view.board[rival].bit_count() - board[rival].bit_count() for rival in rivals)
        own = board[rules.colour_played(view.board, view.seat)] & TRACK
        taste = self.kill * kills + self.swap * (kind is Kind.SWAP)
        if self.wall:
            taste += self.wall * (with_rears(front_marbles(board)) & own).bit_count()
        if self.caution:
            taste -= self.caution * expected_loss(rules, board, view.seat, view.hand_sizes)
        return taste


# From the weakest to the strongest.
CHARACTERS: Mapping[str, Character] = {
    "chick": Character(700, "count", lapses=1),
    "turtle": Character(810, "count", lapses=0.5, kill=-200),
    "jerboa": Character(1000, "steps", lapses=0.45, kill=-10),
    "scorpion": Character(1050, "steps", lapses=0.45, kill=200),
    "hedgehog": Character(1180, "steps", lapses=0.15, caution=3),
    "crab": Character(1300, "plan", wall=12),
    "fox": Character(1400, "network", lapses=0.03, swap=5),
    "falcon": Character(1490, "search"),
}
MEDIUM_RATING = 1300
# The accuracy that the coach gives each, in a Classic duel and in Classic for four. From `bench accuracy`.
ACCURACIES = {
    2: dict(zip(CHARACTERS, (8, 12, 29, 36, 56, 73, 91, 100), strict=True)),
    4: dict(zip(CHARACTERS, (10, 11, 25, 27, 52, 61, 90, 99), strict=True)),
}
