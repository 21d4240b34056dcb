"""The sweep runs every second and finds whatever is overdue: clocks, and any task that was lost."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from games import timing
from games.models import Match, Sweep
from games.services import dealing
from games.services.changes import store, wake

logger = logging.getLogger(__name__)


def sweep() -> None:
    """Each overdue match gets a task of its own, so that a broken or slow one holds up no other."""
    now = _note_run()
    for match_id, revision in Match.objects.filter(due_at__lte=now).order_by("due_at").values_list("pk", "revision"):
        wake(match_id, revision)


@transaction.atomic
def _note_run() -> datetime:
    """The row stays locked while an outage is forgiven, so that no other sweep times anyone out meanwhile."""
    last, _ = Sweep.objects.select_for_update().get_or_create(pk=1, defaults={"ran_at": timezone.now()})
    now = timezone.now()
    if now - last.ran_at > timing.OUTAGE:
        for match_id in Match.objects.live().exclude(due_at=None).order_by("pk").values_list("pk", flat=True):
            try:
                _forgive(match_id, since=last.ran_at, now=now)
            except Exception:
                logger.exception("Could not extend the clocks of match %s", match_id)
    Sweep.objects.filter(pk=1).update(ran_at=timezone.now())
    return now


@transaction.atomic
def _forgive(match_id: int, *, since: datetime, now: datetime) -> None:
    """Give back the time that the site was down, and a little more in which to reconnect."""
    match = Match.objects.lock(match_id)
    if match.ended_at:
        return
    gap = now - since
    if match.is_starting:
        match.deadline = now + dealing.arrival_wait(match)
    elif match.is_playing and match.deadline and match.turn_seconds:
        whole_turn = now + timedelta(seconds=match.turn_seconds)
        match.deadline = max(match.deadline, min(max(match.deadline + gap, now) + timing.OUTAGE, whole_turn))
    if match.deserted_at:
        match.deserted_at = min(match.deserted_at + gap, now)
    for player in match.humans:
        if player.gone_at:
            player.gone_at = min(player.gone_at + gap, now)
            player.save(update_fields=["gone_at"])
    store(match)
