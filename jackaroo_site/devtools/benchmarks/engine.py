"""Turns a second in random play: list every legal move, choose one and make it, deals and shuffles included.

The time is the process's own, so that other work on the machine counts for little.
"""

import random
import time
from argparse import ArgumentParser
from typing import Any

from games.engine import RULE_SETS, Shuffler, apply_move, legal_moves, new_match
from jackaroo_site.devtools.benchmarks import Figures, Say, positive, progress_bar


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--games", type=positive, default=300, help="for each rule set")
    parser.add_argument("--seed", type=int, default=1)


def run(options: dict[str, Any], say: Say) -> Figures:
    figures: dict[str, float] = {}
    for name, rules in RULE_SETS.items():
        chance, turns, seconds = random.Random(options["seed"]), 0, 0.0
        for _ in progress_bar(range(options["games"]), desc=name, unit="game"):
            started = time.process_time()
            state, _events = new_match(rules, Shuffler(chance.randbytes(32)))
            while state.winner is None:
                state, _events = apply_move(state, chance.choice(legal_moves(state)))
                turns += 1
            seconds += time.process_time() - started
        figures[f"{name}_turns_per_s"] = round(turns / seconds)
        figures[f"{name}_turns_per_game"] = round(turns / options["games"])
        say(f"{name:8} {turns / seconds:8,.0f} turns a second, {turns / options['games']:.0f} turns a game")
    return figures
