from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.refusals import NotAllowed
from accounts.text import plain
from games import engine
from games.models import Match
from games.replaying import casualties
from games.selectors.records import replay_of
from games.views.finding import at_table
from games.views.table import board_context


@require_safe
@never_cache
@at_table
def replay(request: HttpRequest, match: Match) -> HttpResponse:
    """The code is the key, as it is to the table. `?at=` is a version of the match, and `?seat=` shows one hand."""
    if not match.ended_at:
        raise NotAllowed(_("A match can be replayed once it has ended."))
    if not match.started_at:
        raise NotAllowed(_("This match never started, so there is nothing to replay."))
    player = match.player_for(request.user.pk)
    at, seat = _number(request, "at"), _number(request, "seat")
    seat = seat if seat in engine.SEATS else None
    usual_bottom = player.seat if player else 0
    context = board_context(match.rules, bottom=usual_bottom if seat is None else seat)
    context |= {
        "match": match,
        "seat": seat,
        "own_seat": player.seat if player else None,
        "casualties": list(zip(match.seats.values(), *casualties(match.record.facts), strict=True)),
        "replay": replay_of(match) | {"at": at or 1, "seat": seat, "bottom": usual_bottom},
    }
    return render(request, "games/replay.html", context)


def _number(request: HttpRequest, name: str) -> int | None:
    """A link that a chat app has mangled still opens the replay."""
    text = plain(request.GET.get(name, "")).rstrip(".,;:!?)،؛؟")
    return int(text[:9]) if text.isdecimal() else None
