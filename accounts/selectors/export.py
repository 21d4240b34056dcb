"""Everything that the site knows about one user, bar the secrets that let someone sign in."""

from typing import Any, cast

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from allauth.usersessions.models import UserSession
from django.utils import timezone

from accounts import signals
from accounts.models import FriendSettings, User
from accounts.notifications import as_text
from accounts.selectors.friends import Relationship, relationships
from accounts.selectors.notifications import inbox

_OF_A_SANCTION = ("kind", "reason", "old_name", "imposed_at", "ends_at", "met_at", "lifted_at")


def all_data(user: User) -> dict[str, Any]:
    data: dict[str, Any] = {
        "exported_at": timezone.now(),
        "account": {
            "name": user.name,
            "is_guest": user.is_guest,
            "avatar": user.avatar,
            "country": user.country,
            "preferences": user.preferences,
            "joined_at": user.date_joined,
            "last_signed_in_at": user.last_login,
            "last_seen_at": user.last_seen_at,
        },
        "email_addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified", "primary")),
        "linked_accounts": list(SocialAccount.objects.filter(user=user).values("provider", "uid", "extra_data")),
        "two_factor": list(Authenticator.objects.filter(user=user).values("type", "created_at", "last_used_at")),
        "devices": list(UserSession.objects.filter(user=user).values("user_agent", "created_at", "last_seen_at")),
        "push": {
            "devices": list(user.push_subscriptions.values("endpoint", "language")),
            "switched_off": list(user.push_mutes.values_list("topic", flat=True)),
        },
        "outbox": list(user.outbox.order_by("pk").values("channel", "status", "created_at")),
        **friends_data(user),
        "sanctions": list(user.sanctions.order_by("pk").values(*_OF_A_SANCTION)),
    }
    for _receiver, sections in signals.data_requested.send(User, user=user):
        data |= cast("dict[str, Any]", sections)
    return data


def friends_data(user: User) -> dict[str, Any]:
    """Who has blocked this user is those players' own data, and is left out."""
    known = relationships(user.pk)
    others = User.objects.filter(pk__in=known).order_by("name_key")
    reach = FriendSettings.objects.filter(user=user).first() or FriendSettings(link_token="")
    headings = {
        "friends": Relationship.FRIEND,
        "requests_sent": Relationship.ASKED,
        "requests_received": Relationship.ASKING,
        "blocked": Relationship.BLOCKED,
    }
    lists = {name: [other.name for other in others if known[other.pk] == kind] for name, kind in headings.items()}
    choices: dict[str, object] = {
        "invited_by": reach.invited_by,
        "seen_online_by": reach.seen_by,
        "link_token": reach.link_token,
    }
    choices["told_of_wishes"] = reach.hears_wishes
    notifications = [
        {"kind": note.kind, "at": note.created_at, "read_at": note.read_at, "text": as_text(text)}
        for note, text, _actions in inbox(user.pk, most=None)
    ]
    return {"friends": lists | choices, "notifications": notifications}
