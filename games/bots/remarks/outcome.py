"""The table after one move, as its seat could see it: who is in reach of whom, and what the kept cards can do."""

from collections import Counter
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from games.bots.worth import track_worth
from games.engine import (
    Board,
    Card,
    Cell,
    Kind,
    Marble,
    Move,
    RuleSet,
    Seat,
    SeatView,
    board_after,
    card_moves,
    team_of,
    trace,
)
from games.engine.board import HOME, SAFE_CELLS, TRACK, TRACK_LENGTH, cells
from games.engine.cards import Hand, without
from games.engine.notation import write_cell
from games.engine.obstacles import team_on_track, walls
from games.engine.routes import Route

NEAR = 12  # The longest ordinary move.
_PLACES = {1: ["only"], 2: ["front", "rear"], 3: ["front", "middle", "rear"], 4: ["front", "second", "third", "rear"]}


class Threat(NamedTuple):
    victim: Marble
    rival: Seat  # The colour that would kill it.
    move: Move
    chance: float


def name_of(rules: RuleSet, board: Board, marble: Marble) -> list[Any]:
    """Its colour and its place: "new" from home, "S1" to "S4", or on the track its order from the gate."""
    colour, cell = marble
    if cell == HOME or cell in SAFE_CELLS:
        return [colour, "new" if cell == HOME else write_cell(cell)]
    running = sorted(cells(board[colour] & TRACK), key=lambda at: (rules.gates[colour] - at) % TRACK_LENGTH)
    return [colour, _PLACES[len(running)][running.index(cell)]]


