"""A position set up by hand, and shown on the real table with no match behind it."""

from typing import Any

from accounts.text import in_every_language
from games import engine, wire, wording
from games.engine.notation import read_board

_DEMONSTRATION = engine.Shuffler(bytes(32))  # No staged position reaches a deal.


def staged(board: str, *hands: str, fire: str = "", rules: engine.RuleSet = engine.CLASSIC) -> engine.State:
    """A game with seat 0 to play. Each hand is like "7H AS"."""
    held = tuple(tuple(hand.split()) for hand in hands)
    deal = engine.Deal(rules.players - 1, 0, 0)
    return engine.State(rules, _DEMONSTRATION, deal, (0, 0), read_board(board), held, tuple(fire.split()), 0)


def as_message(view: engine.SeatView) -> dict[str, Any]:
    seats = [
        {
            "player": None,
            "name": in_every_language(name.__str__),
            "bot": seat != view.seat,
            "held": False,
            "away": False,
        }
        if seat in view.rules.seats
        else None
        for seat, name in enumerate(wording.BOT_NAMES)
    ]
    return {"type": "view", **wire.game_fields(view), "status": "playing", "seats": seats, "clock": None, "rematch": []}
