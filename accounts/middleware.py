from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from accounts.models import User
from accounts.services import logins


class VisitorMiddleware(MiddlewareMixin):
    """Notes that a user has been here, and shows allauth a guest as a stranger."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> None:
        if not isinstance(user := request.user, User):
            return
        logins.note_visit(request, user)
        if user.is_guest and view.__module__.startswith(("allauth.", "accounts.entry.")):
            # Otherwise allauth would turn a guest away from signing up, and let one set a password.
            request.guest, request.user = user, AnonymousUser()  # type: ignore[attr-defined]
