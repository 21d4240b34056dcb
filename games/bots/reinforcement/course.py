"""The whole of training: one network learns every rule set, then a copy of it studies each, for four or for two."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from games.bots.reinforcement.learner import FIRST, Learner, untrained, widened
from games.bots.reinforcement.selfplay import TABLES, Hall, lessons
from games.bots.value.network import Network
from games.engine import CLASSIC, COMPLEX, DUELS, JOKER, RuleSet

GAMES_A_LESSON = 64
LESSONS_A_WAKING = 100
DECAY = 0.4  # The λ of TD(λ).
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
    "seven_splits_any",
    "quick_start",
    "red_jack_moves",
    "red_queen_strikes",
    "two_fields",
    "gate_blocks",
    "pass_one",
)


class Stage(NamedTuple):
    games: int
    rule_sets: tuple[RuleSet, ...]
    first_rate: float
    span: int  # The rate falls with the root of 1 + the games played ÷ this. So a stage can stop anywhere.
    first_decay: float = DECAY  # λ falls from this. An untrained network has no guesses worth learning from.
    width: int = FIRST


SHARED = "shared"
STAGES = {
    SHARED: Stage(50_048, (CLASSIC, CLASSIC, COMPLEX, JOKER), 1e-3, 30_000, first_decay=0.97),
    "classic": Stage(110_016, (CLASSIC,), 5e-4, 6_000, width=192),
    "complex": Stage(96_000, (COMPLEX,), 8e-4, 8_000),
    "joker": Stage(192_000, (JOKER,), 8e-4, 8_000),
    "classic_duel": Stage(256_000, (DUELS["classic"],), 1e-3, 24_000),
    "complex_duel": Stage(512_000, (DUELS["complex"],), 1e-3, 24_000),
    "joker_duel": Stage(448_000, (DUELS["joker"],), 1e-3, 24_000),
}
GAMES = sum(stage.games for stage in STAGES.values())


class Lesson(NamedTuple):
    games: int
    error: float
    turns_per_game: float
    network: Network  # It goes on changing, so save or copy it.


def scaled(name: str, games: int) -> Stage:
    """That stage of a course of `games` in all."""
    stage, scale = STAGES[name], games / GAMES
    return stage._replace(games=max(1, round(stage.games * scale)), span=max(1, round(stage.span * scale)))


def study(name: str, course_games: int, seed: int, start: Network | None, after: int = 0) -> Iterator[Lesson]:
    """One stage, lesson by lesson, from `after` games into it. Each has its own random numbers."""
    stage = scaled(name, course_games)
    chance = np.random.default_rng([seed, list(STAGES).index(name), after])
    learner = Learner(widened(start or untrained(chance), stage.width, chance))
    # One game in six is under house rules.
    rule_sets = [house_rules(base, chance) for base in stage.rule_sets for _ in range(100)]
    hall = Hall([*rule_sets, *stage.rule_sets * 500], chance, min(TABLES, stage.games))
    rounds = hall.rounds(learner.values)
    for done in range(after, stage.games, GAMES_A_LESSON):
        number = done // GAMES_A_LESSON
        played = list(islice(rounds, min(GAMES_A_LESSON, stage.games - done)))
        rate = stage.first_rate / (1 + done / stage.span) ** 0.5
        decay = DECAY + (stage.first_decay - DECAY) * 0.5 ** (done / 4000)
        positions, targets = zip(*(lessons(one, decay, ONLOOKING, chance) for one in played), strict=True)
        traits = hall.traits.T[:, [one.rules for one in played]].repeat([len(taught) for taught in targets], 1)
        if number % LESSONS_A_WAKING == 0:
            learner.wake(np.concatenate(positions), traits, chance)
        error = learner.study(np.concatenate(positions), traits, np.concatenate(targets), rate, chance)
        learner.settle(6 / (number + 6))  # Mostly the last third of the games so far.
        yield Lesson(len(played), error, sum(len(one.guesses) for one in played) / len(played), learner.settled)


def house_rules(base: RuleSet, chance: np.random.Generator) -> RuleSet:
    """`base` with a few switches thrown."""
    thrown: dict[str, Any] = {name: not getattr(base, name) for name in HOUSE_SWITCHES if chance.random() < 0.2}
    rules = replace(base, **thrown)
    return replace(rules, folding=rules.folding and not rules.five_pushes)
