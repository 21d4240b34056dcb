"""A still picture of a position, and of a move from it."""

from typing import NamedTuple

from games.engine import HOME, Board, Kind, Leg, Move, RuleSet, board_after, card_moves, trace
from games.engine.board import at_home, cells
from games.engine.notation import read_board, read_position
from games.engine.obstacles import protected, walls
from games.layout import PITCH, Layout, Point, layout

WHOLE_BOARD = "-480 -480 960 960"
_MARGIN = 2 * PITCH


class Trail(NamedTuple):
    colour: int
    points: list[Point]
    steps: list[Point]  # The cells to number.
    kills: list[Point]


class Diagram(NamedTuple):
    layout: Layout
    marbles: list[tuple[int, Point]]
    walls: list[list[Point]]
    shields: list[Point]
    trails: list[Trail]
    view_box: str


def diagram(position: str, result: str = "", *, close_up: bool = False) -> Diagram:
    """Draw `RULESET BOARD SEAT RANK`, with the move that gives the board `result`. An illegal move is an error."""
    rules, board, seat, hand = read_position(position)
    move = None
    if result:
        [move, *_] = [
            move for move in card_moves(rules, board, seat, hand) if board_after(board, move) == read_board(result)
        ]
    return drawn(rules, board, move, close_up=close_up)


def drawn(rules: RuleSet, board: Board, move: Move | None = None, *, close_up: bool = False) -> Diagram:
    plan = layout(rules.gate_gap, rules.players)
    trails = [_trail(plan, leg, move.kind) for leg in trace(board, move)] if move else []
    out = [(colour, plan.point(colour, cell)) for colour in rules.seats for cell in cells(board[colour])]
    homes = [(colour, spot) for colour in rules.seats for spot in plan.sides[colour].home[: at_home(board, colour)]]
    action = [point for _, point in out] + [point for trail in trails for point in trail.points]
    return Diagram(plan, out + homes, *_marks(rules, plan, board), trails, _around(action) if close_up else WHOLE_BOARD)


def _marks(rules: RuleSet, plan: Layout, board: Board) -> tuple[list[list[Point]], list[Point]]:
    return (
        [[plan.track[cell] for cell in wall] for wall in walls(rules, board)],
        [plan.track[cell] for cell in cells(protected(rules, board))],
    )


def _trail(plan: Layout, leg: Leg, kind: Kind) -> Trail:
    route = leg.route
    start = plan.sides[route.colour].home[0] if route.start == HOME else plan.point(route.colour, route.start)
    path = [plan.point(route.colour, cell) for cell in route.path]
    counted = [] if kind in {Kind.FIELD, Kind.SWAP} else path
    return Trail(route.colour, [start, *path], counted, [plan.track[victim.cell] for victim in leg.kills])


def _around(points: list[Point]) -> str:
    """A 4:3 window on these points."""
    xs, ys = [point.x for point in points], [point.y for point in points]
    width = max(max(xs) - min(xs) + 2 * _MARGIN, (max(ys) - min(ys) + 2 * _MARGIN) * 4 // 3, 12 * PITCH)
    height = width * 3 // 4
    return f"{(min(xs) + max(xs) - width) // 2} {(min(ys) + max(ys) - height) // 2} {width} {height}"
