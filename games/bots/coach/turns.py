"""The turns of a recorded match, each with what its seat could see."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from games.bots.choices import Choice
from games.engine import Kind, RuleSet, Seat, SeatView, Team, hand_moves, team_of
from games.engine.facts import Fact
from games.engine.state import NOTHING_SHOWN, Lacks
from games.engine.turns import after_burn
from games.replaying import Moment, moments


class Turn(NamedTuple):
    before: Moment
    after: Moment  # Any folds, and the next deal, have followed.
    burns: tuple[tuple[Seat, Moment], ...] = ()  # Earlier in this deal, for want of a move: whose, and from where.

    @property
    def move(self) -> Fact:
        return self.after.facts[0]

    @property
    def seat(self) -> Seat:
        return int(self.move["seat"])

    @property
    def round_winner(self) -> Team | None:
        return next((fact["team"] for fact in self.after.facts if fact["type"] == "round"), None)

    @property
    def struck(self) -> bool:
        """A strike lapses if anything, such as a fold, comes between."""
        return self.before.facts[-1].get("kind") == Kind.STRIKE

    def view(self, rules: RuleSet) -> SeatView:
        """The mover's view, with the moves that today's engine offers."""
        seat, before = self.seat, self.before
        board, hands, fire, score, dealer = before.board, before.hands, before.fire, before.score, before.dealer
        hand = (self.move["card"],) if self.struck and rules.strike_random else hands[seat]
        moves = hand_moves(rules, board, seat, hand, can_strike=bool(hands[rules.left_of(seat)]), struck=self.struck)
        sizes = tuple(map(len, hands))
        seen = SeatView(rules, seat, board, hands[seat], sizes, tuple(moves), seat, self.struck, dealer, fire, score)
        return seen._replace(lacks=shown_by(rules, self.burns))

    def played(self, rules: RuleSet, choices: Collection[Choice]) -> Choice | None:
        """Which of these it was, if today's rules allow it."""
        rank, team = rules.faces[self.move["card"]], team_of(self.seat)
        if self.round_winner is not None:
            # The board may already have been cleared for the next round.
            return next((one for one in choices if one.rank == rank and rules.has_won(one.board, team)), None)
        played = Choice(rank, self.after.board, self.move["kind"] == Kind.STRIKE)
        return played if played in choices else None

    @property
    def burns_after(self) -> tuple[tuple[Seat, Moment], ...]:
        is_stuck = self.move["kind"] == Kind.BURN and not self.struck
        return (*self.burns, (self.seat, self.before)) if is_stuck else self.burns


def shown_by(rules: RuleSet, burns: Iterable[tuple[Seat, Moment]]) -> Lacks:
    lacks = NOTHING_SHOWN
    for seat, before in burns:
        lacks = _after_burn(rules, before.board, seat, lacks, can_strike=bool(before.hands[rules.left_of(seat)]))
    return lacks


_after_burn = lru_cache(maxsize=64)(after_burn)  # Each turn goes through the same burns again.


def turns_of(facts: Iterable[Fact]) -> Iterator[Turn]:
    burns: tuple[tuple[Seat, Moment], ...] = ()
    for before, after in pairwise(moments(facts)):
        if after.facts[0]["type"] == "move":
            yield (turn := Turn(before, after, burns))
            burns = () if any(fact["type"] == "deal" for fact in after.facts) else turn.burns_after


def view_before(rules: RuleSet, facts: Iterable[Fact], version: int) -> SeatView | None:
    """For "try again": the view of the seat whose move led to `version`, if a move did."""
    return next((turn.view(rules) for turn in turns_of(facts) if turn.after.version == version), None)
