"""The arithmetic of ratings. Whole points only, so that what a player is shown is exactly what is stored."""

from collections.abc import Sequence
from math import ceil, floor
from statistics import fmean
from typing import NamedTuple

START = 1500
PROVISIONAL_GAMES = 10
SETTLED_GAMES = 30
PLACED_GAMES, PLACED_OPPONENTS = 10, 5  # What a place on a ladder needs.
# Against one opponent, in `timing.REPEAT_PERIOD`: the games at whole stakes, and the most to be won or lost in all.
WHOLE_GAMES, ALLOWANCE = 3, 32


class Skill(NamedTuple):
    value: int = START
    games: int = 0


class Odds(NamedTuple):
    """What a win and a loss would add to a rating. `loss` is negative."""

    win: int
    loss: int


class Meetings(NamedTuple):
    """What a rating has lately had to do with one opponent. Two opponents share a game's points equally."""

    games: int = 0
    gained: float = 0

    def after(self, change: int, opponents: int) -> "Meetings":
        return Meetings(self.games + 1, self.gained + change / opponents)


def k_factor(games: int) -> int:
    """For somebody who has already played so many games."""
    if games < PROVISIONAL_GAMES:
        return 40
    return 24 if games < SETTLED_GAMES else 16


def expected(ours: float, theirs: float) -> float:
    return 1 / (1 + float(10 ** ((theirs - ours) / 400)))


def odds(games: int, ours: float, theirs: float) -> Odds:
    """However uneven the teams, a game is worth a point."""
    k, chance = k_factor(games), expected(ours, theirs)
    return Odds(max(1, round(k * (1 - chance))), -max(1, round(k * chance)))


def team_ratings(seats: Sequence[Skill]) -> tuple[float, float]:
    return fmean(skill.value for skill in seats[0::2]), fmean(skill.value for skill in seats[1::2])


def table_odds(seats: Sequence[Skill]) -> list[Odds]:
    """For two or four players in the order of their seats."""
    teams = team_ratings(seats)
    return [odds(skill.games, teams[seat % 2], teams[1 - seat % 2]) for seat, skill in enumerate(seats)]


def damped(stake: Odds, met: Sequence[Meetings]) -> Odds:
    """So that second accounts buy little. `met` has an entry for each opponent.

    The limit is on what is gained in all, not on games, so two friends go on moving towards their true ratings.
    """
    may_win = max(0, floor(len(met) * (ALLOWANCE - max(each.gained for each in met))))
    may_lose = max(1, floor(len(met) * (ALLOWANCE + min(each.gained for each in met))))
    is_often = min(each.games for each in met) >= WHOLE_GAMES
    share = 0.5 if is_often or not (may_win and may_lose > 1) else 1
    return Odds(min(may_win, ceil(stake.win * share)), -min(may_lose, ceil(-stake.loss * share)))


def is_placed(games: int, opponents: int) -> bool:
    return games >= PLACED_GAMES and opponents >= PLACED_OPPONENTS


def halved(loss: int) -> int:
    """The odd point is the player's."""
    return -(-loss // 2)