class Outcome:
    """A move, and what the seat could see of the table after it."""

    def __init__(self, view: SeatView, move: Move) -> None:
        assert view.seat is not None
        self.view, self.move, self.rules, self.seat = view, move, view.rules, view.seat
        self.colour = view.rules.colour_played(view.board, view.seat)
        self.board, self.kept = board_after(view.board, move), without(view.hand, move.card)

    def is_ours(self, colour: Seat) -> bool:
        return team_of(colour) == team_of(self.seat)

    def name(self, marble: Marble) -> list[Any]:
        return name_of(self.rules, self.view.board, marble)

    def origin(self, colour: Seat, cell: Cell) -> Marble:
        """Where the marble that now stands on this cell stood before the move."""
        starts = {(route.colour, route.end): route.start for route in self.move.routes}
        return Marble(colour, starts.get((colour, cell), cell))

    def mover(self, place: int = 0) -> Marble:
        return Marble(self.move.routes[place].colour, self.move.routes[place].start)

    def gain(self, route: Route) -> int:
        return self.to_gate(route.colour, route.start) - self.to_gate(route.colour, route.end)

    def to_gate(self, colour: Seat, cell: Cell) -> int:
        return (self.rules.gates[colour] - cell) % TRACK_LENGTH

    def worth(self, marble: Marble) -> float:
        return track_worth(marble.cell, self.rules.gates[marble.colour])

    def victims(self, board: Board, move: Move, *, ours: bool) -> list[Marble]:
        """As they stood on `board`: the second part of a split can kill the marble that made the first."""
        side, met = team_on_track(board, self.seat if ours else (self.seat + 1) % 4), 0
        for route in move.routes:
            met |= side & (route.passing | route.landing)
            side |= route.landing if self.is_ours(route.colour) == ours else 0
        if not met:  # As with most moves, and following one is slow.
            return []
        starts = {Marble(route.colour, route.end): Marble(route.colour, route.start) for route in move.routes}
        killed = (one for leg in trace(board, move) for one in leg.kills if self.is_ours(one.colour) == ours)
        return [one if board[one.colour] >> one.cell & 1 else starts[one] for one in killed]

    def entrant(self, move: Move) -> Cell | None:
        """Where the marble starts that this move takes into the colour's safe zone."""
        own = (route for route in move.routes if route.colour == self.colour)
        return next((route.start for route in own if route.end in SAFE_CELLS and route.start not in SAFE_CELLS), None)

    def is_short_cut(self, move: Move) -> bool:
        """A 4 that goes back over the gate, and so saves a lap."""
        if move.kind is not Kind.BACK:
            return False
        route = move.routes[0]
        return self.to_gate(route.colour, route.end) < self.to_gate(route.colour, route.start)

    def behind(self, cell: Cell, *, ours: bool) -> Marble | None:
        """The nearest marble of one side that must pass this cell on its way to its gate."""
        for steps in range(1, NEAR + 1):
            place = (cell - steps) % TRACK_LENGTH
            for colour in self.rules.seats:
                is_there = self.board[colour] >> place & 1 and self.is_ours(colour) == ours
                if is_there and self.to_gate(colour, place) >= steps:
                    return Marble(colour, place)
        return None

    @cached_property
    def zone(self) -> tuple[int, int, int]:
        """Of the colour played: how many are safe, how many of those are packed, and the cells left empty past them."""
        return zone_of(self.board[self.colour])

    @cached_property
    def next_moves(self) -> dict[Card, list[Move]]:
        """What each kept card could do if nobody else moved."""
        return {card: card_moves(self.rules, self.board, self.seat, [card]) for card in self.kept}

    @cached_property
    def any_moves(self) -> list[Move]:
        """What the colour's marbles could do next, with one card of each face, and no split."""
        return card_moves(_unsplit(self.rules), self.board, self.seat, self.rules.one_of_each_face.values())

    @cached_property
    def runner(self) -> Cell | None:
        """A marble that the kept cards, one after another, could take into the safe zone if nobody else moved."""

        def gets_in(board: Board, cell: Cell, hand: Hand) -> bool:
            return any(
                route.end in SAFE_CELLS or gets_in(board_after(board, move), route.end, without(hand, move.card))
                for move in card_moves(_unsplit(self.rules), board, self.seat, hand)
                if move.kind in {Kind.FORWARD, Kind.BACK} and (route := move.routes[0]).start == cell
            )

        return next((at for at in cells(self.board[self.colour] & TRACK) if gets_in(self.board, at, self.kept)), None)

    @cached_property
    def threats(self) -> list[Threat]:
        """Kills that a rival could make with a card that is neither seen nor shown to be missing from its hand."""
        view, rules = self.view, self.rules
        found: dict[object, Threat] = {}
        unseen = Counter(rules.faces[card] for card in rules.deck if card not in view.hand and card not in view.fire)
        for rival in (seat for seat in rules.seats if not self.is_ours(seat) and view.hand_sizes[seat]):
            possible = {face: count for face, count in unseen.items() if face not in view.lacks[rival]}
            for move in card_moves(rules, self.board, rival, [rules.one_of_each_face[face] for face in possible]):
                for victim in self.victims(self.board, move, ours=True):
                    share = possible[rules.faces[move.card]] / sum(possible.values())
                    colour, chance = rules.colour_played(self.board, rival), 1 - (1 - share) ** view.hand_sizes[rival]
                    found.setdefault((victim, rival, move.card), Threat(victim, colour, move, chance))
        return list(found.values())

    @cached_property
    def walls(self) -> list[list[Cell]]:
        """Those with a marble of the colour played in them."""
        return [wall for wall in walls(self.rules, self.board) if any(self.board[self.colour] >> at & 1 for at in wall)]

    @property
    def holds_base(self) -> bool:
        return self.rules.base_protects and bool(self.board[self.colour] >> self.rules.bases[self.colour] & 1)


@lru_cache(maxsize=256)
def _unsplit(rules: RuleSet) -> RuleSet:
    return replace(rules, seven_splits=False, seven_splits_any=False)


def zone_of(marbles: int) -> tuple[int, int, int]:
    inside = [cell for cell in SAFE_CELLS if marbles >> cell & 1]
    packed = sum(cell == place for cell, place in zip(reversed(inside), reversed(SAFE_CELLS), strict=False))
    return len(inside), packed, (SAFE_CELLS[-1] + 1 - inside[0] - len(inside) if inside else 0)
