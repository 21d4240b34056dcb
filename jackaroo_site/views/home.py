"""The home page, and what search engines are told."""

from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Audience, User
from accounts.selectors.blocks import estranged_ids
from accounts.selectors.friends import friend_ids
from games.forms.new_game import NewGameForm
from games.models import Player
from games.selectors import tables
from training.views import next_steps

LIVE_TABLES = 6


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "form": NewGameForm.remembered(request),
        "mine": tables.with_seats(tables.in_progress(request.user)) if isinstance(request.user, User) else [],
        "has_lobby": True,
    }
    return render(request, "site/home.html", context | _live_tables(request.user.pk) | next_steps(request.user.pk))


def _live_tables(viewer_id: int | None) -> dict[str, Any]:
    """None at which somebody hides from all or has a block with the viewer, and no name that is kept from them."""
    hiding = Q(user__reach__seen_by=Audience.NOBODY) | Q(user__in=estranged_ids(viewer_id) if viewer_id else [])
    open_to_view = tables.live_public().exclude(Exists(Player.objects.filter(hiding, match=OuterRef("pk"))))
    live = tables.with_seats(open_to_view[:LIVE_TABLES])
    seated = [player.user_id for match in live for player in match.humans if player.user_id]
    shy = User.objects.registered().filter(pk__in=seated).exclude(reach__seen_by=Audience.EVERYONE)
    known = {viewer_id, *friend_ids(viewer_id)} if viewer_id and live else set()
    return {"live": live, "unnamed": set(shy.values_list("pk", flat=True)) - known}


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    """Tables are not barred here, since link previews obey this file too. Their pages say `noindex` instead."""
    lines = ["User-agent: *", "Allow: /", f"Sitemap: {request.build_absolute_uri(reverse('sitemap'))}", ""]
    return HttpResponse("\n".join(lines), content_type="text/plain")


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    pages = [
        request.build_absolute_uri(f"{reverse(name)}?lang={language}")
        for name in ("home", "rules", "tutorial", "leaderboard", "train", "puzzles")
        for language, _name in settings.LANGUAGES
    ]
    return render(request, "site/sitemap.xml", {"pages": pages}, content_type="application/xml")
