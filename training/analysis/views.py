import secrets
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.addresses import address_hash
from accounts.refusals import BadMessage, NotAllowed, is_by_script
from games import engine, wire, wording
from games.engine.notation import NotationError, write_rules
from games.house_rules import HOUSE_RULES, house_differences
from games.models import Match
from games.refusals import NoSuchMove
from games.views.finding import at_table
from games.views.finished import as_picture, number_in
from games.views.table import board_context
from training.analysis import answering, positions

MOST_MOVES = 2000


@require_safe
@never_cache
def board(request: HttpRequest) -> HttpResponse:
    """The page asks for the answer only when its reader does."""
    draft = positions.salvage(request.GET)
    rules = draft.rules
    setup = wire.board_fields(rules, draft.board) | {
        "rules": write_rules(rules),
        "seat": draft.seat,
        "hand": draft.hand,
        "played": draft.played,
        "extras": {name: request.GET[name] for name in positions.EXTRAS if request.GET.get(name)},
        "faces": [[card for card in rules.deck if rules.faces[card] == face] for face in rules.face_powers],
        "largest": max(rules.deals),
    }
    context: dict[str, Any] = board_context(rules, bottom=draft.seat) | {
        "setup": setup,
        "problems": draft.problems,
        "rule_sets": wording.RULE_SET_NAMES,
        "seats": list(zip(rules.seats, wording.COLOUR_NAMES, strict=False)),
        "switches": [
            (name, rule, getattr(rules, name), [key for key, base in engine.RULE_SETS.items() if getattr(base, name)])
            for name, rule in HOUSE_RULES.items()
        ],
        "differences": house_differences(rules),
    }
    try:
        view = positions.read(request.GET)
    except NotationError:
        pass
    else:
        context["picture"] = reverse(
            "analysis_picture", query={"position": positions.write(view)["position"], "lang": get_language()}
        )
        context["address"] = positions.address(view, lang=str(get_language()))
    return render(request, "training/analysis.html", context)


@require_safe
@never_cache
def moves(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"moves": answering.chances(_allowed(request))})


@require_safe
@never_cache
def answer(request: HttpRequest) -> HttpResponse:
    return JsonResponse(answering.explained(_allowed(request), number_in(request, "from") or 0))


@require_safe
@never_cache
def play(request: HttpRequest) -> HttpResponse:
    """The whole game is in the address: the position, a seed for the cards, and the moves so far. Nothing is stored."""
    view, seed = _allowed(request), request.GET.get("seed")
    if not seed:
        return redirect(positions.address(view, "analysis_play", seed=secrets.token_hex(4)))
    made = [move for move in request.GET.get("moves", "").split("-") if move]
    if len(made) > MOST_MOVES or not all(move.isdecimal() and len(move) < 5 for move in made):
        raise NoSuchMove
    game = answering.play_out(view, seed, [*map(int, made)])
    if is_by_script(request):
        return JsonResponse(game)
    context = board_context(view.rules, bottom=view.seat or 0)
    context |= {"game": game, "back": positions.address(view), "again": positions.address(view, "analysis_play")}
    return render(request, "training/play_out.html", context)


@require_safe
def picture(request: HttpRequest) -> HttpResponse:
    return as_picture(answering.picture(_read(request), address_hash(request)))


@require_safe
@never_cache
@at_table
def moment(request: HttpRequest, match: Match) -> HttpResponse:
    """The choice that was made from version `?at=` of a match, or its last, as the mover saw it."""
    from games.bots.coach.turns import turns_of  # It loads NumPy, which most web processes never need.

    if not (match.ended_at and match.started_at):
        raise NotAllowed(_("A match can be replayed once it has ended."))
    at, turns = number_in(request, "at") or 1, list(turns_of(match.record.facts))
    if not turns:
        return redirect("analysis")
    turn = next((turn for turn in turns if turn.before.version >= at), turns[-1])
    return redirect(positions.address(turn.view(match.rules)))


def _read(request: HttpRequest) -> engine.SeatView:
    try:
        return positions.read(request.GET)
    except NotationError as error:
        raise BadMessage(str(error)) from error


def _allowed(request: HttpRequest) -> engine.SeatView:
    view = _read(request)
    answering.check(view, request.user.pk, address_hash(request))
    return view
