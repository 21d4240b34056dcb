"""Marks for abandoning and dodging, and the queue bans that they earn."""

from collections.abc import Collection

from django.db.models import F
from django.utils import timezone

from accounts.models import User
from accounts.services.notifications import notify
from leaderboard import notices
from leaderboard.models import Conduct


def mark(user: User, offence: Conduct.Offence) -> None:
    conduct, _ = Conduct.objects.select_for_update().get_or_create(user=user)
    ban = conduct.mark(offence, timezone.now())
    conduct.save()
    notify(user, notices.PENALTY, offence=offence.value, seconds=ban.total_seconds())


def credit(user_ids: Collection[int]) -> None:
    """These players saw a ranked match through."""
    Conduct.objects.filter(user_id__in=user_ids, marks__gt=0).update(games_since=F("games_since") + 1)
