"""How long everything at a table takes. docs/playing.md states these for players."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings

from games.engine import Dealt, Event, RoundWon

NETWORK_GRACE = timedelta(seconds=1)
BOTS_FILL_AFTER = timedelta(seconds=5)
REMATCH_WAIT = timedelta(seconds=20)
RECONNECT_GRACE = timedelta(seconds=10)  # A reload or a tunnel is not leaving.
ABANDON_AFTER = timedelta(minutes=10)
LATE_JOIN = timedelta(minutes=1)  # How long "Play now" still gives a stranger a bot's seat at a table that has begun.
# Before the deal, for the browsers' seeds. Once one player is ready, the others get SEEDS_WAIT if they have been gone
# for a while, and PAGE_LOAD_WAIT if their page is open or loading. Until then, the table waits FIRST_ARRIVAL_WAIT.
SEEDS_WAIT = timedelta(seconds=2)
PAGE_LOAD_WAIT = timedelta(seconds=7)
FIRST_ARRIVAL_WAIT = timedelta(seconds=10)

HOST_GRACE = timedelta(minutes=5)
REMATCH_HOST_GRACE = timedelta(minutes=1)  # For the host of the match before to come to its rematch.
LONGEST_STALL = timedelta(minutes=10)  # Of a pause or a clockless turn, where stalling is limited.
ROOM_LASTS = timedelta(days=1)
PATIENCE = timedelta(days=30)  # Of a paused or clockless game.
SOLO_PATIENCE = timedelta(days=1)
UNDEALT_KEPT = timedelta(days=7)
SHORT_CODE_LASTS = timedelta(hours=2)

RANKED_ARRIVAL_WAIT = timedelta(seconds=30)
RANKED_ABSENCE = timedelta(minutes=2)
RANKED_CHOICES_MISSED = 3

TIMEOUTS_BEFORE_STAND_IN = 2
OUTAGE = timedelta(seconds=3)  # A gap this long between sweeps means that the site was down.

# As a share of the normal clock: 15, 25 and 45 seconds unless the host has changed it.
SPEEDS = {"fast": 15 / 25, "normal": 1.0, "slow": 45 / 25}
# With nobody at the table, bots take their time: whoever comes back has missed less, and it costs the site less.
DESERTED_SLOWDOWN = 3
# The bots' pause, as a share of the usual: as one person alone with them chooses, and while no person has a card.
PACES = {"slow": 2.0, "normal": 1.0, "quick": 0.5}
HURRIED = 0.3


def turn_seconds(speed: str) -> float:
    return round(float(settings.JACKAROO_TURN_SECONDS) * SPEEDS[speed], 3)


def bot_pause() -> timedelta:
    return timedelta(seconds=settings.JACKAROO_BOT_DELAY)


def settling(events: Iterable[Event]) -> timedelta:
    """Time to watch a deal or the end of a round, which counts against nobody's clock."""
    beats = sum(4 if isinstance(event, RoundWon) else isinstance(event, Dealt) for event in events)
    return beats * min(bot_pause(), timedelta(seconds=0.7))
