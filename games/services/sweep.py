"""The sweep runs every second and finds whatever is overdue: clocks, and any task that was lost."""

import logging

from django.utils import timezone

from games import timing
from games.models import Match, Player, Process, Sweep
from games.services import outages, presence
from games.services.changes import wake

logger = logging.getLogger(__name__)

MOST_DEPARTURES = 100  # In one sweep, which must stay short.


def sweep() -> None:
    """Each overdue match gets a task of its own, so that a broken or slow one holds up no other."""
    outages.note_sweep()
    now = timezone.now()
    for match_id, revision in Match.objects.filter(due_at__lte=now).order_by("due_at").values_list("pk", "revision"):
        wake(match_id, revision)
    calm_since = now - timing.OUTAGE  # Until then the players are connecting elsewhere, and this would only slow them.
    for process in Process.objects.filter(lost_at__lt=calm_since):
        if not Sweep.objects.filter(recovered_at__gt=calm_since).exists():
            _close_sockets_of(process)


def _close_sockets_of(process: Process) -> None:
    """A killed process has told no table that its players are gone."""
    left = Player.objects.filter(match__ended_at=None, socket__startswith=f"{process.name}.")
    seats = left.values_list("match_id", "user_id", "socket")[:MOST_DEPARTURES]
    for match_id, user_id, socket in seats:
        try:
            presence.depart(match_id, user_id, socket)
        except Exception:
            logger.exception("Could not close a socket of match %s", match_id)
    if len(seats) < MOST_DEPARTURES:
        Process.objects.filter(name=process.name, lost_at=process.lost_at).delete()
