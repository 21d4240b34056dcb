"""Who meets whom and when, so that everybody is listed on every ladder and one season has closed."""

import random
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from accounts.models import User
from games.engine import CLASSIC, GAMES
from leaderboard import elo, quarters

SPAN = timedelta(days=21)


class Fixture(NamedTuple):
    at: datetime
    rule_set: str
    seats: list[User]
    pairs: tuple[int, ...]


def first_day(now: datetime) -> datetime:
    return quarters.start(quarters.of(now)) - SPAN


def draw_up(players: Sequence[User], now: datetime, chance: random.Random) -> list[Fixture]:
    """The end of last season in one rule set, and this season in all, in the order of time."""
    opening = quarters.start(quarters.of(now))
    spells = [(CLASSIC.name, first_day(now), opening), *((name, max(opening, now - SPAN), now) for name in GAMES)]
    fixtures = []
    for rule_set, start, end in spells:
        tables = list((_duels if GAMES[rule_set].duel else _tables)(players, chance))
        moments = sorted(start + (end - start) * chance.random() for _ in tables)
        fixtures += [Fixture(at, rule_set, *table) for at, table in zip(moments, tables, strict=True)]
    return sorted(fixtures, key=lambda fixture: fixture.at)


def _tables(players: Sequence[User], chance: random.Random) -> Iterator[tuple[list[User], tuple[int, ...]]]:
    """Enough rounds as fixed pairs to list them, and one in seven with partners by lot."""
    pairs = list(zip(players[0::2], players[1::2], strict=True))
    for number in range(elo.PLACED_GAMES):
        drawn = chance.sample(pairs, len(pairs))
        for ours, theirs in zip(drawn[0::2], drawn[1::2], strict=True):
            yield [ours[0], theirs[0], ours[1], theirs[1]], (0, 1)
        if number % 7 == 3:
            alone = chance.sample(players, len(players))
            yield from ((alone[first : first + 4], ()) for first in range(0, len(alone), 4))


def _duels(players: Sequence[User], chance: random.Random) -> Iterator[tuple[list[User], tuple[int, ...]]]:
    for _ in range(elo.PLACED_GAMES):
        drawn = chance.sample(players, len(players))
        yield from ((drawn[first : first + 2], ()) for first in range(0, len(drawn), 2))
