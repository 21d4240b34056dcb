"""Seats, tables and chat lines when their owner becomes someone else, or nobody."""

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.notifications import Action, Kind, register
from accounts.services.notifications import notify
from games.models import ChatLine, Match, Player
from games.services import presence, turns
from games.services.turns import store
from games.signals import seat_changed

ONE_SOLO_GAME = register(
    Kind(
        "one_solo_game",
        text=lambda note: _("Your account already had a game on the ladder, so your game as a guest was called off."),
        actions=lambda note: [
            Action(_("Back to your game on the ladder"), reverse("table", args=[note.data["code"]]), primary=True)
        ],
    )
)


def hand_over(guest: User, user: User) -> None:
    """Nobody holds two seats, so at a table where both sat the account keeps its own and the guest's is given up."""
    running = _lock_tables(guest)
    own_solo = Match.objects.live().with_policy("solo").filter(players__user=user).first()
    Match.objects.filter(host=guest).update(host=user)
    for match_id in running:
        match = Match.objects.lock(match_id)
        if guest.pk in (silenced := match.silenced or []):
            Match.objects.filter(pk=match_id).update(silenced=[*silenced, user.pk])
        if own_solo and match.policy.solo:  # Never the account's, or signing in would be a way out of a loss.
            turns.end(match, winner=None, void=True)
            notify(user, ONE_SOLO_GAME, code=own_solo.code)
        elif match.player_for(user.pk):
            _vacate(match_id, guest)
        elif player := match.player_for(guest.pk):
            # The guest's sockets are about to close, and will no longer speak for this seat when they do.
            player.user, player.socket, player.gone_at = user, "", player.gone_at or timezone.now()
            player.save(update_fields=["user", "socket", "gone_at"])
            store(match)
            seat_changed.send(Match, match=match, player=player, joined=True)
        elif guest.pk in match.removed:  # Signing up is no way back in.
            match.removed = list({user.pk if removed == guest.pk else removed for removed in match.removed})
            store(match, also=["removed"])
    guest.seats.exclude(match__in=user.seats.values("match")).update(user=user)
    ChatLine.objects.filter(author=guest).update(author=user)


def show_name(user: User) -> None:
    for match_id in user.seats.filter(match__ended_at=None).order_by("match").values_list("match", flat=True):
        store(Match.objects.lock(match_id))


def give_up_seats(user: User) -> None:
    """A bot finishes their running games. Finished ones need nothing: a name is looked up whenever it is shown."""
    for match_id in _lock_tables(user):
        _vacate(match_id, user)


def _lock_tables(user: User) -> list[int]:
    """Lock every match that is about to change, oldest first as a rematch does, and give those that have not ended."""
    barring = Match.objects.live().with_policy("has_host").exclude(removed=[]).values_list("pk", "removed")
    ids = [
        *user.seats.filter(match__ended_at=None).values_list("match", flat=True),
        *Match.objects.filter(host=user).values_list("pk", flat=True),
        *(pk for pk, removed in barring if user.pk in removed),  # SQLite cannot search inside the list.
    ]
    locked = Match.objects.filter(pk__in=ids).order_by("pk").select_for_update()
    return [pk for pk, ended_at in locked.values_list("pk", "ended_at") if not ended_at]


def _vacate(match_id: int, user: User) -> None:
    presence.leave(match_id, user.pk)
    if Player.objects.filter(match=match_id, user=user).update(user=None, socket=""):
        match = Match.objects.lock(match_id)
        if not match.ended_at:
            store(match)
