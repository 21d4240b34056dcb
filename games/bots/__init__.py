"""Bots: a seat's view in, the id of a move out. Like the engine, they use no Django, clock or randomness."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from games.bots import greedy, heuristic
from games.engine import SeatView

Bot: TypeAlias = Callable[[SeatView], int]

# The heuristic is the strongest bot there is, so it answers for "hard" too.
LEVELS: Mapping[str, Bot] = {"easy": greedy.choose, "medium": heuristic.choose, "hard": heuristic.choose}
