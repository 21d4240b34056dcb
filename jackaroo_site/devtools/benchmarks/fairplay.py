"""How often the fair-play checks flag honest players and cheats, what they cost, and what sharing is worth."""

import pickle
import random
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, pstdev
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from games.bots import LEVELS, fairplay, search
from games.bots.arena import win_rate
from games.bots.characters import CHARACTERS
from games.bots.fairplay import ENOUGH, Question, Score, Sign
from games.bots.value.network import Network, network_for
from games.engine import GAMES, RuleSet, Team, team_of
from games.engine.facts import Fact
from games.engine.snapshot import dump_rules
from jackaroo_site.devtools.benchmarks import Figures, Say, positive, progress_bar, suspects
from jackaroo_site.devtools.benchmarks.suspects import Player, half, plain, reader, searcher

T = TypeVar("T")
CAREERS = 20_000


class Kind(NamedTuple):
    """Who sits at the table. Cheats play against their honest selves, and only their own cheat is looked for."""

    players: Sequence[Player]  # Taking the seats in turn.
    signs: Sequence[Sign] = tuple(Sign)
    rival: Player | None = None


def kinds(shipped: Network, other: Network) -> dict[str, Kind]:
    easy, medium, honest = plain(LEVELS["easy"]), plain(LEVELS["medium"]), searcher(other)
    network, sharer, hard = partial(search.choose, network=other, samples=0), searcher(other, 2), plain(LEVELS["hard"])
    cards = [Sign.SHARING, Sign.PEEKING]
    return {
        "characters": Kind([plain(CHARACTERS[name]) for name in ("chick", "turtle", "scorpion", "hedgehog")]),
        "levels": Kind([easy, medium]),
        "strong": Kind([plain(CHARACTERS["fox"]), plain(partial(search.choose, network=other))]),
        "twin": Kind([searcher(shipped)]),  # The bot's own network, with guesses of its own.
        "deeper": Kind([plain(partial(search.choose, samples=16))], [Sign.BOT]),  # The bot itself, given more time.
        "networks": Kind([plain(CHARACTERS["fox"]), plain(network)], cards),
        "uneven": Kind([medium, plain(network), easy, medium], cards),
        "hard": Kind([hard], cards),
        "readers": Kind([reader(other, network)], [Sign.SHARING]),
        "habits": Kind([*[reader(other, LEVELS["easy"])] * 2, easy, easy], [Sign.SHARING]),
        "sharing": Kind([sharer], [Sign.SHARING], honest),
        "half_sharing": Kind([half(sharer, honest)], [Sign.SHARING], honest),
        "simple_sharing": Kind([suspects.planner], [Sign.SHARING], medium),
        "peeking": Kind([searcher(other, 1)], [Sign.PEEKING], honest),
        "copying": Kind([hard], [Sign.BOT], medium),
        "hinting": Kind([suspects.hinted], [Sign.HINT], medium),
        "half_copying": Kind([half(hard, medium)], [Sign.BOT], medium),
    }


def add_arguments(parser: ArgumentParser) -> None:
    network = network_for(GAMES["classic"])
    names = list(kinds(network, network))
    parser.add_argument("--kinds", nargs="+", choices=names, default=names, metavar="KIND", help=", ".join(names))
    parser.add_argument("--games", type=positive, default=4, help="to examine, of each kind")
    parser.add_argument("--worth", type=positive, default=0, metavar="GAMES", help="to play for each cheat's win rate")
    parser.add_argument("--rules", choices=GAMES, default="classic")
    parser.add_argument("--weights", type=_network, help="another network for the players, in place of the detector's")
    parser.add_argument("--cache", type=Path, help="a folder that keeps games and scores for a later, longer run")


def run(options: dict[str, Any], say: Say) -> Figures:
    rules = GAMES[options["rules"]]
    figures: Figures = {}
    everyone = kinds(network_for(rules), options["weights"] or network_for(rules))
    honest: dict[Sign, list[Score]] = defaultdict(list)
    with TemporaryDirectory() as spare:
        for name in options["kinds"]:
            table = _Table(rules, name, everyone[name], options["cache"] or Path(spare))
            if rules.duel and table.kind.signs == [Sign.SHARING]:
                continue
            scores, seconds = table.scores(options["games"])
            for sign, found in scores.items():
                figures |= _report(name, sign, found, say, is_cheat=bool(table.kind.rival))
                honest[sign] += [] if table.kind.rival else found
            if len(table.kind.signs) == len(Sign):
                say(f"{name:14} a whole check took {fmean(seconds):.1f} s of CPU, and {max(seconds):.1f} s at worst")
                figures[f"{name}_worst_seconds"] = round(max(seconds), 1)
            if table.kind.rival and options["worth"]:
                figures |= table.worth(options["worth"], say)
    for sign, found in honest.items():
        figures |= _report("all honest", sign, found, say, is_cheat=False) if found else {}
    return figures


