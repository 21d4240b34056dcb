from typing import Any

from django import template

from games.models import Match
from jackaroo_site.lobby import views

register = template.Library()


@register.inclusion_tag("site/lobby/lobby.html", takes_context=True)
def lobby(context: template.Context) -> dict[str, Any]:
    return _shown(context, only_offers=False)


@register.inclusion_tag("site/lobby/lobby.html", takes_context=True)
def lobby_offers(context: template.Context) -> dict[str, Any]:
    """On any page at which somebody may be waiting for people, but for the one that has the whole lobby."""
    request, match = context.get("request"), context.get("match")
    if not request or context.get("has_lobby") or context.get("on_screen"):
        return {}
    is_seated = isinstance(match, Match) and bool(context.get("player")) and not match.ended_at
    is_waiting = is_seated and _wants_people(match)
    return (
        _shown(context, only_offers=True)
        if is_waiting or context.get("holds_place") or request.COOKIES.get("queuing")
        else {}
    )


def _wants_people(match: Any) -> bool:
    return bool(match.is_waiting or (match.kind == Match.Kind.PUBLIC and len(match.humans) == 1))


def _shown(context: template.Context, *, only_offers: bool) -> dict[str, Any]:
    lines = views.lines_for(context["request"].user, only_offers=only_offers)
    return {
        "is_on": True,
        "only_offers": only_offers,
        "page": context["request"].path,
        "html": views.as_html(lines),
        "csrf_token": context.get("csrf_token"),
    }
