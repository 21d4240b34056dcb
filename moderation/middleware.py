"""Keeps a locked-out player to the pages that they still have a right to, and a warned one until they have read it."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from accounts import refusals
from accounts.models import Sanction, User
from accounts.selectors.sanctions import Sanctioned, in_force
from games.selectors import tables
from leaderboard.models import Contender

COOKIE = "lockout"
ALWAYS_OPEN = {
    *("standing", "conduct", "privacy", "download_data", "delete_account"),
    *("set_language", "set_theme", "set_sound", "manifest", "service_worker", "offline", "robots"),
}
OPEN_UNTIL_READ = {
    *("acknowledge", "report", "toast", "dismiss", "friend_block", "friend_unblock"),
    *("leave", "ranked_leave", "ranked_decline"),
}


class SanctionMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        if not (isinstance(request.user, User) and request.resolver_match):
            return None
        found = list(in_force(request.user.pk, Sanction.LOCKOUTS + Sanction.DEMANDS))
        lockout = next((sanction for sanction in found if sanction.kind in Sanction.LOCKOUTS), None)
        request.lockout = lockout  # type: ignore[attr-defined]
        name = request.resolver_match.view_name
        if not found or name in ALWAYS_OPEN or view.__module__.startswith(("allauth.", "accounts.auth.")):
            return None
        by_htmx, by_script = refusals.is_by_htmx(request), refusals.is_by_script(request)
        is_fragment = (by_htmx or by_script) and request.method == "GET"
        if not lockout and (is_fragment or name in OPEN_UNTIL_READ or _is_playing(request, request.user)):
            return None
        refusal = Sanctioned(lockout or found[0])
        if by_htmx:
            return refusals.as_text(refusal)
        if by_script:
            return refusals.as_json(refusal)
        comes_back = request.method == "GET" and not lockout
        return redirect(reverse("standing", query={"next": request.get_full_path()} if comes_back else None))

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """Signing out and coming back as a guest would otherwise undo a ban."""
        if lockout := getattr(request, "lockout", None):
            response.set_signed_cookie(
                COOKIE,
                str(lockout.pk),
                max_age=settings.SESSION_COOKIE_AGE,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response


def _is_playing(request: HttpRequest, user: User) -> bool:
    """A warning waits for a game in hand: the player's own live table, and any page from the queue to a match's end."""
    assert request.resolver_match
    match = tables.find(request.resolver_match.kwargs.get("code", ""))
    if match and not match.ended_at and match.player_for(user.pk):
        return True
    return request.method in {"GET", "HEAD"} and Contender.objects.filter(user=user).exists()


def is_marked(request: HttpRequest) -> bool:
    """Whether this browser has been used under a suspension or ban that is still in force."""
    number = request.get_signed_cookie(COOKIE, default=None)
    return bool(number) and Sanction.objects.in_force().filter(pk=int(number or 0)).exists()
