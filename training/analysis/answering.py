"""What the coach says of a position, and how often it may be asked."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.template.loader import render_to_string
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.rate_limits import Quota
from accounts.refusals import TooFast
from games import coach_wording, engine, thinking, wire, wording
from games.engine import SeatView
from games.engine.board import at_home, cells
from games.engine.facts import describe
from games.engine.notation import SWITCHES, write_board, write_card
from games.house_rules import HOUSE_RULES, house_differences
from games.layout import layout
from games.learning.staging import as_message
from games.refusals import NoSuchMove, SiteFull
from games.services import capacity, pictures
from training.analysis import in_play, positions

BY_ONE = Quota("analyses", 120, timedelta(minutes=1))
BY_AN_ADDRESS = Quota("analyses-by-address", 360, timedelta(minutes=1))
REASONS_AT_ONCE = 12  # A reason can take 10 ms, and a hand can have 200 choices.
PICTURES_KEPT = 2  # Digits of a digest: anybody can make up positions, so they share 256 places.


class Busy(SiteFull):
    message = gettext_lazy("The coach is giving way to a busy site. Try again in a moment.")


def check(view: SeatView, user_id: int | None, address: str) -> None:
    if not (BY_ONE.spend(user_id or address) and BY_AN_ADDRESS.spend(address)):
        raise TooFast
    in_play.check(view, user_id)
    if capacity.is_behind():
        raise Busy


def chances(view: SeatView) -> list[dict[str, Any]]:
    return [
        {
            "rank": write_card(view.rules, (move := view.moves[option["id"]]).card),
            "board": write_board(engine.board_after(view.board, move)),
            "chance": round(option["chance"], 3),
        }
        for option in thinking.analyse(view)
    ]


def explained(view: SeatView, start: int = 0) -> dict[str, Any]:
    """All that the page shows of an answer. Only a few choices from `start` on have their `reason`."""
    assert view.seat is not None
    choices, remarked = [], range(start, start + REASONS_AT_ONCE)
    for place, option in enumerate(thinking.analyse(view, remarked)):
        move, remark = view.moves[option["id"]], option["remark"]
        facts, after = describe(view.board, move, paths=True), positions.following(view, move)
        words = coach_wording.sentence if option["grade"] == "best" else coach_wording.beside_an_error
        choices.append(
            facts
            | wire.board_fields(view.rules, engine.board_after(view.board, move))
            | {
                "chance": round(100 * option["chance"], 1),
                "grade": option["grade"],
                "close": option["close"],
                "marbles": coach_wording.marbles_moved(view.rules, view.board, view.seat, facts),
                "next": after and _step(after),
            }
        )
        if place in remarked:
            choices[-1]["reason"] = words(remark["kind"], remark["facts"]) if remark else ""
    shown = wire.board_fields(view.rules, view.board)
    return shown | {"choices": choices, "dead": view.dead_cards(), "caution": _caution(view.rules)}


def play_out(view: SeatView, seed: str, moves: Sequence[int]) -> dict[str, Any]:
    """Make these moves, and then the hard bots' until it is the seat's turn. The seed gives away no card."""
    state = positions.dealt_out(view, salted_hmac("analysis", seed, algorithm="sha256").digest())
    made: list[int] = []
    views = [_seen(state, view.seat, [], 0)]
    while state.winner is None and (len(made) < len(moves) or state.turn != view.seat):
        is_new = len(made) >= len(moves)
        made.append(thinking.choose("hard", engine.seat_view(state, state.turn)) if is_new else moves[len(made)])
        try:
            state, events = engine.play(state, state.turn, made[-1])
        except engine.IllegalMove as error:
            raise NoSuchMove from error
        if len(made) >= len(moves) or state.winner is not None:
            views = [*(views if is_new else []), _seen(state, view.seat, events, len(made))]
    return {"moves": made, "views": views}


def picture(view: SeatView, address: str) -> bytes:
    """The question, and nothing of its answer."""
    assert view.seat is not None
    rules, plan = view.rules, layout(view.rules.gate_gap, view.rules.players)
    # It is turned to have the seat at the bottom, and then each side is given its own colour back.
    board, colours = positions.turned(rules, view.board, view.seat), rules.seats[view.seat :] + rules.seats[: view.seat]
    marbles = [(colours[side], plan.point(side, cell)) for side in rules.seats for cell in cells(board[side])]
    marbles += [(colours[side], spot) for side in rules.seats for spot in plan.sides[side].home[: at_home(board, side)]]
    context = {
        "layout": plan,
        "sides": zip(colours, plan.sides, strict=False),
        "marbles": marbles,
        "seat": view.seat,
        "colour": wording.COLOUR_NAMES[view.seat],
        "game": wording.GAME_NAMES[rules.game],
        "has_house_rules": bool(house_differences(rules)),
        "cards": [
            (106 * place, engine.rank_of(card).replace("X", _("Joker")), card[-1])
            for place, card in enumerate(view.hand)
        ],
    }
    names = [positions.write(view)["position"]]
    subject = f"?{pictures.digest_of(names)[:PICTURES_KEPT]}"
    return pictures.png_of(subject, names, lambda: render_to_string("training/position.svg", context), address=address)


def _seen(state: engine.State, seat: int | None, events: Sequence[engine.Event], made: int) -> dict[str, Any]:
    return as_message(engine.seat_view(state, seat, events)) | {"version": made + 1, "practice": True}


def _step(view: SeatView) -> dict[str, Any]:
    extras = {name: text for name, text in positions.write(view).items() if name in positions.EXTRAS}
    return {"seat": view.seat, "played": view.fire, "extras": extras}


def _caution(rules: engine.RuleSet) -> str:
    """One training game in six had house rules. None had pushes with folding, or a switch that no host is offered."""
    base = engine.RULE_SETS[rules.name]
    unoffered = (name for name in SWITCHES if name not in {*HOUSE_RULES, "duel", "quick_start"})
    if (rules.five_pushes and rules.folding) or any(getattr(rules, name) != getattr(base, name) for name in unoffered):
        return _("The coach never practised under these rules. The moves are right, but the chances may be far off.")
    if house_differences(rules):
        return _("The coach has had little practice with house rules, so these chances are rougher.")
    return ""
