"""Our cookies have names of their own. Older logins are still under Django's usual one.

Another Django site on the same host may own the cookie with that name, so it is read but never taken from it.
"""

from typing import Any

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.contrib.messages.storage.fallback import FallbackStorage
from django.contrib.messages.storage.session import SessionStorage

USUAL_SESSION = "sessionid"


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
