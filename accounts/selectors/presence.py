"""Who is online, and who may know."""

from collections.abc import Collection

from django.db.models import Q
from django.utils import timezone

from accounts.models import Audience, Friendship, Lease
from accounts.selectors.blocks import estranged_ids
from accounts.selectors.friends import admits, friend_ids


def seen_online(viewer_id: int, user_ids: Collection[int]) -> frozenset[int]:
    """Those of the users who are online and let the viewer see it. To the viewer, the rest are offline."""
    leases = Lease.objects.filter(user_id__in=user_ids, expires_at__gt=timezone.now())
    online = dict(leases.values_list("user_id", "user__reach__seen_by"))
    if not online:
        return frozenset()
    friends = friend_ids(viewer_id)
    shown = (pk for pk, audience in online.items() if admits(audience or Audience.FRIENDS, is_friend=pk in friends))
    return frozenset(shown) - estranged_ids(viewer_id)


def online_friends_of(user_ids: Collection[int]) -> frozenset[int]:
    """Whose lists change when these users come or go. One query."""
    leased = Lease.objects.filter(expires_at__gt=timezone.now()).values("user_id")
    friendships = Friendship.objects.accepted()
    sides = [
        friendships.filter(Q(**{f"{mover}__in": user_ids, f"{friend}__in": leased}))
        .exclude(**{f"{mover}__reach__seen_by": Audience.NOBODY})
        .values_list(friend, flat=True)
        for mover, friend in [("asker", "asked"), ("asked", "asker")]
    ]
    return frozenset(sides[0].union(sides[1]))
