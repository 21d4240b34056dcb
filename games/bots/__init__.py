"""Bots: a seat's view in, the id of a move out. Like the engine, they use no Django, clock or randomness."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from games.bots import greedy, heuristic
from games.engine import SeatView

Bot: TypeAlias = Callable[[SeatView], int]

# Raise this when the weights or the coach's method change, so that a stored review can be offered afresh.
COACH_VERSION = 3


def _hard(view: SeatView) -> int:
    # Imported here so that a process in which no hard bot plays never loads NumPy.
    from games.bots import search

    return search.choose(view)


LEVELS: Mapping[str, Bot] = {"easy": greedy.choose_courteously, "medium": heuristic.choose, "hard": _hard}
