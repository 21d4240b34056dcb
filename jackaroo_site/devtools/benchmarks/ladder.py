"""How true the ratings are, and how well people meet, on a large site and a small one, in simulated time."""

import heapq
import random
import statistics
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from django.core.management import CommandError

from jackaroo_site.devtools.benchmarks import Figures, Say, positive, progress_bar, small_site
from leaderboard import elo, pairing

PASS_SECONDS = 2  # As beat runs it.
ARRIVAL_SECONDS = 2  # On average: arrivals are at random.
PAIR_SHARE = 0.2  # Of tickets. Pairs are drawn afresh, as friends take turns with each other.
GAME_SECONDS = 600


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--players", type=positive, default=1000)
    parser.add_argument("--games", type=positive, default=100, help="for each of them")
    parser.add_argument("--sites", type=positive, default=10, help="of 30 players, whose figures are averaged")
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
            "gap between the sides {median_team_gap} points; pairing took {pairing_cpu_s} s of CPU".format(
                title=title, **found
            )
        )
        figures |= {prefix + name: figure for name, figure in found.items()}
    return figures | small_site.report(options["sites"], options["seed"], say)


def simulate(players: int, games: int, seed: int, *, duels: bool = False) -> Figures:
    """Until too few who still have games to play can be brought together."""
    chance = random.Random(seed)
    truth = [chance.gauss(elo.START, small_site.SKILL_DEVIATION) for _ in range(players)]
    skills = [elo.Skill()] * players
    idle, numbers = list(range(players)), count()
    playing: list[tuple[float, int]] = []
    queue: dict[pairing.Party, float] = {}
    waits: list[float] = []
    gaps: list[float] = []
    arrival = last_match = 0.0
    met = defaultdict[tuple[int, int], elo.Meetings](elo.Meetings)  # The run takes under a week, so all count.
    cpu = 0.0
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
            began = time.process_time()
            tables = pair_up(list(queue))
            cpu += time.process_time() - began
            for table in tables:
                waits += [now - queue.pop(party) for party in table.parties]
                gaps.append(table.gap)
                seated = [seeker.id for seeker in table.seats]
                _play(seated, truth, skills, chance, met)
                for player in seated:
                    if skills[player].games < games:
                        heapq.heappush(playing, (now + GAME_SECONDS, player))
                last_match = now
                progress.update()
            if not (idle or playing) and now - last_match > GAME_SECONDS:
                break
    correlation = small_site.rank_correlation(truth, [skill.value for skill in skills])
    return {
        "games_each": round(statistics.fmean(skill.games for skill in skills), 1),
        "rank_correlation": round(correlation, 3),
        "median_wait_s": round(statistics.median(waits), 1),
        "p95_wait_s": round(statistics.quantiles(waits, n=20)[-1], 1),
        "median_team_gap": statistics.median(gaps),
        "pairing_cpu_s": round(cpu, 2),
    }


def _play(
    seated: Sequence[int],
    truth: Sequence[float],
    skills: list[elo.Skill],
    chance: random.Random,
    met: dict[tuple[int, int], elo.Meetings],
) -> None:
    winner = small_site.draw_winner(seated, truth, chance)
    for seat, whole in enumerate(elo.table_odds([skills[player] for player in seated])):
        player, rivals = seated[seat], seated[1 - seat % 2 :: 2]
        odds = elo.damped(whole, [met[player, rival] for rival in rivals])
        change = odds.win if seat % 2 == winner else odds.loss
        skills[player] = elo.Skill(skills[player].value + change, skills[player].games + 1)
        for rival in rivals:
            met[player, rival] = met[player, rival].after(change, len(rivals))
