"""One file of weights against another, on paired deals and with no rollouts. It needs Numba, as training does."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from threadpoolctl import threadpool_limits

from games.bots.value.network import Network
from games.engine import GAMES
from jackaroo_site.devtools.benchmarks import Figures, Say, positive


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("weights", type=Path)
    parser.add_argument("rivals", type=Path, nargs="+")
    parser.add_argument("--games", type=positive, default=20_000, help="against each rival, at least")
    parser.add_argument("--seed", type=int, default=1)


def run(options: dict[str, Any], say: Say) -> Figures:
    try:
        from games.bots.reinforcement.contest import contest

        network, *rivals = map(Network.load, [options["weights"], *options["rivals"]])
    except ModuleNotFoundError as error:
        raise CommandError(f"this needs {error.name}: pip install '.[train]'") from error
    except (OSError, ValueError, KeyError, EOFError) as error:
        raise CommandError(f"cannot read the weights: {error}") from error
    figures: Figures = {}
    for path, rival in zip(options["rivals"], rivals, strict=True):
        with threadpool_limits(1):
            rate, low, high = contest(GAMES[options["game"]], network, rival, options["games"], abs(options["seed"]))
        say(f"{options['weights']} beats {path} {rate:.1%} ({low:.1%} to {high:.1%})")
        figures |= {f"{path}{part}": round(one, 4) for part, one in [("", rate), ("_low", low), ("_high", high)]}
    return figures
