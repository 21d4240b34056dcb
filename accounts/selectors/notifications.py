"""A player's inbox."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from accounts.models import Notification
from accounts.notifications import KINDS, Action

SHOWN = 100


class Entry(NamedTuple):
    notification: Notification
    text: object
    actions: Sequence[Action]


def inbox(user_id: int, *, most: int | None = SHOWN, **only: object) -> list[Entry]:
    """The newest first, worded in the active language."""
    found = _waiting(user_id).filter(**only).select_related("sender").order_by("-created_at", "-pk")[:most]
    return [Entry(each, KINDS[each.kind].text(each), KINDS[each.kind].actions(each)) for each in found]


def unread_count(user_id: int) -> int:
    return _waiting(user_id).filter(read_at=None).count()


def _waiting(user_id: int) -> QuerySet[Notification]:
    return Notification.objects.current().filter(user_id=user_id, kind__in=KINDS)
