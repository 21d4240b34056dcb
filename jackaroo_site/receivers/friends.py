"""Keeping lists of friends and invitations true as tables start, fill and end."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.services.notifications import withdraw
from accounts.services.presence import tell_friends
from games.models import Match, Player
from jackaroo_site.friends.invitations import INVITED


@receiver(post_save, sender=Match)
def match_began_or_ended(instance: Match, update_fields: Collection[str] | None, **_: Any) -> None:
    if "status" in (update_fields or ()):  # Every move saves the match, and must cost nothing more.
        _tell_friends_of(instance.humans)
        if instance.ended_at and instance.kind == Match.Kind.PRIVATE:
            withdraw(INVITED, instance.code)


@receiver(post_save, sender=Player)
def player_came_or_went(instance: Player, update_fields: Collection[str] | None, **_: Any) -> None:
    if "socket" in (update_fields or ()):
        _tell_friends_of([instance])
    if instance.user_id and "user" in (update_fields or ["user"]) and instance.match.kind == Match.Kind.PRIVATE:
        withdraw(INVITED, instance.match.code, user_id=instance.user_id)


def _tell_friends_of(players: Iterable[Player]) -> None:
    if registered := [player.user.pk for player in players if player.user and not player.user.is_guest]:
        transaction.on_commit(lambda: tell_friends(registered), robust=True)
