"""A rule set is one frozen value. Classic is the default, and the others say only how they differ."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from games.engine.board import BASES, TRACK_LENGTH, Cell
from games.engine.cards import DECK, JOKER_RANK, JOKERS, Card, Rank, rank_of
from games.engine.moves import Kind


class Power(NamedTuple):
    """One thing that a card can do."""

    kind: Kind
    steps: int = 0


@dataclass(frozen=True)
class RuleSet:
    name: str = "classic"

    # The match
    rounds_to_win: int = 1
    quick_start: bool = False  # Each round starts with a marble on every base.

    # The deck
    jokers: bool = False
    deals: tuple[int, ...] = (4, 4, 5)  # The hand sizes that one shuffle gives.
    dealer_moves_each_deal: bool = False
    folding: bool = True

    # The board
    gate_gap: int = 2  # How many cells the gate lies behind the base.
    walls: bool = True
    base_protects: bool = True
    pass_own: bool = False
    kill_own_team: bool = True
    back_stops_at_base: bool = False

    # The cards
    king_moves: bool = False
    king_sweeps: bool = False  # The King's 13, where it has one, kills all in its way.
    four_moves_forward: bool = False
    five_pushes: bool = False
    seven_splits: bool = True
    seven_splits_any: bool = False  # Over as many own marbles as the player likes, and not only two.
    ten_strikes: bool = False
    queen_strikes: bool = False
    strike_random: bool = False  # Chance, and not the struck seat, picks the card that burns.

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        return DECK + JOKERS if self.jokers else DECK

    @cached_property
    def gates(self) -> tuple[Cell, ...]:
        return tuple((base - self.gate_gap) % TRACK_LENGTH for base in BASES)

    @cached_property
    def powers(self) -> Mapping[Rank, tuple[Power, ...]]:
        """What each rank of this deck can do."""
        field, swap, back = Power(Kind.FIELD), Power(Kind.SWAP), Power(Kind.BACK, 4)
        forward = {steps: Power(Kind.FORWARD, steps) for steps in range(1, 14)}
        powers = {"A": [field, forward[1], forward[11]]}
        powers |= {str(steps): [forward[steps]] for steps in range(2, 11)}
        powers |= {"J": [swap], "Q": [forward[12]], "K": [field]}
        powers["4"] = [forward[4], back] if self.four_moves_forward else [back]
        if self.king_moves:
            powers["K"].append(Power(Kind.SWEEP, 13) if self.king_sweeps else forward[13])
        if self.five_pushes:
            powers["5"].append(Power(Kind.PUSH, 5))
        if self.seven_splits or self.seven_splits_any:
            powers["7"].append(Power(Kind.SPLIT, 7))
        if self.ten_strikes:
            powers["10"].append(Power(Kind.STRIKE))
        if self.queen_strikes:
            powers["Q"].append(Power(Kind.STRIKE))
        if self.jokers:
            powers[JOKER_RANK] = [field, *(forward[steps] for steps in (1, 4, 11, 12, 13)), back, swap]
        return {rank: tuple(found) for rank, found in powers.items()}

    @cached_property
    def card_powers(self) -> Mapping[Card, tuple[Power, ...]]:
        return {card: self.powers[rank_of(card)] for card in self.deck}

    @cached_property
    def fielders(self) -> frozenset[Card]:
        """The cards that can bring a marble out."""
        return frozenset(card for card, powers in self.card_powers.items() if Power(Kind.FIELD) in powers)

    @property
    def has_strike(self) -> bool:
        return self.ten_strikes or self.queen_strikes


CLASSIC = RuleSet()

COMPLEX = RuleSet(
    name="complex",
    folding=False,
    king_moves=True,
    king_sweeps=True,
    five_pushes=True,
    ten_strikes=True,
)

JOKER = RuleSet(
    name="joker",
    jokers=True,
    deals=(4, 4, 4),
    dealer_moves_each_deal=True,
    folding=False,
    gate_gap=1,
    walls=False,
    base_protects=False,
    pass_own=True,
    kill_own_team=False,
    back_stops_at_base=True,
    king_moves=True,
    four_moves_forward=True,
    seven_splits=False,
)

RULE_SETS: Mapping[str, RuleSet] = {rules.name: rules for rules in (CLASSIC, COMPLEX, JOKER)}