class _Table(NamedTuple):
    rules: RuleSet
    name: str
    kind: Kind
    cache: Path

    def game(self, number: int) -> tuple[Team, list[Fact]]:
        """The winner and the facts. Cheats play each deal twice, as team 0 and then as team 1."""
        rival, players = self.kind.rival, [*self.kind.players] * 4
        seated = [rival if rival and team_of(seat) != number % 2 else players[seat] for seat in self.rules.seats]

        def play() -> tuple[Team, list[Fact]]:
            outcome = suspects.play(self.rules, f"{self.name} {number // 2 if rival else number}", seated)
            return outcome.winner, outcome.facts()

        return self._kept(f"{number}.game", play)

    def scores(self, games: int) -> tuple[dict[Sign, list[Score]], list[float]]:
        scores, times = defaultdict(list), []
        for number in progress_bar(range(games), desc=self.name, unit="game"):
            answers, seconds = self._kept(f"{number}.scores", partial(self._examine, number))
            times.append(seconds)
            for question, score in answers.items():
                scores[question.sign].append(score)
        return scores, times

    def worth(self, games: int, say: Say) -> Figures:
        numbers = progress_bar(range(0, games, 2), desc=self.name, unit="pair")
        pairs = [(self.game(number)[0] == 0) + (self.game(number + 1)[0] == 1) for number in numbers]
        rate, low, high = win_rate(pairs)
        say(f"{self.name:14} wins {rate:.1%} ({low:.1%} to {high:.1%}) of {2 * len(pairs):,} games")
        return {f"{self.name}_wins": round(rate, 3)}

    def _examine(self, number: int) -> tuple[dict[Question, Score], float]:
        asked = [one for one in fairplay.questions(self.rules.seats) if one.sign in self.kind.signs]
        if self.kind.rival:
            asked = [one for one in asked if team_of(one.seat) == number % 2]
            asked = [one for one in asked if one.sign != Sign.PEEKING or one.other == self.rules.left_of(one.seat)]
        facts, started = self.game(number)[1], time.process_time()
        return fairplay.examine(dump_rules(self.rules), facts, asked), time.process_time() - started

    def _kept(self, what: str, make: Callable[[], T]) -> T:
        path = self.cache / f"{self.rules.game}-{self.name}-{what}"
        if not path.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(make()))
        kept: T = pickle.loads(path.read_bytes())
        return kept


def _report(name: str, sign: Sign, scores: list[Score], say: Say, *, is_cheat: bool) -> Figures:
    """The rates are derived: careers are drawn from these games, with replacement."""
    gains, chance, total = [score.gain for score in scores], random.Random(1), sum(scores, Score())
    if total.variance:
        seen = f"z {fmean(score.z for score in scores):+.2f} ± {pstdev(score.z for score in scores):.2f} a game"
    else:
        seen = f"{total.fitting / max(total.choices, 1):.0%} of {total.choices:,} near-ties"
    rates = {}
    for games in (5, 10, 30) if is_cheat else (100,):
        careers = (fairplay.odds(chance.choices(gains, k=games)) for _ in range(CAREERS))
        rates[games] = fmean(odds >= ENOUGH[sign] for odds in careers)
    flagged = ", ".join(f"{rate:.2%} within {games}" for games, rate in rates.items())
    say(f"{name:14} {sign:8} {len(scores):4} scores, {seen}, gain {fmean(gains):+.2f}; flagged {flagged}")
    return {f"{name.replace(' ', '_')}_{sign}_flagged_in_{games}": rate for games, rate in rates.items()}


def _network(text: str) -> Network:
    try:
        return Network.load(Path(text))
    except (OSError, KeyError, EOFError) as error:
        raise ValueError(text) from error
