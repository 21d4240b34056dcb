"""Sharing a Seven's steps. The marbles move in turn, each once, and each is judged on the board as it then stands."""

from itertools import permutations

from games.engine.board import SAFE_CELLS, TRACK, Board, Mask, Seat, cells
from games.engine.moves import travel
from games.engine.obstacles import guarded, is_barred, obstacles
from games.engine.routes import Route, Ways, ahead
from games.engine.rules import RuleSet


def over_two(rules: RuleSet, board: Board, colour: Seat, steps: int) -> Ways:
    """Every way over exactly two marbles, in each legal order."""
    gate = rules.gates[colour]
    lanes = [(start, routes) for start in cells(board[colour]) if (routes := ahead(colour, start, gate))]
    if len(lanes) < 2:
        return
    no_passing, no_landing = obstacles(rules, board, colour)
    taken = (board[0] | board[1] | board[2] | board[3]) & TRACK | board[colour]
    fixed = guarded(rules, board) & ~board[colour] | board[colour] & 1 << SAFE_CELLS[-1]
    may_be_barred = rules.gate_blocks or rules.pass_one
    for start, firsts in lanes:
        for used, first in enumerate(firsts[: steps - 1], 1):
            if first.passing & no_passing or (may_be_barred and is_barred(rules, board, first)):
                break
            if first.landing & no_landing:
                continue
            left = steps - used
            for other, routes in lanes:
                if left > len(routes) or other == start or other == first.end:
                    continue
                second = routes[left - 1]
                met = (second.passing | second.landing) & (taken ^ first.leaving | first.landing)
                # Most second parts meet no marble, or one that nothing can shift, and need no closer look.
                if not met or (not met & fixed and _may_follow(rules, board, first, second)):
                    yield first, second


def _may_follow(rules: RuleSet, board: Board, first: Route, second: Route) -> bool:
    between = travel(board, first, first.landing)
    no_passing, no_landing = obstacles(rules, between, second.colour)
    return not (second.passing & no_passing or second.landing & no_landing or is_barred(rules, between, second))


def over_any(rules: RuleSet, board: Board, colour: Seat, steps: int) -> Ways:
    """Every way over two marbles or more, each in one legal order.

    The same routes leave the same board in whatever order they are legal, so a Seven has at most 116 splits, not 912.
    """
    ways = []
    seen: set[frozenset[Route]] = set()

    def share(board: Board, waiting: Mask, left: int, done: tuple[Route, ...]) -> None:
        no_passing, no_landing = obstacles(rules, board, colour)
        for start in cells(waiting):
            for route in ahead(colour, start, rules.gates[colour])[: min(left, steps - 1)]:
                way = (*done, route)
                if route.passing & no_passing or route.landing & no_landing or (routes := frozenset(way)) in seen:
                    continue
                if is_barred(rules, board, route):
                    continue
                seen.add(routes)
                if len(route.path) == left:
                    ways.append(way)
                elif others := waiting & ~(route.leaving | route.landing):
                    share(travel(board, route, route.landing), others, left - len(route.path), way)

    share(board, board[colour], steps, ())
    return ways


def other_orders(rules: RuleSet, board: Board, routes: tuple[Route, ...]) -> list[tuple[int, ...]]:
    """The other legal orders of a split, as places in `routes`."""
    _given, *orders = permutations(range(len(routes)))
    return [order for order in orders if _is_legal(rules, board, [routes[place] for place in order])]


def _is_legal(rules: RuleSet, board: Board, routes: list[Route]) -> bool:
    landed = 0
    for route in routes:
        no_passing, no_landing = obstacles(rules, board, route.colour)
        if route.leaving & landed or route.passing & no_passing or route.landing & no_landing:
            return False
        if is_barred(rules, board, route):
            return False
        board = travel(board, route, route.landing)
        landed |= route.landing
    return True
