"""The reader's choice of language, of light or dark pages, and of sound."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.addresses import is_our_page
from accounts.refusals import BadMessage

THEMES = {"light", "dark", "auto"}


@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    return _choose(request, "language", settings.LANGUAGE_COOKIE_NAME, set(dict(settings.LANGUAGES)))


@require_POST
def choose_theme(request: HttpRequest) -> HttpResponse:
    return _choose(request, "theme", "theme", THEMES)


@require_POST
def choose_sound(request: HttpRequest) -> HttpResponse:
    return _choose(request, "sound", "sound", {"on", "off"})


def _choose(request: HttpRequest, field: str, cookie: str, choices: set[str]) -> HttpResponse:
    choice, back = request.POST.get(field, ""), request.POST.get("next", "")
    if choice not in choices:
        raise BadMessage
    response = redirect(back if is_our_page(back) else "home")
    response.set_cookie(cookie, choice, max_age=settings.LANGUAGE_COOKIE_AGE, samesite="Lax")
    return response
