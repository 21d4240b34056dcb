"""Tables play on while each part of a cluster is killed in turn. The tests share one evening, in any order.

After whichever of them ran, every game is played to its end and audited, and the logs are searched for keys.

`FAULTS=full` seats more tables, stays down for longer, and holds the site to its ten seconds.
"""

import json
import os
import socket
import time
from contextlib import suppress
from threading import Event, Thread

import pytest

from jackaroo_site.devtools.benchmarks.crowd import line
from jackaroo_site.devtools.benchmarks.crowd.backstage import Backstage
from jackaroo_site.devtools.benchmarks.crowd.crowd import Crowd
from jackaroo_site.devtools.cluster.whole import Cluster, answers
from tests.support import evening
from tests.support.site import PATIENCE, eventually, or_skip

FULL = os.environ.get("FAULTS") == "full"
TABLES, TURNS_LEFT, PACE = (30, 320, 2) if FULL else (4, 150, 1.5)
WORKERS = ["worker", "outbox", "thinker-bots", "thinker-coach"]
CLOCK = 6
LONG = 35 if FULL else CLOCK + 2  # Seconds down: the clocks would run out, and a part's retries slow down.
BRIEF = LONG if FULL else 0
BACK_WITHIN = 10 if FULL else PATIENCE


@pytest.fixture(scope="module")
def cluster(folder):
    with or_skip(Cluster, folder, JACKAROO_BOT_DELAY=0.1, JACKAROO_TURN_SECONDS=600) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def backstage(cluster):
    with Backstage(cluster.environment) as backstage:
        yield backstage


@pytest.fixture(scope="module")
def crowd(cluster, backstage):
    seatings = backstage.run(evening.seat_tables, TABLES, TURNS_LEFT)
    with Crowd(cluster.port, seatings) as crowd:
        backstage.run(evening.set_clocks, CLOCK)
        crowd.play(PACE)
        every_table_moves(crowd)
        stop = Event()
        Thread(target=ask_and_never_read, args=(cluster.port, seatings[0].code, stop), daemon=True).start()
        yield crowd
        try:
            every_game_finishes_with_no_move_lost_or_doubled_and_nobody_penalised(backstage, crowd)
            no_key_is_in_a_log(cluster, crowd)
        finally:
            stop.set()


def ask_and_never_read(port, code, stop):
    while not stop.wait(0.5):
        with suppress(OSError), socket.socket() as deaf:
            deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            deaf.connect(("127.0.0.1", port))
            deaf.sendall(line.handshake(port, f"/ws/t/{code}/", ""))
            while not stop.wait(0.5):
                deaf.sendall(line.frame(b'{"type":"history"}'))


def every_table_moves(crowd):
    """By more than the one move that may have been stored, unannounced, before the fault."""
    began = time.monotonic()
    playing = {table: max(table.seen.values()) for table in crowd.tables if table.winner is None}
    assert playing, "every game has ended, so this tests nothing"
    moved = crowd.wait_until(lambda table: table.winner is not None or table.version > playing[table] + 1, BACK_WITHIN)
    assert moved, [(version, table.seen) for table, version in playing.items()]
    print(f" every table moved within {time.monotonic() - began:.1f} s")


@pytest.mark.parametrize(
    ("names", "seconds"),
    [
        pytest.param(["web-1"], BRIEF, id="one Daphne"),
        pytest.param(["web-1", "web-2"], LONG, id="every Daphne"),
        pytest.param(WORKERS, BRIEF, id="the workers"),
        pytest.param(["beat"], BRIEF, id="beat"),
        pytest.param(["redis"], LONG, id="Redis and its data"),
        pytest.param(["postgresql"], LONG, id="PostgreSQL"),
        *([pytest.param(["nginx"], 2, id="nginx")] if FULL else []),
    ],
)
def test_every_table_moves_again_after_kill_9_of(cluster, backstage, crowd, names, seconds):
    backstage.run(evening.leave_a_countdown)
    parts = [cluster.parts[name] for name in names]
    reconnections = crowd.tally.reconnections
    for part in parts:
        part.kill()
    time.sleep(seconds)
    if seconds >= 30 and "web-1" not in names:
        assert not answers(cluster.port, "/health")
    for part in parts:
        part.launch()
    for part in parts:
        part.wait_until_ready()
    if {"worker", "beat"} & set(names):  # Celery has no port: it is back when it has done something.
        backstage.run(evening.wait_for_a_sweep)
    every_table_moves(crowd)
    eventually(lambda: answers(cluster.port, "/health"))
    assert [name for name, part in cluster.parts.items() if not part.is_running] == []
    if "web-2" in names:
        seats = sum(len(table.seen) for table in crowd.tables if table.winner is None)
        eventually(lambda: crowd.tally.reconnections >= reconnections + seats)
    if "postgresql" in names:
        ours = [cluster.parts[name].log.read_text() for name in ("web-1", "web-2", *WORKERS, "beat")]
        entries = [json.loads(text) for log in ours for text in log.splitlines() if text.startswith("{")]
        assert any("OperationalError" in entry.get("error", "") for entry in entries)


def test_tasks_that_are_delivered_twice_stop_no_table(backstage, crowd):
    backstage.run(evening.repeat_tasks, 20 if FULL else 3)
    every_table_moves(crowd)


def test_an_upgrade_restarts_each_process_in_turn_and_stops_no_table(cluster, backstage, crowd):
    for name in ["web-1", "web-2", *WORKERS, "beat"] if FULL else ["web-1", "web-2", "worker"]:
        process = cluster.parts[name].process
        cluster.parts[name].stop()
        cluster.parts[name].start()
        assert process.returncode == 0, f"{name} had to be killed"
    backstage.run(evening.wait_for_a_sweep)
    every_table_moves(crowd)


def every_game_finishes_with_no_move_lost_or_doubled_and_nobody_penalised(backstage, crowd):
    crowd.play(0)
    while playing := {table: table.version for table in crowd.tables if table.winner is None}:
        moved = crowd.wait_until(lambda table: table.winner is not None or table.version > playing[table], PATIENCE)
        assert moved, [table.seen for table, version in playing.items() if table.version == version]
    for table in crowd.tables:
        backstage.run(evening.audit, table.seating.code, table.boards, table.tapped)


def no_key_is_in_a_log(cluster, crowd):
    logs = "".join(path.read_text(errors="replace") for path in cluster.folder.glob("**/*.log"))
    assert '"section":"/ws"' in logs
    keys = [cluster.environment["DATABASE_URL"], (cluster.folder / "postgresql/password").read_text()]
    for table in crowd.tables:
        keys += [table.seating.code, *(cookie.partition("=")[2] for cookie in table.seating.cookies.values())]
    assert [key for key in keys if key in logs] == []
