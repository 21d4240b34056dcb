"""Being online is a lease, which each server process takes for its own visitors and must keep renewing."""

from collections.abc import Collection, Set
from datetime import timedelta

from django.utils import timezone

from accounts.models import Lease, User
from accounts.selectors.presence import online_friends_of
from accounts.sockets.pushing import push

TERM = timedelta(seconds=50)


def come(process: str, user_ids: Collection[int]) -> None:
    expires_at = timezone.now() + TERM
    existing = User.objects.filter(pk__in=user_ids).values_list("pk", flat=True)
    leases = [Lease(user_id=pk, process=process, expires_at=expires_at) for pk in existing]
    Lease.objects.bulk_create(leases, ignore_conflicts=True)
    tell_friends(user_ids)


def go(process: str, user_ids: Collection[int]) -> None:
    Lease.objects.filter(process=process, user_id__in=user_ids).delete()
    tell_friends(user_ids)


def renew(process: str, user_ids: Set[int]) -> None:
    """Renew all of a process's leases in one statement, and clear away those that a dead process left."""
    now = timezone.now()
    ours = Lease.objects.filter(process=process)
    if ours.update(expires_at=now + TERM) != len(user_ids):  # This process stalled, and was taken for dead.
        come(process, user_ids - set(ours.values_list("user_id", flat=True)))
    lapsed = Lease.objects.filter(expires_at__lte=now)
    if gone := set(lapsed.values_list("user_id", flat=True)):
        lapsed.delete()
        tell_friends(gone)


def tell_friends(user_ids: Collection[int]) -> None:
    """The message says only that a list has changed. The page asks for the list, where all privacy is decided."""
    for friend_id in online_friends_of(user_ids):
        push(friend_id, "friends")
