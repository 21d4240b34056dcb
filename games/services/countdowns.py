"""Having Celery come back to a match at the moment that a bot's or a forced move is due.

A task costs more than a move does. So time is cut into quarters of a second, and one task, `games.run_slot`, makes all
the moves that fall due in its slot. However many tables there are, that is four tasks a second.
"""

import time
from collections import deque
from datetime import UTC, datetime

from celery import current_app
from django.core.cache import cache
from django.utils import timezone

SLOT_SECONDS = 0.25
_LEAD_SECONDS = 0.05  # A slot that begins sooner may have read its list before this match was stored.

_booked: deque[int] = deque(maxlen=32)  # Known to have a task, which saves asking the cache.


def book(match_id: int, revision: int, at: datetime) -> None:
    slot = int(at.timestamp() / SLOT_SECONDS)
    wait = slot * SLOT_SECONDS - time.time()
    if wait < _LEAD_SECONDS:
        wake(match_id, revision, at=at)
    elif slot not in _booked:
        if cache.add(f"slot:{slot}", True, wait + 1):
            current_app.send_task("games.run_slot", (slot,), eta=start_of(slot), retry=False, ignore_result=True)
        _booked.append(slot)


def start_of(slot: int) -> datetime:
    return datetime.fromtimestamp(slot * SLOT_SECONDS, UTC)


def wake(match_id: int, revision: int, *, at: datetime | None = None) -> None:
    """Have a task of its own attend to a match, unless it has changed again by then."""
    eta = at if at and at > timezone.now() else None
    current_app.send_task("games.run_due", (match_id, revision), eta=eta, retry=False, ignore_result=True)
