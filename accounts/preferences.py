"""Choices that a browser keeps in cookies, and that follow an account to every browser.

Views only read and set the cookies. For a signed-in player the account's copy stands in for the browser's.
"""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from accounts.models import User

COOKIES = (settings.LANGUAGE_COOKIE_NAME, "theme", "new_game", "sound")
LONGEST = 200


def adopt(request: HttpRequest, user: User) -> None:
    """On signing in, this browser's choices fill in those that the account has never made."""
    found = {name: request.COOKIES.get(name, "") for name in COOKIES}
    usable = {name: value for name, value in found.items() if 0 < len(value) <= LONGEST and _is_plain(value)}
    _keep(user, usable | user.preferences)


class PreferencesMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        request.sent_cookies = request.COOKIES  # type: ignore[attr-defined]
        if isinstance(request.user, User):
            request.COOKIES = request.COOKIES | request.user.preferences

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        user = request.user
        if not isinstance(user, User) or user.is_guest:
            return response
        chosen = {name: response.cookies[name].value for name in COOKIES if name in response.cookies}
        _keep(user, user.preferences | chosen)
        # Sockets and scripts read the browser's own cookies.
        for name, value in user.preferences.items():
            if name not in chosen and request.sent_cookies.get(name) != value:  # type: ignore[attr-defined]
                response.set_cookie(name, value, max_age=settings.LANGUAGE_COOKIE_AGE, samesite="Lax")
        return response


def _is_plain(value: str) -> bool:
    return value.isascii() and value.isprintable()


def _keep(user: User, preferences: dict[str, str]) -> None:
    if preferences != user.preferences:
        user.preferences = preferences
        User.objects.filter(pk=user.pk).update(preferences=preferences)
