"""Whether a rating is on the ladders, and under which flag."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from leaderboard import quarters
from leaderboard.models import Conduct, Rating, Standing


def save_listed(rating: Rating, standings: Iterable[Standing]) -> None:
    """Save standings of a locked rating. A pair is in a country if both are from there."""
    members = [member for member in rating.members if member]
    hidden = len(members) < len(rating.members) or Conduct.objects.filter(user__in=members, unlisted=True).exists()
    countries = {member.country for member in members}
    country = countries.pop() if len(countries) == 1 else ""
    for standing in standings:
        standing.rating = rating
        standing.list_as(country, hidden=hidden)
        standing.save()


def running(rating: Rating) -> Iterable[Standing]:
    """Final tables stay as they are."""
    return rating.standings.filter(season__in=[quarters.ALL_TIME, quarters.of(timezone.now())])


@transaction.atomic
def refresh(user_id: int) -> None:
    for rating in Rating.objects.of(user_id).lock():
        save_listed(rating, running(rating))


@transaction.atomic
def set_unlisted(user: User, *, unlisted: bool) -> None:
    """Take a player and their pairs off the running ladders, or put them back."""
    Rating.objects.of(user.pk).lock()  # Before their conduct, as the end of a match takes them.
    Conduct.objects.update_or_create(user=user, defaults={"unlisted": unlisted})
    refresh(user.pk)
