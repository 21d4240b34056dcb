"""The smallest server that the docs name, on a night of 40 people."""

import os
import random
import re
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from statistics import quantiles

import pytest

from tests.servers.hosting import go_public, visit
from tests.servers.server import NAME, control_groups
from tests.support.people import sign_up

PEOPLE, TABLES = 40, 10
MEMORY = 850 * 10**6  # The rest of 1 GB is the kernel's.
LONGEST = 3000  # Seconds.


class Night:
    def __init__(self):
        self.is_over, self.taps = threading.Event(), []

    def play(self, person, code, thinking):
        tapped = None
        with person.table(code) as table:
            while not self.is_over.is_set():
                with suppress(TimeoutError):
                    if (view := table.receive())["type"] != "view":
                        continue
                    if tapped:
                        self.taps.append(time.monotonic() - tapped)
                    if view["status"] not in {"starting", "playing"}:
                        return
                    if tapped := view["moves"]:
                        time.sleep(random.uniform(0.5, 1.5) * thinking)
                        table.send(type="play", version=view["version"], move=random.choice(view["moves"])["id"])
                        tapped = len(view["moves"]) > 1 and time.monotonic()  # The site may have made a forced move.

    def take_part(self, person, room, club, night):
        """A rated game in a hurry, to give the coach and the checks their work. Then wherever the line says."""
        self.play(person, room, thinking=0.3)
        assert person.post(f"/t/{room}/review.json").is_success
        assert person.http.get(f"/t/{room}/picture.png").is_success
        assert person.post(night, do="join").status_code == 302
        with person.connect(f"/ws{club}") as line:
            while not self.is_over.wait(2):
                line.send(type="ping")
                if code := line.expect("pong")["table"]:
                    self.play(person, code, thinking=3)


def open_rooms(people):
    for host, *others in zip(*[iter(people)] * 4, strict=True):
        code = host.start("/play/friends/", rated="on")
        for seat, person in enumerate(others, 1):
            person.post(f"/t/{code}/room/sit/", seat=seat)
        assert host.post(f"/t/{code}/room/start/").status_code == 302
        yield from [code] * 4


def count(server, rows):
    with closing(
        sqlite3.connect(f"file:{server.root}/var/lib/jackaroo/jackaroo.sqlite3?mode=ro", uri=True)
    ) as database:
        return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def memory(server, file):
    return {name: int(n) for name, n in map(str.split, (server.groups["memory"] / file).read_text().splitlines())}


@pytest.mark.skipif(
    "memory" not in control_groups(""), reason="NOT TESTED: the cap needs cgroup v1's memory controller"
)
def test_one_core_and_one_gigabyte_hold_a_night_of_forty(boot, capsys):
    usual_pace = {"JACKAROO_BOT_DELAY": 0.7, "JACKAROO_TURN_SECONDS": 25}
    go_public(server := boot(core=max(os.sched_getaffinity(0)), memory=MEMORY, **usual_pace))
    evening, peak, began = Night(), 0, time.monotonic()
    with ThreadPoolExecutor(8) as threads:
        people = list(threads.map(lambda n: sign_up(visit(server), f"Player {n}", f"{n}@example.com"), range(PEOPLE)))
    with ThreadPoolExecutor(PEOPLE + 1) as threads, ExitStack() as stack:
        stack.callback(evening.is_over.set)
        club = people[0].post("/clubs/new/", name="Majlis", players=4).headers["Location"]
        link = re.search(rf"{NAME}(/clubs/join/[^/]+/)", people[0].http.get(club).text)[1]
        night = people[0].post(f"{club}night/plan/", turns="rotate").headers["Location"]
        for person in people[1:]:
            assert person.post(link).headers["Location"].startswith(club)
        rooms = zip(people, open_rooms(people), strict=True)
        playing = [threads.submit(evening.take_part, person, room, club, night) for person, room in rooms]
        hard = visit(server)
        threads.submit(evening.play, hard, hard.start(level="hard"), thinking=3)
        work = [f"{rows} WHERE status = 'done'" for rows in ("games_review", "moderation_examination")]
        while min(count(server, rows) for rows in work) < TABLES:
            assert time.monotonic() < began + LONGEST
            assert [each.result() for each in playing if each.done()] == []
            now = memory(server, "memory.stat")
            peak = max(peak, now["total_rss"] + now["total_mapped_file"])
            time.sleep(0.5)
        server.run("jackaroo backup /root/tonight.backup")
    assert count(server, "games_match WHERE kind = 'club_night'") >= TABLES
    assert (memory(server, "memory.oom_control")["oom_kill"], server.faults()) == (0, [])
    taps = [f"{cut * 1000:.0f} ms" for cut in quantiles(evening.taps, n=20)]
    with capsys.disabled():
        print(f"\n{peak / 10**6:.0f} MB at the peak, in {time.monotonic() - began:.0f} s.")
        print(f"{len(evening.taps)} taps: {taps[9]} at the median, and {taps[18]} at the 95th percentile.")
