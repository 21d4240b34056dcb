"""The home page, and what search engines are told."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from games.forms.new_game import NewGameForm
from games.selectors import tables
from training.views import next_steps

LIVE_TABLES = 6


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "form": NewGameForm.remembered(request),
        "mine": tables.with_seats(tables.in_progress(request.user)) if isinstance(request.user, User) else [],
        "live": tables.with_seats(tables.live_public()[:LIVE_TABLES]),
    }
    return render(request, "site/home.html", context | next_steps(request.user.pk))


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
