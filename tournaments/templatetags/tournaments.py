from typing import Any

from django import template
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from clubs.models import Club, Membership, Place
from clubs.templatetags.clubs import local
from games.models import Match
from tournaments.models import CHECK_IN, Entrant, Tournament
from tournaments.selectors import finding, showing

register = template.Library()
register.filter("names", showing.names)
register.filter("local", local)

TROPHIES_SHOWN = 12
FOLLOWED = 3  # Tournaments whose sockets one page opens.


@register.inclusion_tag("tournaments/dock.html", takes_context=True)
def tournament_dock(context: template.Context) -> dict[str, Any]:
    """On every page of somebody who is in a club's line, or whose tournament is running or may start at any moment."""
    user_id = context["request"].user.pk if "request" in context else None
    if not user_id or context.get("on_screen"):
        return {}
    soon = Q(status=Tournament.Status.RUNNING) | Q(starts_at=None) | Q(starts_at__lte=timezone.now() + 3 * CHECK_IN)
    entered = Tournament.objects.live().filter(soon, entrants__user=user_id, entrants__status=Entrant.Status.IN)
    codes = list(entered.order_by("-status", "pace", "-pk").values_list("code", flat=True)[:FOLLOWED])
    lines = Place.objects.filter(user=user_id, state__in=[Place.State.WAITING, Place.State.SEATED])
    nights = [] if context.get("follows_night") else lines.values_list("night__club__code", "night__code")[:FOLLOWED]
    pages = [reverse("tournament", args=[code]) for code in codes] + [reverse("club_night", args=two) for two in nights]
    return {"pages": " ".join(pages)}


@register.inclusion_tag("tournaments/tiles.html")
def next_open_tournament() -> dict[str, Any]:
    return {
        "tournaments": finding.for_a_list(Tournament.objects.live().filter(is_public=True)).order_by("starts_at")[:1]
    }


@register.inclusion_tag("tournaments/in_club.html")
def club_tournaments(club: Club, member: Membership) -> dict[str, Any]:
    return {"club": club, "member": member, "live": finding.for_a_list(club.tournaments.live()).order_by("-pk")}


@register.inclusion_tag("tournaments/club_trophies.html")
def club_trophies(club: Club) -> dict[str, Any]:
    return {"won": finding.for_a_list(club.tournaments.exclude(champion=None)).order_by("-ended_at")[:TROPHIES_SHOWN]}


@register.inclusion_tag("tournaments/trophies.html")
def trophies_of(user: User, viewer: User) -> dict[str, Any]:
    """A private tournament's name and link are only for those who had them already."""
    won = list(Tournament.objects.filter(champion__entrants__user=user).order_by("-ended_at")[:TROPHIES_SHOWN])
    known = set(finding.concerning(viewer.pk).filter(pk__in=[one.pk for one in won])) if won and viewer.pk else set()
    return {"trophies": [(one, one.is_public or one in known) for one in won]}


@register.simple_tag
def tournament_of(match: Match, viewer: User) -> Tournament | None:
    """Only for those who have its link: anybody may have been sent a table's."""
    if not match.policy.all_must_arrive or match.is_ranked or match.policy.has_room:
        return None
    known = Tournament.objects.filter(is_public=True) | finding.concerning(viewer.pk or 0)
    return (Tournament.objects.all() if match.player_for(viewer.pk) else known).filter(tables__match=match).first()
