from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.refusals import checked
from accounts.selectors.friends import friend_ids
from games import engine
from leaderboard import quarters, tiers
from leaderboard.forms import DUELS_KIND, LadderForm
from leaderboard.models import Rating, Season
from leaderboard.selectors.ladders import Ladder, Page, in_play


@require_safe
@never_cache
def leaderboard(request: HttpRequest) -> HttpResponse:
    asked = checked(LadderForm(request.GET)).cleaned_data
    viewer = request.user if isinstance(request.user, User) and not request.user.is_guest else None
    running = quarters.of(timezone.now())
    closed = list(Season.objects.order_by("-number").values_list("number", flat=True))
    if asked["season"] not in {None, quarters.ALL_TIME, running, *closed}:
        raise Http404
    played = in_play({quarters.ALL_TIME, running, asked["season"] or running})
    whole = _chosen(asked, played, running)
    narrowed = {"everyone": whole}
    if viewer:
        narrowed["friends"] = replace(whole, among={viewer.pk, *friend_ids(viewer.pk)})
    if viewer and viewer.country:
        narrowed["country"] = replace(whole, country=viewer.country)
    among = asked["among"] or "everyone"
    view = QueryDict(mutable=True)
    view.update({"rules": whole.rule_set, "kind": whole.kind, "season": str(whole.season), "among": among})
    context = {
        "ladder": narrowed.get(among, whole),
        "view": view,
        "rules": engine.GAMES[whole.rule_set],
        "viewer": viewer,
        "among": among,
        "lists": [other for other in played if other.season == whole.season],
        "seasons": [season for season in (running, quarters.ALL_TIME) if replace(whole, season=season) in played],
        "groups": [
            name for name, group in narrowed.items() if name in {"everyone", among} or _has_others(group, viewer)
        ],
        "running": running,
        "last_day": (quarters.end(running) - timedelta(days=1)).date(),
        "closed": closed,
        "tiers": tiers.TIERS[::-1],
        "page": Page([]),
    }
    if ladder := narrowed.get(among):
        context |= _rows(ladder, viewer, asked, is_final=ladder.season in closed)
    return render(request, "leaderboard/ladder.html", context)


def _chosen(asked: dict[str, Any], played: list[Ladder], running: int) -> Ladder:
    """Whatever the address leaves open is settled by where most has been played."""
    game, kind, season = asked["rules"], asked["kind"], asked["season"]
    if kind == DUELS_KIND or (game and engine.GAMES[game].duel):
        game, kind = engine.DUELS[engine.GAMES[game or "classic"].name].game, Rating.Kind.PLAYER
    for ladder in played:
        if game in {"", ladder.rule_set} and kind in {"", ladder.kind} and season in {None, ladder.season}:
            return ladder
    return Ladder(game or "classic", kind or Rating.Kind.PLAYER, running if season is None else season)


def _has_others(ladder: Ladder, viewer: User | None) -> bool:
    return ladder.everybody().exclude(rating__user=viewer).exists()


def _rows(ladder: Ladder, viewer: User | None, asked: dict[str, Any], *, is_final: bool) -> dict[str, Any]:
    own = ladder.own(viewer.pk) if viewer else None
    listed = own if own and ladder.lists(own) else None
    if listed and asked["me"]:
        page = ladder.around(listed)
    elif asked["unplaced"]:
        page = Page([])
    else:
        page = ladder.page(after=asked["after"], before=asked["before"])
    unplaced, more = ([], None) if page.lower or is_final else ladder.unplaced(after=asked["unplaced"])
    place = next((row.place for row in page.rows if row.standing == listed), None)
    return {
        "page": page,
        "unplaced": unplaced,
        "more_unplaced": more,
        "own": own,
        "own_place": place or (listed and ladder.place_of(listed)),
        "own_is_shown": place is not None,
    }
