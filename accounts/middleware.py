from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from accounts.models import User

SEEN_EVERY = timedelta(hours=1)


class VisitorMiddleware(MiddlewareMixin):
    """Notes that a user has been here, and shows allauth a guest as a stranger."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> None:
        user = request.user
        if not isinstance(user, User):
            return
        now = timezone.now()
        if now - user.last_seen_at > SEEN_EVERY:
            User.objects.filter(pk=user.pk).update(last_seen_at=now)
            request.session.modified = True  # A login lasts for a year from the last visit, not from the first.
        if user.is_guest and view.__module__.startswith("allauth."):
            # Otherwise allauth would turn a guest away from signing up, and let one set a password.
            request.user = AnonymousUser()
