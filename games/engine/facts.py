"""Events as plain JSON values: what a record keeps for good. See docs/records.md."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from games.engine.board import Board
from games.engine.events import Dealt, Event, Folded, Played, RoundWon
from games.engine.moves import Leg, Move, trace
from games.engine.notation import write_board, write_cell

Fact: TypeAlias = dict[str, Any]


def facts_of(events: Iterable[Event]) -> list[Fact]:
    return [fact_of(event) for event in events]


def fact_of(event: Event, *, paths: bool = False) -> Fact:
    match event:
        case Played(seat, move, before):
            return {"type": "move", "seat": seat, **describe(before, move, paths=paths)}
        case Dealt(dealer, shuffled, hands, size, board):
            return {
                "type": "deal",
                "dealer": dealer,
                "shuffled": shuffled,
                "size": size,
                "hands": [list(hand) for hand in hands],
                "board": write_board(board),
            }
        case Folded(seat, cards):
            return {"type": "fold", "seat": seat, "cards": list(cards)}
        case RoundWon(team, score):
            return {"type": "round", "team": team, "score": list(score)}


def describe(board: Board, move: Move, *, paths: bool = False) -> Fact:
    return {"card": move.card, "kind": move.kind.value, "legs": [_leg(leg, paths) for leg in trace(board, move)]}


def _leg(leg: Leg, paths: bool) -> Fact:
    route = leg.route
    fact: Fact = {
        "colour": route.colour,
        "from": write_cell(route.start),
        "to": write_cell(route.end),
        "kills": [{"colour": colour, "cell": write_cell(cell)} for colour, cell in leg.kills],
    }
    if paths:
        fact["path"] = [write_cell(cell) for cell in route.path]
    return fact
