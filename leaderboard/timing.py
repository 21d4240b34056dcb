"""How long everything in ranked play takes. docs/ratings.md states these for players."""

from datetime import timedelta

READY_CHECK = timedelta(seconds=15)
CALL_LASTS = timedelta(minutes=30)
CALLED_CHECK = timedelta(minutes=2)  # Time to see a push and get there.
INVITATION_LASTS = timedelta(minutes=5)
PLACE_KEPT = timedelta(minutes=5)  # For those who came to a match that somebody else did not.

HEARTBEAT = timedelta(seconds=3)  # How often an open page's socket vouches for its player.
SILENCE = timedelta(seconds=10)  # With no heartbeat for this long, a ticket is passed over.
PAGE_GRACE = timedelta(seconds=30)  # A reload, or the way to a bot game, is not leaving.
# A socket that falls silent without closing was on a server that died, so its player is waited for.
SERVER_GRACE = timedelta(minutes=5)
OUTAGE = timedelta(seconds=6)  # A gap this long between pairing passes means that the site was down.

IDLE_AFTER = timedelta(days=30)
REPEAT_PERIOD = timedelta(days=8)  # In which games between the same people are counted. No week spans two.
RELIEF_PERIOD = timedelta(days=7)
CLOSING_DELAY = timedelta(minutes=1)  # For a match that ended in a season's last instant to commit.
