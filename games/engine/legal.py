"""The one move generator. A move's id is its place in the list, so the order depends on the position alone."""

from collections.abc import Callable, Iterable
from functools import partial

from games.engine.board import HOME, MARBLES, SAFE_CELLS, SAFE_ZONE, SEATS, TRACK, Board, Seat, at_home, cells, team_of
from games.engine.cards import Card, Face, Hand
from games.engine.moves import BURN, Kind, Move
from games.engine.obstacles import guarded, is_barred, obstacles, protected, spared, sweep_obstacles
from games.engine.routes import Route, Ways, ahead, behind, forward_by, jump
from games.engine.rules import RuleSet
from games.engine.splits import over_any, over_two

_move = partial(tuple.__new__, Move)  # In half the time of `Move(...)`.


def hand_moves(
    rules: RuleSet, board: Board, seat: Seat, hand: Hand, *, can_strike: bool = True, struck: bool = False
) -> list[Move]:
    """Every choice for a hand. There is no pass, so burns are offered only when nothing else is."""
    moves = [] if struck else card_moves(rules, board, seat, hand, can_strike=can_strike)
    return moves or [_move((card, BURN, ())) for card in hand]


def card_moves(
    rules: RuleSet, board: Board, seat: Seat, cards: Iterable[Card], *, can_strike: bool = False
) -> list[Move]:
    """Everything that these cards can do, short of burning."""
    position = _Position(rules, board, rules.colour_played(board, seat), can_strike)
    powers, usable = rules.card_powers, position.usable
    moves = []
    for card in cards:
        for kind, steps in powers[card]:
            if kind in usable:
                for routes in usable[kind](position, steps):
                    moves.append(_move((card, kind, routes)))
    return moves


def playable_faces(rules: RuleSet, board: Board, seat: Seat, *, can_strike: bool) -> frozenset[Face]:
    """A seat that burns for want of a move shows everyone that it holds none of these."""
    position = _Position(rules, board, rules.colour_played(board, seat), can_strike)
    usable, (by_steps, by_power) = position.usable, rules.faces_by_power
    found: set[Face] = set()
    for lane in position.lanes:  # One walk tries every number of steps.
        for route, faces in zip(lane, by_steps, strict=False):
            if route.passing & position.no_passing:
                break
            if not (route.landing & position.no_landing or (position.bars_routes and is_barred(rules, board, route))):
                found |= faces
    for kind, steps, faces in by_power:
        if kind in usable and not faces <= found:
            for _way in usable[kind](position, steps):
                found |= faces
                break
    return frozenset(found)


class _Position:
    """A board as one colour finds it. Each method lists the ways to use one power."""

    __slots__ = ("bars_routes", "board", "can_strike", "colour", "lanes", "no_landing", "no_passing", "rules", "usable")

    def __init__(self, rules: RuleSet, board: Board, colour: Seat, can_strike: bool) -> None:
        self.rules = rules
        self.board = board
        self.colour = colour
        self.can_strike = can_strike
        self.bars_routes = rules.gate_blocks or rules.pass_one
        self.lanes: list[tuple[Route, ...]] = []  # The routes ahead of each marble.
        if board[colour] in _PACKED:
            self.usable = _WAYS_WITH_NO_MARBLE
            return
        self.usable, gate = _WAYS, rules.gates[colour]
        for start in cells(board[colour]):
            if start != SAFE_CELLS[-1]:
                self.lanes.append(ahead(colour, start, gate))
        self.no_passing, self.no_landing = obstacles(rules, board, colour)

    def field(self, _steps: int) -> Ways:
        rules, board, colour = self.rules, self.board, self.colour
        if not at_home(board, colour) or rules.base_masks[colour] & (board[colour] | spared(rules, board, colour)):
            return []
        return [(jump(colour, HOME, rules.bases[colour]),)]

    def forward(self, steps: int) -> Ways:
        ways = []
        for lane in self.lanes:
            if steps <= len(lane):
                route = lane[steps - 1]
                if not (route.passing & self.no_passing or route.landing & self.no_landing):
                    ways.append((route,))
        return self._unbarred(ways) if self.bars_routes else ways

    def back(self, steps: int) -> Ways:
        ways = []
        for start in cells(self.board[self.colour] & TRACK):
            route = behind(self.colour, start, steps, self.rules.back_stops_at_base, self.rules.bases)
            if route and not (route.passing & self.no_passing or route.landing & self.no_landing):
                ways.append((route,))
        return self._unbarred(ways) if self.bars_routes else ways

    def swap(self, _steps: int) -> Ways:
        board, colour = self.board, self.colour
        free = TRACK & ~protected(self.rules, board)
        for mine in cells(board[colour] & free):
            for other in SEATS:
                for theirs in cells(board[other] & free) if other != colour else ():
                    yield jump(colour, mine, theirs), jump(other, theirs, mine)

    def split(self, steps: int) -> Ways:
        ways = over_any if self.rules.seven_splits_any else over_two
        return ways(self.rules, self.board, self.colour, steps)

    def sweep(self, steps: int) -> Ways:
        blocked = sweep_obstacles(self.rules, self.board, self.colour)
        routes = [lane[steps - 1] for lane in self.lanes if steps <= len(lane)]
        return [(route,) for route in routes if not (route.passing | route.landing) & blocked]

    def push(self, steps: int) -> Ways:
        """A pushed marble moves as its own colour, but an opponent's does not turn in at its gate."""
        ways = []
        rules, board = self.rules, self.board
        free, taken = TRACK & ~guarded(rules, board), board[0] | board[1] | board[2] | board[3]
        for other in SEATS:
            gate = rules.gates[other] if team_of(other) == team_of(self.colour) else None
            for start in cells(board[other] & free) if other != self.colour else ():
                if not (route := forward_by(other, start, gate, steps)):
                    continue
                if (route.passing | route.landing) & taken:  # Most routes meet nothing.
                    no_passing, no_landing = obstacles(rules, board, other)
                    if route.passing & no_passing or route.landing & (no_landing | spared(rules, board, self.colour)):
                        continue
                ways.append((route,))
        return self._unbarred(ways) if self.bars_routes else ways

    def strike(self, _steps: int) -> Ways:
        return [()] if self.can_strike else []

    def _unbarred(self, ways: Ways) -> Ways:
        return [way for way in ways if not is_barred(self.rules, self.board, way[0])]


_WAYS: dict[Kind, Callable[[_Position, int], Ways]] = {
    Kind.FIELD: _Position.field,
    Kind.FORWARD: _Position.forward,
    Kind.BACK: _Position.back,
    Kind.SWAP: _Position.swap,
    Kind.SPLIT: _Position.split,
    Kind.SWEEP: _Position.sweep,
    Kind.PUSH: _Position.push,
    Kind.STRIKE: _Position.strike,
}
_WAYS_WITH_NO_MARBLE = {kind: _WAYS[kind] for kind in (Kind.FIELD, Kind.PUSH, Kind.STRIKE)}
_PACKED = {SAFE_ZONE << empty & SAFE_ZONE for empty in range(MARBLES + 1)}  # Marbles of which none can move.
