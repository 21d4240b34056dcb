"""Every connection is an open file. At the limit the database could not be opened either, and every game would stop."""

import os
import resource
import sys

WANTED = 10_240 if sys.platform == "darwin" else 65_536  # macOS allows no more.
RESERVE = 200  # For the database, logs and helpers. At most half of the limit.
ROOM_FOR_TABLES = 0.8  # Beyond this share of connections, no table is opened: the rest is for those who have seats.


def raise_limit() -> int:
    """As far as the system allows, up to what is wanted. Gives the limit."""
    limit, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = WANTED if ceiling == resource.RLIM_INFINITY else min(WANTED, ceiling)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limit, wanted), ceiling))
    return max(limit, wanted)


def share_used(limit: int, any_open_file: int) -> float:
    """Of the files that connections may take. A new file gets the lowest free number, so all below it are in use."""
    try:
        os.close(lowest_free := os.dup(any_open_file))
    except OSError:
        return 1
    return lowest_free / (limit - min(RESERVE, limit // 2))
