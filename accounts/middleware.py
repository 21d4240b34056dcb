"""Logins and their cookies, and what is noted of each visit."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from allauth.usersessions.models import UserSession
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import AnonymousUser
from django.contrib.messages.storage.cookie import CookieStorage
from django.contrib.messages.storage.fallback import FallbackStorage
from django.contrib.messages.storage.session import SessionStorage
from django.contrib.sessions import middleware as sessions
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from accounts.addresses import SIGNING_IN, next_page, with_next
from accounts.models import User
from accounts.services import push

# Our cookies have names of their own, but older logins are under Django's usual one. Another Django site on the same
# host may own that cookie, so it is read but never taken from it.
USUAL_SESSION = "sessionid"
SEEN, SEEN_EVERY = "seen_at", 3600  # Seconds.


def adopt_usual_login(cookies: dict[str, str]) -> bool:
    """Says whether it did. Another site's session is simply not found among ours."""
    if is_adopted := USUAL_SESSION in cookies and not cookies.get(settings.SESSION_COOKIE_NAME):
        cookies[settings.SESSION_COOKIE_NAME] = cookies[USUAL_SESSION]
    return is_adopted


class UsualLoginMiddleware:
    """For sockets, between Channels' cookie and session middleware."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        adopt_usual_login(scope["cookies"])
        await self.application(scope, receive, send)


class _MessageCookie(CookieStorage):
    cookie_name = "jackaroo_messages"


class MessageStorage(FallbackStorage):
    storage_classes = (_MessageCookie, SessionStorage)


class SessionMiddleware(sessions.SessionMiddleware):
    """Only a request that signs out may delete the login's cookie.

    Signing in replaces the cookie. Django would answer a request that was already on its way with the old one by
    deleting the cookie, which by then is the new one.
    """

    def process_request(self, request: HttpRequest) -> None:
        is_adopted = adopt_usual_login(request.COOKIES)
        super().process_request(request)
        if is_adopted and SESSION_KEY in request.session:
            request.session.modified = True  # So that the browser is given it under our own name.

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        super().process_response(request, response)
        has_signed_out = request.method == "POST" and request.session.modified
        if request.session.is_empty() and not has_signed_out:
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        return response


def note_visit(request: HttpRequest, user: User) -> None:
    """Saving the session also renews it, so a login lasts for a year from the last visit and not from the first."""
    now = timezone.now()
    if now.timestamp() - request.session.get(SEEN, 0) > SEEN_EVERY:
        request.session[SEEN] = now.timestamp()
        User.objects.filter(pk=user.pk).update(last_seen_at=now)
        UserSession.objects.filter(session_key=request.session.session_key).update(last_seen_at=now)


class VisitorMiddleware(MiddlewareMixin):
    """Notes that a user has been here, shows allauth a guest as a stranger, and keeps `next` on its pages."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> None:
        if not isinstance(user := request.user, User):
            return
        note_visit(request, user)
        push.follow_login(request, user)
        if user.is_guest and view.__module__.startswith(("allauth.", "accounts.auth.")):
            # Otherwise allauth would turn a guest away from signing up, and let one set a password.
            request.guest, request.user = user, AnonymousUser()  # type: ignore[attr-defined]

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """allauth drops `next` from many of its redirects from one step to another."""
        if request.path.startswith(SIGNING_IN):  # Or Back would show an address or a key to the next at this computer.
            add_never_cache_headers(response)
        step = response.get("Location", "")
        if not (request.path.startswith(SIGNING_IN) and step.startswith(SIGNING_IN)) or "next=" in step:
            return response
        page = next_page(request)
        has_arrived = request.user.is_authenticated and page.startswith(SIGNING_IN)
        if not has_arrived and urlsplit(page).path != urlsplit(step).path:
            response["Location"] = with_next(step, page)
        return response
