"""A club's own ELO, worked out afresh from its results. Pure functions."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from statistics import fmean
from typing import NamedTuple, TypeAlias

from leaderboard.elo import START, expected

STAKE = 24  # The most that one game can move.

Who: TypeAlias = tuple[int, ...]  # A player's id, or a pair's two in order. A deleted player's is negative.


class Played(NamedTuple):
    at: datetime
    winners: Who
    losers: Who


class Row(NamedTuple):
    who: Who
    elo: int
    wins: int
    losses: int
    gain: int
    climb: int  # Places gained, among all who had played before the period.


def table(
    games: Iterable[Played], since: datetime | None = None, until: datetime | None = None, *, pairs: bool = False
) -> list[Row]:
    """Those who played in the period, best first by their ELO at its end. `games` are all of them, oldest first."""
    elo: dict[Who, float] = {}
    before: dict[Who, float] = {}
    wins, losses = Counter[Who](), Counter[Who]()
    for game in games:
        if (until and game.at >= until) or (pairs and not len(game.winners) == len(game.losers) == 2):
            continue
        winners, losers = ([side] if pairs else [(pk,) for pk in side] for side in (game.winners, game.losers))
        won_with, lost_with = (fmean([elo.get(who, START) for who in side]) for side in (winners, losers))
        points = STAKE * expected(lost_with, won_with)
        for side, change, count in ((winners, points, wins), (losers, -points, losses)):
            for who in side:
                elo[who] = elo.get(who, START) + change
                if since and game.at < since:
                    before[who] = elo[who]
                else:
                    count[who] += 1
    was, now = _places(before), _places({who: elo[who] for who in before})

    def row(who: Who) -> Row:
        gain = round(elo[who]) - round(before.get(who, START))
        return Row(who, round(elo[who]), wins[who], losses[who], gain, was.get(who, 0) - now.get(who, 0))

    rows = [row(who) for who in sorted({*wins, *losses}) if min(who) > 0]
    return sorted(rows, key=lambda one: (-one.elo, -one.wins))


def _places(elo: Mapping[Who, float]) -> dict[Who, int]:
    ranked = sorted((who for who in elo if min(who) > 0), key=lambda who: (-elo[who], who))
    return {who: place for place, who in enumerate(ranked)}
