from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.refusals import NotAllowed
from games import phrases, wording
from games.engine import RuleSet
from games.layout import layout
from games.models import Match
from games.personas import PERSONAS
from games.selectors import tables
from games.selectors.records import record_of
from games.services import pictures
from games.views.finding import at_table
from games.views.room import show_room


@require_safe
@never_cache
@at_table
def table(request: HttpRequest, match: Match) -> HttpResponse:
    user = request.user if isinstance(request.user, User) else None
    player = match.player_for(request.user.pk)
    if match.status == Match.Status.ABANDONED and not match.started_at:
        return render(request, "games/closed_table.html", {"match": match})
    if match.policy.has_room and (match.is_waiting or not (player or tables.is_open(match))):
        return show_room(request, match)
    rival = next((PERSONAS[other.character] for other in match.seats.values() if other.character), None)
    context = board_context(
        match.rules,
        bottom=player.seat if player else 0,
        player=request.user.pk,
        policy=asdict(match.policy),
        phrases={**phrases.PHRASES, **phrases.EMOJI},
        quips=rival and {"greeting": rival.greeting, "killing": rival.on_killing, "killed": rival.on_being_killed},
    )
    unfit = phrases.FOR_FOUR if match.rules.duel else ()
    context |= {
        "match": match,
        "player": player,
        "rival": rival,
        "is_last_rival": rival is [*PERSONAS.values()][-1],
        "picture": picture_url(match),
        "phrases": {key: words for key, words in phrases.PHRASES.items() if key not in unfit},
        "emoji": phrases.EMOJI,
        "reactions": phrases.REACTIONS if player else {},
        "has_voice": bool(player) and match.policy.voice,
        "can_chat": user is not None,
        "can_type": user is not None and not user.is_guest and not match.policy.phrases_only,
        "may_come_to_type": bool(player and user and user.is_guest and match.policy.has_host),
    }
    return render(request, "games/table.html", context)


@require_safe
@at_table
def record(request: HttpRequest, match: Match) -> HttpResponse:
    if match.ended_at and not match.started_at:
        raise NotAllowed(_("No card was dealt at this table, so it has no record."))
    if not match.ended_at:
        raise NotAllowed(_("The record of a match is sealed until the match ends."))
    return JsonResponse(record_of(match), json_dumps_params={"ensure_ascii": False})


def picture_url(match: Match) -> str:
    """It changes with the names, so that no app shows a picture that it kept from before."""
    if match.winner is None:
        return ""
    query = {"lang": get_language(), "v": pictures.digest_of(player.name for player in match.seats.values())}
    return reverse("picture", args=[match.code], query=query)


def board_context(rules: RuleSet, *, bottom: int = 0, **config: Any) -> dict[str, Any]:
    """What any page with a playable board needs. `config` goes to its scripts."""
    plan = layout(rules.gate_gap, rules.players)
    config |= {
        "bottom": bottom,
        "track": plan.track,
        "sides": [{"safe": side.safe, "home": side.home} for side in plan.sides],
        "gates": rules.gates,
        "twoFields": rules.two_fields,
        "backStopsAtBase": rules.back_stops_at_base,
        "shortPowers": wording.short_powers(rules),
        "longPowers": wording.long_powers(rules),
    }
    return {"rules": rules, "layout": plan, "bottom": bottom, "config": config}
