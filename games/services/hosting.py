"""The host of a private table: who it is, and what they may do while the game is on."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.notifications import Action, Kind, register
from accounts.rate_limits import Quota
from accounts.refusals import NotAllowed
from accounts.services.notifications import notify
from games import timing
from games.models import Match
from games.refusals import HostOnly
from games.selectors import schedule
from games.services import voice as voice_calls
from games.services.turns import store

PAUSES = Quota("pauses", 3, timedelta(days=1))
NOW_HOST = register(
    Kind(
        "now_host",
        text=lambda note: gettext(
            "You are now the host. You can give a bot the seat of anybody who holds up the game."
        ),
        actions=lambda note: [Action(gettext("Seats and invitations"), reverse("room", args=[note.subject]))],
    )
)


def lock_as_host(match_id: int, user_id: int | None) -> Match:
    match = Match.objects.lock(match_id)
    if user_id is None or match.host_id != user_id:
        raise HostOnly
    if match.ended_at:
        raise NotAllowed(_("This table has closed."))
    return match


def pass_on(match: Match) -> None:
    """Give a locked table to its heir. With nobody present, it goes to whoever comes first."""
    heir = schedule.heir(match)
    match.host_id = heir.user_id if heir else None
    match.paused_at = match.paused_at and timezone.now()  # The heir has as long to decide.
    match.save(update_fields=["host", "paused_at"])
    if heir and heir.user and match.is_playing and match.policy.limits_stalling:
        notify(heir.user, NOW_HOST, subject=match.code, lasts=timing.LONGEST_STALL)


@transaction.atomic
def set_paused(match_id: int, user_id: int | None, *, paused: bool) -> None:
    match = lock_as_host(match_id, user_id)
    if match.policy.strict_attendance:
        raise NotAllowed(_("A rated game cannot be paused."))
    if match.is_playing and paused != bool(match.paused_at):
        if paused and match.policy.limits_stalling and not PAUSES.spend(match.code, user_id):
            raise NotAllowed(_("A club’s game can be paused three times in a day."))
        pause(match, paused=paused)
        store(match)


def pause(match: Match, *, paused: bool) -> None:
    """Stop or restart a locked match, which the caller then stores."""
    now = timezone.now()
    match.paused_at = now if paused else None
    match.save(update_fields=["paused_at"])
    if not paused:  # Everyone starts afresh: a whole turn, and time to reconnect.
        match.deserted_at = None
        match.start_clock(now)
        for player in match.humans:
            player.gone_at = player.gone_at and now
            player.save(update_fields=["gone_at"])


@transaction.atomic
def set_spectators(match_id: int, user_id: int | None, *, allowed: bool) -> None:
    match = lock_as_host(match_id, user_id)
    match.allow_spectators = allowed
    store(match, also=["allow_spectators"])


@transaction.atomic
def set_talk(match_id: int, user_id: int | None, *, voice: bool, guests_may_type: bool) -> None:
    match = lock_as_host(match_id, user_id)
    match.allow_voice, match.guests_may_type = voice, guests_may_type
    store(match, also=["allow_voice", "guests_may_type"])
    voice_calls.recheck(match.pk)
