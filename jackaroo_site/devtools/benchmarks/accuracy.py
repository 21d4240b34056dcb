"""The coach reviews games among the ladder's characters: the accuracy of each, and how many errors get a reason."""

import random
from argparse import ArgumentParser
from collections.abc import Iterator
from statistics import fmean, stdev
from typing import Any

from games.bots.arena import play_match
from games.bots.characters import CHARACTERS
from games.bots.coach import Review, review_match
from games.engine import GAMES, RuleSet, SeatView, Shuffler
from games.engine.facts import Fact
from jackaroo_site.devtools.benchmarks import Figures, Say, positive, progress_bar


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--game", choices=GAMES, default="classic_duel")
    parser.add_argument("--games", type=positive, default=176)
    parser.add_argument("--seed", type=int, default=1)


def reviewed(rules: RuleSet, games: int, seed: int) -> Iterator[tuple[list[str], list[Fact], Review]]:
    """Each game's characters by seat, its record and its review. All of them play before any plays again."""
    chance, waiting = random.Random(seed), list[str]()
    for _ in progress_bar(range(games), desc=rules.game, unit="game"):
        waiting = waiting or chance.sample(list(CHARACTERS), len(CHARACTERS))
        seated = [waiting.pop() for _ in rules.seats]

        def choose(view: SeatView, seated: list[str] = seated) -> int:
            return CHARACTERS[seated[view.seat or 0]](view)

        facts = play_match(rules, Shuffler(chance.randbytes(32)), [choose, choose]).facts()
        yield seated, facts, review_match(rules, facts)


def run(options: dict[str, Any], say: Say) -> Figures:
    accuracies: dict[str, list[float]] = {key: [] for key in CHARACTERS}
    explained = []
    for seated, _facts, review in reviewed(GAMES[options["game"]], options["games"], options["seed"]):
        for key, player in zip(seated, review["players"], strict=True):
            accuracies[key] += [] if player["accuracy"] is None else [player["accuracy"]]
        explained += [bool((one["remark"] or {}).get("theme")) for one in review["decisions"] if one["grade"]]
    figures = {"errors": len(explained), "explained": round(fmean(explained or [1]), 3)}
    for key, found in accuracies.items():
        if len(found) > 1:
            figures[f"{key}_accuracy"] = round(fmean(found))
            say(f"{key:9} {fmean(found):3.0f} ± {1.96 * stdev(found) / len(found) ** 0.5:.0f} in {len(found)} games")
    say(f"{figures['explained']:.1%} of {len(explained)} errors have a reason from the board")
    return figures
