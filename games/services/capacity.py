"""How late the site is running, and whether it can take another table. docs/hosting.md describes a full site."""

import logging
from datetime import timedelta

from django.core.cache import cache
from django.db.models import F
from django.utils import timezone

from accounts.rate_limits import Quota
from games.models import Match
from games.refusals import SiteFull

logger = logging.getLogger(__name__)

LATE = timedelta(seconds=0.6)
# Fewer late tables than either of these are a hiccup or a broken match, and no reason to turn anyone away.
MOST_LATE_TABLES, MOST_LATE_SHARE = 8, 0.1
FULL_SECONDS = 3
# A new table's cost shows only after a few seconds. So a crowd that has been kept waiting is let in slowly.
# They are counted over those seconds: at a busy site that has caught up, three often come in one second by chance.
WARY_SECONDS = 60
WHILE_WARY = Quota("tables-while-wary", 10, timedelta(seconds=5))
_LATENESS_KEPT_SECONDS = 3


def check() -> None:
    """Before a table is opened. Whoever has a seat already is never asked."""
    known = cache.get_many(["full", "wary"])
    if "full" in known:
        raise SiteFull
    if is_behind():
        note_full("bots are late")
        raise SiteFull
    if "wary" in known and not WHILE_WARY.spend():
        raise SiteFull


def is_behind() -> bool:
    """Whether people at many tables are waiting for a bot that should have moved."""
    attended = Match.objects.filter(due_at__isnull=False, deserted_at=None)
    late = attended.filter(due_at__lt=timezone.now() - LATE, due_at=F("pause_ends_at")).count()
    return late >= MOST_LATE_TABLES and late >= MOST_LATE_SHARE * attended.count()


def note_full(why: str) -> None:
    if not was_full():
        logger.warning("The site is full, and is turning new tables away: %s", why)
    cache.set("full", True, FULL_SECONDS)
    cache.set("wary", True, WARY_SECONDS)


def was_full() -> bool:
    return cache.has_key("wary")


def note_lateness(queue: str, seconds: float) -> None:
    cache.set(f"lateness:{queue}", max(0.0, seconds), _LATENESS_KEPT_SECONDS)


def lateness() -> dict[str, float]:
    """In seconds, for each queue that has made a move lately."""
    known = cache.get_many(["lateness:celery", "lateness:bots"])
    return {key.removeprefix("lateness:"): seconds for key, seconds in known.items()}
