"""Real games through real sockets, on a private site. docs/performance.md has the method."""

import asyncio
import random
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean
from typing import Any

import psutil
from django.core.management import CommandError

from games.bots import LEVELS
from jackaroo_site.devtools.benchmarks import Figures, Say, checkout, positive, progress_bar
from jackaroo_site.devtools.benchmarks.crowd import stage
from jackaroo_site.devtools.benchmarks.crowd.backstage import Backstage
from jackaroo_site.devtools.benchmarks.crowd.crowd import Crowd
from jackaroo_site.devtools.benchmarks.crowd.table import Seating, Table, Tally
from jackaroo_site.devtools.cluster.programs import Program, free_port, is_listening
from jackaroo_site.devtools.cluster.whole import ROOT, Cluster, Embedded, Site

# The people and the bots' level at each of ten real tables.
MIX = [(1, "medium"), (1, "easy"), (1, "hard"), (2, "medium"), (1, "medium")]
MIX += [(1, "medium"), (1, "easy"), (1, "hard"), (4, "medium"), (1, "medium")]
SETTLING = 8  # Seconds between filling the real tables and measuring.
STRIDE, STEP, RESOLUTION = 1.2, 1.063, 1.07  # Three steps make a stride.
# A number of tables is held while none of these is passed.
LIMITS = {"bots_late_p50_ms": 200, "bots_late_p95_ms": 1000, "p95_ms": 500, "turned_away": 0, "reconnections": 0}
CROWD, CROWD_ARRIVES_IN, STAYERS, RECOVERY = 400, 10, 20, 20
BUSY_TABLES = 50  # Enough to keep one Daphne at work, when each moves the moment that it can.
NEVER, LONGEST_RECOVERY = 3600, 300  # Seconds.
BARE = "jackaroo_site.devtools.benchmarks.crowd.bare:application"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--tables", type=positive, default=500)
    parser.add_argument("--pace", type=float, default=4, help="seconds between a table's moves")
    parser.add_argument("--seconds", type=positive, default=30, help="of each measurement; a third at saturation")
    parser.add_argument("--embedded", action="store_true", help="on `serve`, and not on a cluster")
    parser.add_argument("--first", type=positive, default=30, help="tables that the real mix grows from, to --tables")
    parser.add_argument("--level", choices=list(LEVELS), help="in the real mix, only lone players with these bots")
    parser.add_argument("--beside", type=checkout, nargs="+", default=[], help="other checkouts, to measure first")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--mix", choices=["default", "real"], default="default", help="real: mostly people with bots")
    instead.add_argument("--restart", action="store_true", help="instead: recovery from killing every Daphne")
    instead.add_argument("--overload", action="store_true", help="instead: 400 people come at once, and then leave")


def run(options: dict[str, Any], say: Say) -> Figures:
    if not 0 <= options["pace"] <= 60:
        raise CommandError("--pace must be from 0 to 60 seconds")
    beside = {str(other): _run_on(other, options, say) for other in options["beside"]}
    ours = _run_on(ROOT, options, say)
    for theirs in beside.values():
        numbers = [name for name, figure in theirs.items() if figure and type(figure) in {int, float}]
        theirs["ratios"] = {name: round(ours[name] / theirs[name], 2) for name in numbers}
    return ours | ({"beside": beside} if beside else {})


def _run_on(root: Path, options: dict[str, Any], say: Say) -> Figures:
    say(f"The site in {root}:")
    variables: dict[str, Any] = {"PYTHONPATH": root}
    if options["mix"] == "real" or options["overload"]:  # Here everyone has one address.
        variables |= {"JACKAROO_EMPTY_TABLES_PER_ADDRESS": 1_000_000}
    else:  # Seating takes a while, during which no clock may run out.
        variables |= {"JACKAROO_TURN_SECONDS": 2 * NEVER, "JACKAROO_BOT_DELAY": NEVER}
    with (
        tempfile.TemporaryDirectory(prefix="jackaroo-bench-") as folder,
        (Embedded if options["embedded"] else Cluster)(Path(folder), **variables) as site,
        Backstage(site.environment) as backstage,
    ):
        bench = Bench(site, backstage, options["tables"], options["pace"], options["seconds"], say)
        if options["overload"]:
            return bench.overload(options["level"] or "medium")
        if options["mix"] == "real":
            return bench.most_held(options["first"], [(1, options["level"])] if options["level"] else MIX)
        bench.warm_up()
        return bench.restart() if options["restart"] else bench.steady() | bench.saturated()


