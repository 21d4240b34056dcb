"""Win rates on paired deals with the teams swapped, CPU time a decision, and the calibration of the coach's chances."""

import os
import random
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import CommandError

from games.bots import LEVELS, Bot, greedy, search
from games.bots.arena import paired_wins, win_rate
from games.bots.characters import CHARACTERS
from games.bots.coach.chances import round_chances
from games.bots.coach.turns import turns_of
from games.bots.mirror import self_play
from games.bots.value.network import Network
from games.engine import RULE_SETS, SeatView, Shuffler, board_after
from games.engine.notation import NotationError, read_rules, write_board, write_card
from jackaroo_site.devtools.benchmarks import Figures, Say, checkout, positive, progress_bar
from jackaroo_site.devtools.cluster.whole import ROOT

BOTS: dict[str, Bot] = {
    **LEVELS,
    **CHARACTERS,
    "greedy": greedy.choose,
    "heuristic": LEVELS["medium"],
    "network": partial(search.choose, samples=0),
}
PAIRINGS = ["hard:greedy", "hard:heuristic", "medium:easy"]
LADDER = [f"{upper}:{lower}" for lower, upper in pairwise(CHARACTERS)]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--games", type=positive, default=100, help="for each pairing and rule set, rounded up to even")
    parser.add_argument(
        "--rules", type=_rules, nargs="+", default=list(RULE_SETS), help="such as joker, or classic+duel"
    )
    parser.add_argument(
        "--pairings",
        type=_pairing,
        nargs="*",
        default=[_pairing(text) for text in PAIRINGS + LADDER],
        metavar="BOT:RIVAL",
        help=f"each is one of {', '.join(BOTS)}, or a file of weights, which plays without rollouts",
    )
    parser.add_argument("--ladder", action="store_true", help="pair only each character with the one below it")
    parser.add_argument("--against", type=checkout, help="pair only this checkout's `hint` with that one's")
    parser.add_argument("--calibration", type=int, default=1000, metavar="GAMES", help="of self-play; 0 for none")
    parser.add_argument("--seed", type=int, default=1)


def run(options: dict[str, Any], say: Say) -> Figures:
    figures: Figures = {}
    times: dict[str, list[float]] = {}
    for name in options["rules"]:
        deals = _shufflers((options["games"] + 1) // 2, options["seed"])
        if other := options["against"]:
            with _hint(ROOT, name) as ours, _hint(other, name) as theirs:
                figures |= _contest(name, deals, [("hard", ours), (other.name, theirs)], say)
            continue
        for pairing in map(_pairing, LADDER) if options["ladder"] else options["pairings"]:
            timed = [(label, _timed(bot, times.setdefault(label, []))) for label, bot in pairing]
            figures |= _contest(name, deals, timed, say)
        if options["calibration"] > 0:
            figures[f"{name}_calibration_error"] = _calibration(name, options["calibration"], options["seed"], say)
    for label, taken in times.items():
        mean, worst = 1000 * fmean(taken), 1000 * max(taken)
        say(f"{label} takes {mean:.1f} ms of CPU a decision, and {worst:.0f} ms at worst, over {len(taken):,} of them")
        figures |= {f"{label}_mean_ms": round(mean, 2), f"{label}_worst_ms": round(worst, 1)}
    return figures


def _contest(name: str, deals: list[Shuffler], pairing: list[tuple[str, Bot]], say: Say) -> Figures:
    (first, bot), (second, rival) = pairing
    bar = progress_bar(deals, desc=f"{name}: {first} against {second}", unit="pair")
    rate, low, high = win_rate([paired_wins(read_rules(name), shuffler, bot, rival) for shuffler in bar])
    say(f"{name:8} {first} beats {second} {rate:.1%} ({low:.1%} to {high:.1%}) of {2 * len(deals):,} games")
    found = {"": rate, "_low": low, "_high": high, "_games": 2 * len(deals)}
    return {f"{name}_{first}_vs_{second}{part}": round(figure, 4) for part, figure in found.items()}


@contextmanager
def _hint(root: Path, name: str) -> Iterator[Bot]:
    """A checkout's hard bot. A line tells of no strike or empty hand, so medium chooses where those matter."""

    def choose(view: SeatView) -> int:
        if len(view.moves) == 1 or view.struck:
            return LEVELS["medium"](view)
        assert hint.stdout
        hand = ",".join(write_card(view.rules, card) for card in view.hand)
        print(name, write_board(view.board), view.seat, hand, file=hint.stdin, flush=True)
        if not (answer := hint.stdout.readline().strip()) or answer.startswith("{"):
            raise CommandError(f"`hint` in {root} cannot play {name}: {answer or 'it stopped'}")
        for move_id, move in enumerate(view.moves):
            if answer == f"{write_card(view.rules, move.card)} {write_board(board_after(view.board, move))}":
                return move_id
        return LEVELS["medium"](view)

    with TemporaryDirectory() as data:
        environment = os.environ | {"JACKAROO_DATA_DIR": data, "PYTHONPATH": str(root)}
        command = [sys.executable, "-u", "manage.py", "hint"]
        with Popen(command, stdin=PIPE, stdout=PIPE, text=True, cwd=root, env=environment) as hint:
            yield choose


def _rules(text: str) -> str:
    try:
        read_rules(text)
    except NotationError as error:
        raise ArgumentTypeError(error) from error
    return text.lower()


def _pairing(text: str) -> list[tuple[str, Bot]]:
    if len(names := text.split(":")) != 2:
        raise ArgumentTypeError(f"expected BOT:RIVAL, not {text!r}")
    return [(Path(name).stem, BOTS.get(name) or _from_file(Path(name))) for name in names]


def _from_file(path: Path) -> Bot:
    try:
        return partial(search.choose, network=Network.load(path), samples=0)
    except (OSError, ValueError, KeyError, EOFError) as error:
        raise ArgumentTypeError(f"{path} is neither a file of weights nor one of {', '.join(BOTS)}") from error


def _shufflers(count: int, seed: int) -> list[Shuffler]:
    chance = random.Random(seed)
    return [Shuffler(chance.randbytes(32)) for _ in range(count)]


def _timed(bot: Bot, times: list[float]) -> Bot:
    """Turns with a single move are not decisions, and would flatter the mean."""

    def choose(view: SeatView) -> int:
        if len(view.moves) == 1:
            return 0
        started = time.thread_time()
        move_id = bot(view)
        times.append(time.thread_time() - started)
        return move_id

    return choose


def _calibration(name: str, games: int, seed: int, say: Say) -> float:
    """The widest gap, in points, between the mean chance in a tenth and how often the team then won."""
    rules = read_rules(name)
    tenths: list[list[tuple[float, bool]]] = [[] for _ in range(10)]
    outcomes = self_play(rules, _shufflers(games, seed))
    for outcome in progress_bar(outcomes, total=games, desc=f"{name}: calibration", unit="game"):
        for chance in round_chances(rules, list(turns_of(outcome.facts())))[:-1]:
            for team, its in enumerate((chance, 1 - chance)):
                tenths[min(9, int(10 * its))].append((its, outcome.winner == team))
    rows = [[100 * fmean(column) for column in zip(*tenth, strict=True)] for tenth in tenths if tenth]
    widest = max(abs(said - won) for said, won in rows)
    say(f"{name:8} the coach said {' '.join(f'{said:5.1f}' for said, _ in rows)}")
    say(f"{'':8} the team won   {' '.join(f'{won:5.1f}' for _, won in rows)}")
    say(f"{'':8} at most {widest:.1f} points apart, in {games:,} games of the network against itself")
    return round(widest, 1)
