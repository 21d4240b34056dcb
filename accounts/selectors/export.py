"""Everything that the site knows about one user, bar the secrets that let someone sign in."""

from typing import Any, cast

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from allauth.usersessions.models import UserSession
from django.utils import timezone

from accounts import hooks
from accounts.models import User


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
    }
    for _receiver, sections in hooks.data_requested.send(User, user=user):
        data |= cast("dict[str, Any]", sections)
    return data
