"""What stands in a marble's way."""

from games.engine.board import (
    SAFE_ZONE,
    TRACK,
    TRACK_LENGTH,
    Board,
    Cell,
    Mask,
    Seat,
    cells,
    front_marbles,
    with_rears,
)
from games.engine.routes import Route
from games.engine.rules import RuleSet


def obstacles(rules: RuleSet, board: Board, colour: Seat) -> tuple[Mask, Mask]:
    """The cells that a marble of `colour` may not pass, and those that it may not land on."""
    own = board[colour]
    no_passing = no_landing = own & SAFE_ZONE | guarded(rules, board)
    if rules.walls and (fronts := front_marbles(board)):
        no_passing |= with_rears(fronts)
        no_landing |= fronts
    if not rules.pass_own:
        no_passing |= own
    if not rules.kill_own_team:
        no_landing |= team_on_track(board, colour)
    return no_passing, no_landing


def is_barred(rules: RuleSet, board: Board, route: Route) -> bool:
    """By the two house rules that look at a route as a whole. A sweep ignores both."""
    return (rules.gate_blocks and is_gate_blocked(rules, board, route)) or (rules.pass_one and passes_two(board, route))


def is_gate_blocked(rules: RuleSet, board: Board, route: Route) -> bool:
    return bool(route.landing & SAFE_ZONE and _passed(board, route) >> rules.gates[route.colour] & 1)


def passes_two(board: Board, route: Route) -> bool:
    return _passed(board, route).bit_count() > 1


def _passed(board: Board, route: Route) -> Mask:
    return route.passing & (board[0] | board[1] | board[2] | board[3]) & TRACK


def sweep_obstacles(rules: RuleSet, board: Board, colour: Seat) -> Mask:
    """The cells that a sweep may neither pass nor land on."""
    return board[colour] & SAFE_ZONE | guarded(rules, board) | spared(rules, board, colour)


def guarded(rules: RuleSet, board: Board) -> Mask:
    """Marbles that their own base protects."""
    if not rules.base_protects:
        return 0
    bases = rules.base_masks
    return board[0] & bases[0] | board[1] & bases[1] | board[2] & bases[2] | board[3] & bases[3]


def protected(rules: RuleSet, board: Board) -> Mask:
    """Track marbles that can be neither landed on nor swapped."""
    return guarded(rules, board) | (front_marbles(board) if rules.walls else 0)


def spared(rules: RuleSet, board: Board, colour: Seat) -> Mask:
    """Marbles that `colour` may not kill because they are its own team's."""
    return 0 if rules.kill_own_team else team_on_track(board, colour)


def team_on_track(board: Board, colour: Seat) -> Mask:
    return (board[colour] | board[colour - 2]) & TRACK


def walls(rules: RuleSet, board: Board) -> list[list[Cell]]:
    """The cells of each wall, from its rear to its front."""
    fronts = front_marbles(board) if rules.walls else 0
    found = []
    for rear in cells(with_rears(fronts) & ~fronts):
        wall = [rear]
        while fronts >> (following := (wall[-1] + 1) % TRACK_LENGTH) & 1:
            wall.append(following)
        found.append(wall)
    return found
