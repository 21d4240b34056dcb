"""Seats and chat lines when their owner becomes someone else, or nobody."""

from django.utils import timezone

from accounts.models import User
from games.models import ChatLine, Match, Player
from games.services import presence
from games.services.changes import store


def hand_over(guest: User, user: User) -> None:
    """Nobody holds two seats, so at a table where both sat the account keeps its own and the guest's is given up."""
    for match_id in _running(guest):
        match = Match.objects.lock(match_id)
        if match.player_for(user.pk):
            _vacate(match_id, guest)
        elif player := match.player_for(guest.pk):
            # The guest's sockets are about to close, and will no longer speak for this seat when they do.
            player.user, player.socket, player.gone_at = user, "", player.gone_at or timezone.now()
            player.save(update_fields=["user", "socket", "gone_at"])
            store(match)
    guest.seats.exclude(match__in=user.seats.values("match")).update(user=user)
    ChatLine.objects.filter(author=guest).update(author=user)


def give_up_seats(user: User) -> None:
    """A bot finishes their running games. Finished ones need nothing: a name is looked up whenever it is shown."""
    for match_id in _running(user):
        _vacate(match_id, user)


def _running(user: User) -> list[int]:
    return list(user.seats.filter(match__ended_at=None).order_by("match").values_list("match", flat=True))


def _vacate(match_id: int, user: User) -> None:
    presence.leave(match_id, user.pk)
    if Player.objects.filter(match=match_id, user=user).update(user=None, socket=""):
        match = Match.objects.lock(match_id)
        if not match.ended_at:
            store(match)
