"""A place in the queue is held by an open page. These touch one row, and so do without the matchmaker's lock."""

from typing import Any

from django.utils import timezone

from leaderboard.models import Entrant
from leaderboard.selectors.queue import entrant_of, state


def heartbeat(user_id: int) -> dict[str, Any]:
    """Vouch for the player, and give what their page should show."""
    entrant = entrant_of(user_id)
    if entrant and entrant.ticket:
        asked = entrant.ticket.ready_check_id is not None
        Entrant.objects.filter(pk=user_id).update(connected=True, seen_at=timezone.now(), asked=asked)
    return state(entrant)


def depart(user_id: int) -> None:
    """A page has closed. If the player has another, its next heartbeat puts this right."""
    Entrant.objects.filter(pk=user_id, match=None).update(connected=False, seen_at=timezone.now())
