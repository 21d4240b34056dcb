"""How true the ratings are, and how quick and even the matchmaking is: the real functions, in simulated time."""

import heapq
import random
import statistics
from argparse import ArgumentParser
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from django.core.management import CommandError

from jackaroo_site.devtools.benchmarks import Figures, Say, positive, progress_bar
from leaderboard import elo, pairing

SKILL_DEVIATION = 150
PASS_SECONDS = 2  # As beat runs it.
ARRIVAL_SECONDS = 2  # On average: arrivals are at random.
PAIR_SHARE = 0.2  # Of tickets. Pairs are drawn afresh, as friends take turns with each other.
GAME_SECONDS = 600


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--players", type=positive, default=1000)
    parser.add_argument("--games", type=positive, default=100, help="for each of them")
    parser.add_argument("--seed", type=int, default=1)


def run(options: dict[str, Any], say: Say) -> Figures:
    if options["players"] < 8:
        raise CommandError("--players must be 8 or more.")
    figures: Figures = {}
    for prefix, title in (("", "Four players"), ("duel_", "Duels")):
        found = simulate(options["players"], options["games"], options["seed"], duels=bool(prefix))
        say(
            "{title}, {games_each} games each: rank correlation of rating with true skill {rank_correlation}; "
            "wait {median_wait_s} s (95%: {p95_wait_s}); "
            "gap between the sides {median_team_gap} points".format(title=title, **found)
        )
        figures |= {prefix + name: figure for name, figure in found.items()}
    return figures


def simulate(players: int, games: int, seed: int, *, duels: bool = False) -> Figures:
    """Until too few who still have games to play can be brought together."""
    chance = random.Random(seed)
    truth = [chance.gauss(elo.START, SKILL_DEVIATION) for _ in range(players)]
    skills = [elo.Skill()] * players
    idle, numbers = list(range(players)), count()
    playing: list[tuple[float, int]] = []
    queue: dict[pairing.Party, float] = {}
    waits: list[float] = []
    gaps: list[float] = []
    arrival = last_match = 0.0
    met: Counter[frozenset[int]] = Counter()  # The whole run takes less than a week, so every repeat counts.
    pair_up = pairing.pair_duels if duels else pairing.pair_up
    with progress_bar(total=players * games // (2 if duels else 4), desc="matches") as progress:
        for now in count(PASS_SECONDS, PASS_SECONDS):
            while playing and playing[0][0] <= now:
                idle.append(heapq.heappop(playing)[1])
            while arrival <= now:
                size = min(len(idle), 2 if chance.random() < PAIR_SHARE and not duels else 1)
                if drawn := [idle.pop(chance.randrange(len(idle))) for _ in range(size)]:
                    seekers = tuple(pairing.Seeker(player, skills[player].value) for player in drawn)
                    queue[pairing.Party(next(numbers), seekers, 0)] = arrival
                arrival += chance.expovariate(1 / ARRIVAL_SECONDS)
            queue = {replace(party, waited=now - since): since for party, since in queue.items()}
            for table in pair_up(list(queue)):
                waits += [now - queue.pop(party) for party in table.parties]
                gaps.append(table.gap)
                seated = [seeker.id for seeker in table.seats]
                _play(seated, truth, skills, chance, met[frozenset(seated)] if duels else 0)
                met[frozenset(seated)] += 1
                for player in seated:
                    if skills[player].games < games:
                        heapq.heappush(playing, (now + GAME_SECONDS, player))
                last_match = now
                progress.update()
            if not (idle or playing) and now - last_match > GAME_SECONDS:
                break
    correlation = statistics.correlation(_ranks(truth), _ranks([skill.value for skill in skills]))
    return {
        "games_each": round(statistics.fmean(skill.games for skill in skills), 1),
        "rank_correlation": round(correlation, 3),
        "median_wait_s": round(statistics.median(waits), 1),
        "p95_wait_s": round(statistics.quantiles(waits, n=20)[-1], 1),
        "median_team_gap": statistics.median(gaps),
    }


def _play(
    seated: Sequence[int], truth: Sequence[float], skills: list[elo.Skill], chance: random.Random, repeats: int
) -> None:
    """The winner is drawn by the teams' true skills, which the ratings never see."""
    strengths = (statistics.fmean(truth[player] for player in seated[team::2]) for team in (0, 1))
    winner = 0 if chance.random() < elo.expected(*strengths) else 1
    for seat, whole in enumerate(elo.table_odds([skills[player] for player in seated])):
        (value, games), odds = skills[seated[seat]], elo.damped(whole, repeats)
        skills[seated[seat]] = elo.Skill(value + (odds.win if seat % 2 == winner else odds.loss), games + 1)


def _ranks(values: Sequence[float]) -> list[float]:
    """Equal values share the mean of their ranks, as Spearman's coefficient asks."""
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]
