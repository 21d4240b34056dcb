"""A rule set is one frozen value. Classic is the default, and the others say only how they differ."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from games.engine.board import BASES, SAFE_ZONE, SEATS, TRACK_LENGTH, Board, Cell, Seat, Team
from games.engine.cards import DECK, JOKER_RANK, JOKERS, RED_SUITS, Card, Face, Rank, rank_of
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

    # A stored rule set lists the fields from here on only where they differ from these defaults.
    players: int = 4  # Or 2, for a duel.
    red_jack_moves: bool = False
    red_queen_strikes: bool = False
    two_fields: bool = False
    gate_blocks: bool = False
    pass_one: bool = False

    @property
    def duel(self) -> bool:
        return self.players == 2

    @property
    def game(self) -> str:
        """A key of `GAMES`. Results, ratings and the hard bot's weights are each kept by it."""
        return f"{self.name}_duel" if self.duel else self.name

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        """Those in play. A board and a deal always have four groups, and the others stay empty."""
        return SEATS[: self.players]

    @cached_property
    def sides(self) -> tuple[int, ...]:
        """For each colour, its side of the board, clockwise. Two players sit opposite each other."""
        return (0, 2, 1, 3) if self.duel else SEATS

    @cached_property
    def bases(self) -> tuple[Cell, ...]:
        return tuple(BASES[side] for side in self.sides)

    @cached_property
    def base_masks(self) -> Board:
        return tuple(1 << self.bases[colour] if colour in self.seats else 0 for colour in SEATS)

    @cached_property
    def hand_sizes(self) -> tuple[int, ...]:
        """Of each deal from one shuffle. Half as many players get twice as many deals."""
        return self.deals * (len(SEATS) // self.players)

    def left_of(self, seat: Seat) -> Seat:
        return (seat + 1) % self.players

    def opposite(self, seat: Seat) -> Seat:
        """The partner or, in a duel, the opponent."""
        return (seat + self.players // 2) % self.players

    def partner_of(self, seat: Seat) -> Seat | None:
        return None if self.duel else self.opposite(seat)

    def colour_played(self, board: Board, seat: Seat) -> Seat:
        """A seat whose four marbles are safe plays its partner's."""
        return (seat + 2) % self.players if board[seat] == SAFE_ZONE else seat

    def has_won(self, board: Board, team: Team) -> bool:
        return board[team] == SAFE_ZONE == board[(team + 2) % self.players]

    def dealer_moves_after(self, deal: int) -> bool:
        """`deal` is counted from 0 within its shuffle."""
        return self.dealer_moves_each_deal or (deal + 1) % len(self.deals) == 0

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        return DECK + JOKERS if self.jokers else DECK

    @cached_property
    def gates(self) -> tuple[Cell, ...]:
        return tuple((base - self.gate_gap) % TRACK_LENGTH for base in self.bases)

    @cached_property
    def powers(self) -> Mapping[Rank, tuple[Power, ...]]:
        """What each rank of this deck can do. Where colour matters, these are the black cards'."""
        field, swap, back = Power(Kind.FIELD), Power(Kind.SWAP), Power(Kind.BACK, 4)
        forward = {steps: Power(Kind.FORWARD, steps) for steps in range(1, 14)}
        powers = {"A": [field, forward[1], forward[11]]}
        powers |= {str(steps): [forward[steps]] for steps in range(2, 11)}
        powers |= {"J": [swap], "Q": [forward[12]], "K": [field]}
        powers["4"] = [forward[4], back] if self.four_moves_forward else [back]
        if self.king_moves:
            powers["K"].append(Power(Kind.SWEEP, 13) if self.king_sweeps else forward[13])
        if self.two_fields:
            powers["2"].append(field)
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
    def red_powers(self) -> Mapping[Rank, tuple[Power, ...]]:
        """For each rank whose colour matters, what its red cards can do."""
        powers: dict[Rank, tuple[Power, ...]] = {}
        if self.red_jack_moves:
            powers["J"] = (Power(Kind.FORWARD, 11),)
        if self.red_queen_strikes and not self.queen_strikes:
            powers["Q"] = (*self.powers["Q"], Power(Kind.STRIKE))
        return powers

    @cached_property
    def faces(self) -> Mapping[Card, Face]:
        red = {rank + suit: f"red {rank}" for rank in self.red_powers for suit in RED_SUITS}
        return {card: red.get(card, rank_of(card)) for card in self.deck}

    @cached_property
    def one_of_each_face(self) -> Mapping[Face, Card]:
        return {face: next(card for card in self.deck if self.faces[card] == face) for face in self.faces.values()}

    @cached_property
    def face_powers(self) -> Mapping[Face, tuple[Power, ...]]:
        return {**self.powers, **{f"red {rank}": powers for rank, powers in self.red_powers.items()}}

    @cached_property
    def card_powers(self) -> Mapping[Card, tuple[Power, ...]]:
        return {card: self.face_powers[face] for card, face in self.faces.items()}

    @cached_property
    def faces_by_power(self) -> tuple[list[set[Face]], list[tuple[Kind, int, set[Face]]]]:
        """The faces that go forward 1, 2, 3… steps; and each other power, with the faces that have it."""
        having: dict[Power, set[Face]] = {}
        for face, powers in self.face_powers.items():
            for power in powers:
                having.setdefault(power, set()).add(face)
        by_steps = [having.pop(Power(Kind.FORWARD, steps), set()) for steps in range(1, 14)]
        return by_steps, [(*power, faces) for power, faces in having.items()]

    @cached_property
    def fielders(self) -> frozenset[Card]:
        """The cards that can bring a marble out."""
        return frozenset(card for card, powers in self.card_powers.items() if Power(Kind.FIELD) in powers)

    @property
    def has_strike(self) -> bool:
        return self.ten_strikes or self.queen_strikes or self.red_queen_strikes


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
DUELS: Mapping[str, RuleSet] = {name: replace(rules, players=2) for name, rules in RULE_SETS.items()}
GAMES: Mapping[str, RuleSet] = {rules.game: rules for rules in (*RULE_SETS.values(), *DUELS.values())}
