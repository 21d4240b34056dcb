"""Bots against bots."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, pvariance
from typing import NamedTuple

from games.bots import Bot
from games.engine import Event, RuleSet, Shuffler, Team, apply_move, new_match, seat_view, team_of
from games.engine.facts import Fact, facts_of

_Z = NormalDist().inv_cdf(0.975)


class Outcome(NamedTuple):
    winner: Team
    versions: list[list[Event]]  # What led to each state.

    def facts(self) -> list[Fact]:
        """As a record holds them. A version's first fact bears the time, and none passes here."""
        stamped = ((facts[0] | {"at": 0}, *facts[1:]) for facts in map(facts_of, self.versions))
        return [fact for facts in stamped for fact in facts]


class WinRate(NamedTuple):
    rate: float
    low: float
    high: float


def play_match(rules: RuleSet, shuffler: Shuffler, teams: Sequence[Bot]) -> Outcome:
    """A whole match, with each team played by its own bot."""
    state, events = new_match(rules, shuffler)
    versions = [events]
    while state.winner is None:
        view = seat_view(state, state.turn)
        state, events = apply_move(state, view.moves[teams[team_of(state.turn)](view)])
        versions.append(events)
    return Outcome(state.winner, versions)


def paired_wins(rules: RuleSet, shuffler: Shuffler, bot: Bot, rival: Bot) -> int:
    """How many of two matches `bot` wins, on the same deals with the teams swapped."""
    first, second = play_match(rules, shuffler, (bot, rival)), play_match(rules, shuffler, (rival, bot))
    return (first.winner == 0) + (second.winner == 1)


def win_rate(pairs: Sequence[int]) -> WinRate:
    """The rate and Wilson's 95% interval, from each pair's wins.

    Where the games of a pair tend to go the same way, they count for fewer than two. They never count for more.
    """
    rate, games = fmean(pairs) / 2, 2.0 * len(pairs)
    if spread := pvariance(pairs) / 4:
        games = min(games, len(pairs) * rate * (1 - rate) / spread)
    centre = rate + _Z**2 / (2 * games)
    reach = _Z * sqrt(rate * (1 - rate) / games + _Z**2 / (4 * games**2))
    scale = 1 + _Z**2 / games
    return WinRate(rate, max(0, (centre - reach) / scale), min(1, (centre + reach) / scale))
