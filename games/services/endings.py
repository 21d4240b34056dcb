from collections.abc import Sequence

from django.utils import timezone

from games import engine, timing
from games.models import Match, Record
from games.services.changes import store
from games.signals import match_finished


def end(match: Match, *, winner: engine.Team | None, events: Sequence[engine.Event] = (), void: bool = False) -> None:
    """End a locked match, as abandoned if nobody won it, and compact its turns into its record."""
    if not events:
        match.version += 1
    unfinished = Match.Status.VOID if void else Match.Status.ABANDONED
    match.status = unfinished if winner is None else Match.Status.FINISHED
    match.winner, match.ended_at = winner, timezone.now()
    match.deadline = match.pause_ends_at = match.paused_at = None
    match.opened_from = match.pool = ""
    if match.started_at:
        turns = match.turns.order_by("version").values_list("facts", flat=True)
        Record.objects.create(match=match, packed=Record.pack([fact for facts in turns for fact in facts]))
        match.turns.all().delete()
    store(match, events, also=["status", "winner", "resigned", "paused_at", "ended_at", "opened_from", "pool"])
    match_finished.send(Match, match=match)


def forget_undealt() -> None:
    """A table that everyone left before the deal is in nobody's history."""
    long_ago = timezone.now() - timing.UNDEALT_KEPT
    undealt = Match.objects.filter(status=Match.Status.ABANDONED, started_at=None)
    # The window keeps this to a short stretch of the index.
    undealt.filter(ended_at__range=(long_ago - timing.UNDEALT_KEPT, long_ago)).delete()
