"""The whole of training: one network learns every rule set, then a copy of it studies each."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from games.bots.training.learner import Learner, untrained
from games.bots.training.selfplay import TABLES, Hall, lessons
from games.bots.value.network import Network
from games.engine import CLASSIC, COMPLEX, JOKER, RuleSet

GAMES_A_LESSON = 64
ONLOOKING = 0.08  # The share of onlookers' views that are taught, for the rollouts and the coach's graph.
HOUSE_SWITCHES = (
    "king_moves",
    "king_sweeps",
    "five_pushes",
    "ten_strikes",
    "queen_strikes",
    "strike_random",
    "folding",
    "walls",
    "kill_own_team",
)


class Stage(NamedTuple):
    name: str
    share: float  # Of all the games.
    rule_sets: tuple[RuleSet, ...]
    rates: tuple[float, float]  # The first and the last.
    first_decay: float  # λ falls from this to 0.6. An untrained network has no guesses worth learning from.


SHARED = Stage("shared", 0.44, (CLASSIC, CLASSIC, COMPLEX, JOKER), (1e-3, 4e-4), 0.97)
STAGES = (
    SHARED,
    Stage("classic", 0.32, (CLASSIC,), (4e-4, 1.5e-5), 0.6),
    Stage("complex", 0.13, (COMPLEX,), (4e-4, 1.5e-5), 0.6),
    Stage("joker", 0.11, (JOKER,), (4e-4, 1.5e-5), 0.6),
)


class Progress(NamedTuple):
    stage: str
    games: int  # In this lesson.
    stage_ends: bool
    error: float
    turns_per_game: float
    network: Network  # It goes on changing, so save or copy it.


def train(games: int, seed: int) -> Iterator[Progress]:
    """Report after every lesson. The same arguments give the same networks."""
    chance = np.random.default_rng(seed)
    start = untrained(chance)
    for stage in STAGES:
        learner = Learner(start)
        yield from _study(stage, learner, max(1, round(games * stage.share)), chance)
        if stage is SHARED:
            start = learner.network


def _study(stage: Stage, learner: Learner, games: int, chance: np.random.Generator) -> Iterator[Progress]:
    # One game in six is under house rules.
    rule_sets = [house_rules(base, chance) for base in stage.rule_sets for _ in range(100)]
    hall = Hall([*rule_sets, *stage.rule_sets * 500], chance, min(TABLES, games))
    rounds = hall.rounds(learner.values)
    for done in range(0, games, GAMES_A_LESSON):
        played = list(islice(rounds, min(GAMES_A_LESSON, games - done)))
        rate = stage.rates[0] * (stage.rates[1] / stage.rates[0]) ** (done / games)
        decay = 0.6 + (stage.first_decay - 0.6) * 0.5 ** (done / 4000)
        positions, targets = zip(*(lessons(one, decay, ONLOOKING, chance) for one in played), strict=True)
        traits = hall.traits.T[:, [one.rules for one in played]].repeat([len(taught) for taught in targets], 1)
        error = learner.study(np.concatenate(positions), traits, np.concatenate(targets), rate, chance)
        turns = sum(len(one.guesses) for one in played) / len(played)
        yield Progress(stage.name, len(played), done + len(played) == games, error, turns, learner.network)


def house_rules(base: RuleSet, chance: np.random.Generator) -> RuleSet:
    """`base` with a few switches thrown."""
    thrown: dict[str, Any] = {name: not getattr(base, name) for name in HOUSE_SWITCHES if chance.random() < 0.25}
    rules = replace(base, **thrown)
    return replace(rules, folding=rules.folding and not rules.five_pushes)
