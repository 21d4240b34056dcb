"""Who is whose friend, and how one player stands with others."""

from enum import StrEnum

from django.db.models import Case, When
from django.db.models.functions import Length

from accounts import names
from accounts.models import Audience, FriendSettings, Friendship, User
from accounts.selectors.blocks import blocked_ids

MOST_FOUND = 20


class Relationship(StrEnum):
    """What another player is to the viewer. It never shows that they have blocked the viewer."""

    STRANGER = "stranger"
    ASKED = "asked"  # The viewer has asked them.
    ASKING = "asking"  # They have asked the viewer.
    FRIEND = "friend"
    BLOCKED = "blocked"


def friend_ids(user_id: int) -> frozenset[int]:
    pairs = Friendship.objects.of(user_id).accepted().values_list("asker_id", "asked_id")
    return frozenset(asked if asker == user_id else asker for asker, asked in pairs)


def are_friends(one_id: int, other_id: int) -> bool:
    return Friendship.objects.between(one_id, other_id).accepted().exists()


def relationships(viewer_id: int) -> dict[int, Relationship]:
    """Everyone who is not a stranger to the viewer, by id. Two queries."""
    found = {}
    for asker, asked, accepted in Friendship.objects.of(viewer_id).values_list("asker_id", "asked_id", "accepted_at"):
        if asker == viewer_id:
            found[asked] = Relationship.FRIEND if accepted else Relationship.ASKED
        else:
            found[asker] = Relationship.FRIEND if accepted else Relationship.ASKING
    return found | dict.fromkeys(blocked_ids(viewer_id), Relationship.BLOCKED)


def admits(audience: str, *, is_friend: bool) -> bool:
    return audience == Audience.EVERYONE or (audience == Audience.FRIENDS and is_friend)


def takes_invitations(user: User, *, is_friend: bool) -> bool:
    """By the user's own choice. Blocks are left out, so that the answer can be shown to whoever invites."""
    reach = getattr(user, "reach", None) or FriendSettings()
    return user.is_active and not user.is_guest and admits(reach.invited_by, is_friend=is_friend)


def link_owner(token: str) -> User | None:
    return User.objects.filter(reach__link_token=token, is_active=True).first()


def find_players(text: str, *, viewer_id: int) -> list[User]:
    """Accounts whose name holds the text, however it is spelled: those that start with it first, then the shortest."""
    key = names.fold(text).lstrip("@")
    if len(key) < names.SHORTEST:
        return []
    pattern = names.search_pattern(text).lstrip("@")
    found = User.objects.registered().filter(is_active=True, name_key__regex=pattern).exclude(pk=viewer_id)
    starts = Case(When(name_key__startswith=key, then=0), default=1)
    return list(found.select_related("reach").order_by(starts, Length("name_key"), "name_key")[:MOST_FOUND])
