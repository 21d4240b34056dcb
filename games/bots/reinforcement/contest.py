"""One network against another, with no rollouts. A point between two good networks shows only in thousands of games."""

import math

import numpy as np

from games.bots.arena import WinRate, win_rate
from games.bots.reinforcement.learner import Learner
from games.bots.reinforcement.selfplay import TABLES, Hall
from games.bots.value.network import Network
from games.bots.value.reach import Array
from games.engine import RuleSet


def contest(rules: RuleSet, network: Network, rival: Network, games: int, seed: int) -> WinRate:
    """How often `network` wins, in at least that many games. Each deal is played twice, with the teams swapped."""
    pairs = min(TABLES, math.ceil(games / 2))
    hall = _Swapped(rules, seed, pairs, Learner(network), Learner(rival))
    wins: list[list[bool]] = [[] for _ in hall.tables]
    each, rounds = math.ceil(games / len(wins)), hall.rounds(hall.values)
    while min(map(len, wins)) < each:
        played = next(rounds)
        wins[played.table].append(played.winner == played.table % 2)
    return win_rate(np.array([won[:each] for won in wins]).reshape(pairs, 2, each).sum(1).ravel().tolist())


class _Swapped(Hall):
    """Tables in pairs, which meet the same cards. The first network is team 0 at even tables, and team 1 at odd."""

    def __init__(self, rules: RuleSet, seed: int, pairs: int, *players: Learner) -> None:
        self.seed, self.sides = seed, players
        self.begun, self.shuffles = np.zeros((2, 2 * pairs), np.int64)
        super().__init__([rules], np.random.default_rng(seed), 2 * pairs)

    def values(self, positions: Array, traits: Array) -> Array:
        sides = ((self.tables["turn"] + np.arange(len(self.tables))) % 2).repeat(np.diff(self.ends, prepend=0))
        values = np.zeros(len(positions), np.float32)
        for side in np.unique(sides):
            values[sides == side] = self.sides[side].values(positions[sides == side], traits[:, sides == side])
        return values

    def _clear(self, numbers: Array) -> None:
        super()._clear(numbers)
        self.begun[numbers] += 1
        self.tables["leader"][numbers] = self.shuffles[numbers] = 0

    def _shuffle_keys(self, numbers: Array) -> Array:
        self.shuffles[numbers] += 1
        seeds = ([self.seed, number // 2, self.begun[number], self.shuffles[number]] for number in numbers)
        return np.reshape([np.random.default_rng(seed).random(54) for seed in seeds], (-1, 54))
