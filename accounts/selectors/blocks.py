"""Who has blocked whom. Each answer takes one query."""

from django.db.models import Q

from accounts.models import Block, User


def blocks(blocker_id: int, blocked_id: int) -> bool:
    return Block.objects.filter(blocker_id=blocker_id, blocked_id=blocked_id).exists()


def either_blocks(one_id: int, other_id: int) -> bool:
    pair = (one_id, other_id)
    return Block.objects.filter(blocker_id__in=pair, blocked_id__in=pair).exists()


def blocked_ids(user_id: int) -> frozenset[int]:
    """Those whom this user has blocked."""
    return frozenset(Block.objects.filter(blocker_id=user_id).values_list("blocked_id", flat=True))


def estranged_ids(user_id: int) -> frozenset[int]:
    """Those whom this user has blocked, and those who have blocked them."""
    pairs = Block.objects.filter(Q(blocker_id=user_id) | Q(blocked_id=user_id)).values_list("blocker_id", "blocked_id")
    return frozenset(blocked if blocker == user_id else blocker for blocker, blocked in pairs)


def blocked_users(user_id: int) -> list[User]:
    """The latest first."""
    found = Block.objects.filter(blocker_id=user_id).select_related("blocked").order_by("-created_at", "-pk")
    return [block.blocked for block in found]
