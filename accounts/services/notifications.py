"""Telling a player something: at once on any open page, and otherwise in their inbox."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts.models import Notification, User
from accounts.notifications import Kind, as_text
from accounts.selectors.blocks import either_blocks
from accounts.selectors.notifications import unread_count
from accounts.services import push
from accounts.sockets.publishing import send_to_pages

KEPT = timedelta(days=90)  # Once read.


@transaction.atomic
def notify(
    user: User,
    kind: Kind,
    *,
    sender: User | None = None,
    subject: str = "",
    lasts: timedelta | None = None,
    **data: Any,
) -> Notification | None:
    """Store and announce a notification. `data` must be JSON, and should hold no names: those change.

    Nothing happens, and None is returned, if there is a block between the user and the sender, or if the user already
    has one of this kind on this `subject`.
    """
    if sender and either_blocks(user.pk, sender.pk):
        return None
    now = timezone.now()
    user.notifications.filter(expires_at__lte=now).delete()  # One of them may be holding the subject.
    fields = {"sender": sender, "data": data, "expires_at": now + lasts if lasts else None}
    if subject:
        notification, is_new = user.notifications.get_or_create(kind=kind.name, subject=subject, defaults=fields)
        if not is_new:
            return None
    else:
        notification = user.notifications.create(kind=kind.name, **fields)
    send_to_pages(user.pk, "notification", id=notification.pk, kind=kind.name, unread=unread_count(user.pk))
    if kind.topic:
        url = next((action.url for action in kind.actions(notification) if not action.post), reverse("inbox"))
        push.send(
            [user.pk],
            kind.topic,
            lambda: as_text(kind.text(notification)),
            url,
            lasts=lasts or timedelta(days=1),
            notification=notification,
        )
    return notification


def withdraw(kind: Kind, subject: str, *, user_id: int | None = None) -> None:
    """Take back what has been answered or is no longer true: from one user, or from all who have it."""
    found = Notification.objects.filter(kind=kind.name, subject=subject).exclude(subject="")
    discard(found.filter(user_id=user_id) if user_id else found)


def discard(notifications: QuerySet[Notification]) -> None:
    gone: dict[int, list[int]] = {}
    for pk, user_id in notifications.values_list("pk", "user_id"):
        gone.setdefault(user_id, []).append(pk)
    for user_id, ids in gone.items():
        Notification.objects.filter(pk__in=ids).delete()
        send_to_pages(user_id, "withdrawn", ids=ids, unread=unread_count(user_id))


def mark_read(user_id: int, *, up_to: int) -> None:
    """One that arrived after the inbox was drawn stays unread."""
    if Notification.objects.filter(user_id=user_id, read_at=None, pk__lte=up_to).update(read_at=timezone.now()):
        send_to_pages(user_id, "read", unread=unread_count(user_id))


def forget_old() -> None:
    now = timezone.now()
    Notification.objects.filter(Q(expires_at__lte=now) | Q(read_at__lt=now - KEPT)).delete()
