"""Who is whose friend."""

from accounts.models import Friendship


def friend_ids(user_id: int) -> frozenset[int]:
    pairs = Friendship.objects.of(user_id).accepted().values_list("asker_id", "asked_id")
    return frozenset(asked if asker == user_id else asker for asker, asked in pairs)


def are_friends(one_id: int, other_id: int) -> bool:
    return Friendship.objects.between(one_id, other_id).accepted().exists()