@dataclass
class Bench:
    site: Site
    backstage: Backstage
    tables: int
    pace: float
    seconds: int
    say: Say

    def most_held(self, first: int, mix: Sequence[tuple[int, str]]) -> Figures:
        """Up in strides until the site falls behind, and then up in steps from the most that it held."""
        held: Figures = {}
        tables, most, too_many, lost = min(first, self.tables), 0, 0, 0
        while tables > most:
            with self.crowd() as crowd:  # Afresh after falling behind, whose backlog would count against fewer tables.
                kinds, seated = cycle(mix), 0
                while tables > seated:
                    self.fill(crowd, list(islice(kinds, tables - seated)))
                    figures = self.measure(crowd, self.seconds, f"{tables} tables") | {"tables": tables}
                    if passed := [name for name, limit in LIMITS.items() if figures[name] > limit]:
                        too_many = tables
                    else:
                        most, held = tables, figures
                    self.say(f"  not held, for {', '.join(passed)}" if passed else "  held")
                    seated, tables = tables, next_to_try(most, too_many, self.tables) if first < self.tables else 0
                lost += self.lost(crowd)
        self.say(f"Held {most} tables" + (", and no more were tried" if most == self.tables else ""))
        return (held or figures) | {"mix": "real", "most_tables_held": most, "lost": lost}

    def fill(self, crowd: Crowd, kinds: Sequence[tuple[int, str]]) -> None:
        for done in progress_bar(range(0, len(kinds), 5), desc="seating"):
            batch = kinds[done : done + 5]
            for (_, level), seating in zip(batch, self.backstage.run(stage.seat_parties, batch), strict=True):
                crowd.start(crowd.occupy(seating, level))
        time.sleep(min(SETTLING, self.seconds))

    def overload(self, level: str) -> Figures:
        tables: dict[int, Table] = {}

        async def come(number: int) -> None:
            await asyncio.sleep(random.uniform(0, CROWD_ARRIVES_IN))
            tables[number] = await crowd.come_in(1, level)
            await tables[number].attend()

        with Crowd(self.site.port) as crowd:
            visits = [crowd.start(come(number)) for number in range(CROWD)]
            time.sleep(CROWD_ARRIVES_IN)
            crowded = self.measure(crowd, self.seconds, f"{CROWD} people")
            seated = [visits[number] for number, table in list(tables.items()) if table.version > 0]
            self.say(f"{len(seated)} were let in. All but {STAYERS} now leave.")
            for visit in set(visits) - set(seated[:STAYERS]):
                visit.cancel()
            time.sleep(RECOVERY - 5)
            late = self.measure(crowd, 5, f"{RECOVERY - 5} to {RECOVERY} s later")["bots_late_p50_ms"]
            return crowded | {"let_in": len(seated), "recovered_bots_late_p50_ms": late, "lost": self.lost(crowd)}

    def warm_up(self) -> None:
        """What a process loads and caches for its first moves and rematches is no part of the cost of the next."""
        with self.crowd(([0, -1] * 6)[: self.tables], rematches=True) as crowd:
            self.play(crowd, 0, self.seconds / 6, "Warming up")

    def steady(self) -> Figures:
        """Any turn of its game is as likely as another, so that games end at the rate of a real evening."""
        empty, sockets = self.megabytes("web"), 4 * self.tables
        with self.crowd(random.Random(1).choices(range(1_000_000), k=self.tables), rematches=True) as crowd:
            figures = self.play(crowd, self.pace, self.seconds, f"{self.tables} tables")
            figures["kb_per_socket"] = round(1000 * (self.megabytes("web") - empty) / sockets, 1)
            figures["lost"] = self.lost(crowd)
        figures["queries_per_move"] = round(self.backstage.run(stage.queries_a_move), 2)
        self.say("  {queries_per_move} queries a move, {kb_per_socket} kB a socket, {lost} lost".format(**figures))
        return figures | {"tables": self.tables, "sockets": sockets}

    def saturated(self) -> Figures:
        tables, seconds = min(self.tables, BUSY_TABLES), self.seconds / 3
        with self.crowd([0] * tables, rounds=3, port=self.site.web_ports[0]) as crowd:
            ours = self.play(crowd, 0, seconds, "One Daphne at saturation")["moves_per_s"]
        size, port = round(fmean(crowd.tally.view_sizes)), free_port()
        relay = self.site.add("bare", sys.executable, "-m", "daphne", "--verbosity=0", f"--port={port}", BARE)
        relay.environment = self.site.environment | {"PYTHONPATH": str(ROOT)}
        relay.is_ready = lambda: is_listening(port)
        relay.start()
        with Crowd(port, [Seating(f"{size}-{each}", dict.fromkeys(range(4), "")) for each in range(tables)]) as crowd:
            bare = self.play(crowd, 0, seconds, f"A bare consumer, with messages of {size:,} bytes")["moves_per_s"]
        return {"saturated_moves_per_s": ours, "bare_moves_per_s": bare, "ratio_to_bare": round(ours / bare, 3)}

    def restart(self) -> Figures:
        """Every page reconnects at once. The yardstick is their arrival a few tables at a time, with no play."""
        daphnes = [part for name, part in self.site.parts.items() if name.startswith("web")]
        with self.crowd([10] * self.tables, rounds=3) as crowd:
            self.play(crowd, self.pace, self.seconds / 6, f"{self.tables} tables")
            for step in (Program.kill, Program.launch):
                for daphne in daphnes:
                    step(daphne)
            before = {table: table.latest for table in crowd.tables}
            crowd.play(self.pace)
            for daphne in daphnes:
                daphne.wait_until_ready()
            began = time.monotonic()
            if not crowd.wait_until(lambda table: table.version > before[table], LONGEST_RECOVERY):
                raise CommandError(f"some tables had not moved after {LONGEST_RECOVERY} seconds")
            recovery, arrival = round(time.monotonic() - began, 1), round(crowd.arrival_seconds, 1)
        self.say(f"{self.tables} tables came in order in {arrival} s, and had all moved {recovery} s after a restart")
        return {"tables": self.tables, "arrival_s": arrival, "recovery_s": recovery}

    @contextmanager
    def crowd(
        self, turns: Sequence[int] = (), *, rounds: int = 1, port: int = 0, rematches: bool = False
    ) -> Iterator[Crowd]:
        """Closing thousands of sockets is work, so the next crowd waits until the site is calm."""
        for _ in range(60):
            before = self.cpu_seconds().total()
            time.sleep(0.5)
            if self.cpu_seconds().total() - before < 0.1:
                break
        seatings = self.backstage.run(stage.seat_tables, turns, rounds=rounds)
        with Crowd(port or self.site.port, seatings, rematches=rematches) as crowd:
            yield crowd
            self.backstage.run(stage.close_tables)

    def play(self, crowd: Crowd, pace: float, seconds: float, label: str) -> Figures:
        crowd.play(pace)
        time.sleep(min(2, seconds))
        figures = self.measure(crowd, seconds, label)
        crowd.play(None)
        crowd.wait_until(lambda table: not table.awaited, 10)
        return figures

    def measure(self, crowd: Crowd, seconds: float, label: str) -> Figures:
        tally, before, began = crowd.tally, self.cpu_seconds(), time.monotonic()
        vars(tally).update(vars(Tally()))
        time.sleep(seconds)
        if not crowd.wait_until(lambda _: tally.moves) or not tally.moves:  # A short spell can pass with no move.
            raise CommandError(f"no move was made in over a minute ({label})")
        now, moves = time.monotonic(), tally.moves
        cpu_ms = {part: round(1000 * (used - before[part]) / moves, 2) for part, used in self.cpu_seconds().items()}
        # What is still awaited must not escape the figures by being slow.
        late = tally.lateness + [now - due for table in crowd.tables if (due := table.bot_due_at) and due < now - 1]
        taps = tally.latencies + [
            now - tapped for table in crowd.tables for tapped in list(table.awaited.values()) if tapped < now - 1
        ]
        figures = {
            "mode": type(self.site).__name__.lower(),
            "moves_per_s": round(moves / (now - began), 1),
            "cpu_ms_per_move": round(sum(cpu_ms.values()), 2),
            "main_cpu_ms_per_move": cpu_ms["web"],
            **{f"p{share}_ms": _percentile_ms(taps, share) for share in (50, 95, 99)},
            **{f"bots_late_p{share}_ms": _percentile_ms(late, share) for share in (50, 95)},
            "turned_away": tally.turned_away,
            "reconnections": tally.reconnections,
            "megabytes": round(self.megabytes("web", "worker", "outbox", "thinker", "beat", "redis")),
        }
        self.say(
            "{label}: {moves_per_s} moves a second; taps {p50_ms} ms (95%: {p95_ms}, 99%: {p99_ms}); "
            "bots {bots_late_p50_ms} ms late (95%: {bots_late_p95_ms}); {turned_away} turned away; "
            "{reconnections} reconnections; {megabytes} MB".format(label=label, **figures)
        )
        parts = ", ".join(f"{part} {ms}" for part, ms in cpu_ms.items())
        self.say(f"  {figures['cpu_ms_per_move']} ms of CPU a move: {parts}")
        return figures

    def lost(self, crowd: Crowd) -> int:
        """Moves that were shown but are not stored, and taps that ten more seconds have not answered."""
        taps = {table: set(table.awaited) for table in list(crowd.tables)}
        crowd.wait_until(lambda table: taps.get(table, set()).isdisjoint(list(table.awaited)), 10)
        unanswered = sum(version in table.awaited for table, versions in taps.items() for version in versions)
        shown = {table.seating.code: table.latest for table in taps}
        stored = self.backstage.run(stage.stored_versions, list(shown))
        return unanswered + sum(max(0, version - stored[code]) for code, version in shown.items())

    def cpu_seconds(self) -> Counter[str]:
        """By part. `web` is only the processes that serve sockets, and what they start is `helpers`."""
        used: Counter[str] = Counter()
        for name, part in self.site.parts.items():
            kind = name.partition("-")[0]
            theirs = "helpers" if kind == "web" else kind
            for place, member in enumerate(part.family()):
                with suppress(psutil.NoSuchProcess):
                    times: Any = member.cpu_times()
                    used[theirs if place else kind] += times.user + times.system
                    used[theirs] += times.children_user + times.children_system  # Those that have ended.
        return used

    def megabytes(self, *kinds: str) -> float:
        parts = [part for name, part in self.site.parts.items() if name.startswith(kinds)]
        return float(sum(member.memory_info().rss for part in parts for member in part.family()) / 1e6)


def next_to_try(held: int, too_many: int, limit: int) -> int:
    """Or 0, once the most that can be held is known well enough. An argument that is not known yet is 0 too."""
    if held == limit or 0 < too_many <= max(held + 1, held * RESOLUTION):
        return 0
    if not held:
        return int(too_many / STRIDE)
    wanted = max(held + 1, round(held * (STEP if too_many else STRIDE)))
    return min(wanted, too_many - 1 if too_many else limit)


def _percentile_ms(seconds: Sequence[float], share: int) -> float:
    return round(1000 * sorted(seconds)[len(seconds) * share // 100], 1) if seconds else 0
