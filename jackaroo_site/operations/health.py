"""Whether each part of the site is working."""

import time
from collections.abc import Callable
from functools import partial

from django.core.cache import cache
from django.db import connection
from django.utils import timezone

from games.models import Sweep
from games.services.heartbeat import heartbeat
from jackaroo_site.operations import disk

SWEEP_PATIENCE = 10  # Seconds.
A_COMMIT = 100_000  # Bytes. With less room, SQLite can still be read, but cannot be relied on to store anything.
# Beat sends each queue a pulse every few seconds. The coach's waits behind whole reviews.
QUEUE_PATIENCE = {"celery": 20, "bots": 20, "coach": 300, "outbox": 60}

stopped: set[str] = set()  # Parts of this process that have died, until they are started again.


def note_pulse(queue: str) -> None:
    cache.set(f"pulse:{queue}", time.time(), None)


def pulse_age(queue: str) -> float:
    return float(time.time() - cache.get(f"pulse:{queue}", float("-inf")))


def sweep_age() -> float:
    last = Sweep.objects.first()
    return (timezone.now() - last.ran_at).total_seconds() if last else float("inf")


def parts() -> dict[str, bool]:
    checks: dict[str, Callable[[], object]] = {
        "database": lambda: Sweep.objects.count() >= 0 and (connection.vendor != "sqlite" or disk.free() > A_COMMIT),
        "disk": lambda: disk.free() > disk.RESERVE,
        "cache": lambda: cache.get_or_set("health", True),
        "sweep": lambda: sweep_age() < SWEEP_PATIENCE,
        **{f"worker:{queue}": partial(_has_a_pulse, queue) for queue in QUEUE_PATIENCE},
    }
    return {part: _passes(check) for part, check in checks.items()}


def wait_until_started() -> None:
    """For `serve`, which has just started its own workers: their silence is counted from now."""
    for queue in QUEUE_PATIENCE:
        note_pulse(queue)
    deadline = time.monotonic() + SWEEP_PATIENCE
    while time.monotonic() < deadline and not (heartbeat.is_well and parts()["sweep"]):
        time.sleep(0.05)
    connection.close()


def _has_a_pulse(queue: str) -> bool:
    return pulse_age(queue) < QUEUE_PATIENCE[queue]


def _passes(check: Callable[[], object]) -> bool:
    try:
        return bool(check())
    except Exception:  # Whatever is wrong, it is this page's answer.
        return False
