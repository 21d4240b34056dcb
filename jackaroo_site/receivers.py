"""Keeping lists of friends and invitations true as tables start, fill and end."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from accounts.services.notifications import withdraw
from accounts.services.presence import tell_friends
from games.models import Challenge, Match, Player
from games.signals import match_finished, match_started, seat_changed
from jackaroo_site.friends.invitations import ACCEPTED, CHALLENGED, INVITED, note_answer


@receiver([match_started, match_finished])
def show_match_to_friends(match: Match, **kwargs: Any) -> None:
    _tell_friends_of(match.humans)
    if match.policy.has_room:
        for kind in (CHALLENGED, ACCEPTED, INVITED) if match.ended_at else (CHALLENGED, ACCEPTED):
            withdraw(kind, match.code)


@receiver(seat_changed)
def show_seat_to_friends(match: Match, player: Player, joined: bool, **kwargs: Any) -> None:
    if match.is_playing:  # Nobody is shown as playing before that.
        _tell_friends_of([player])
    if joined and match.policy.has_room and player.user_id:
        note_answer(match, player.user_id, Challenge.State.ACCEPTED)


def _tell_friends_of(players: Iterable[Player]) -> None:
    if registered := [player.user.pk for player in players if player.user and not player.user.is_guest]:
        transaction.on_commit(lambda: tell_friends(registered), robust=True)
