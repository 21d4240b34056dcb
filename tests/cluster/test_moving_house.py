"""Games in progress go from SQLite to PostgreSQL and back. The tests are the steps of that journey, in order."""

import sys
from types import SimpleNamespace

import pytest

from jackaroo_site.devtools.benchmarks.crowd.backstage import Backstage
from jackaroo_site.devtools.benchmarks.crowd.crowd import Crowd
from jackaroo_site.devtools.cluster.stores import PostgreSQL, Redis
from jackaroo_site.devtools.cluster.whole import CELERY, Embedded, Site, answers
from tests.support import evening
from tests.support.site import eventually, manage, or_skip
from tests.support.visitor import Visitor

QUICK = {"JACKAROO_BOT_DELAY": 0, "JACKAROO_TURN_SECONDS": 600}


def run(site, *command, key=""):
    done = manage(site.environment | {"JACKAROO_BACKUP_KEY": key}, *command)
    assert (done.returncode, done.stderr) == (0, "")


def back_up_in_mid_play(site, seatings, file):
    """Gives how far each table had certainly got."""
    with Crowd(site.port, seatings) as crowd:
        before = {table: table.version for table in crowd.tables}
        crowd.play(0.5)
        assert crowd.wait_until(lambda table: table.version > before[table])
        reached = [table.version for table in crowd.tables]
        run(site, "backup", file)
    return reached


@pytest.fixture(scope="module")
def first(folder):
    """An embedded site with a rated game behind it and two in progress, and its backup."""
    (folder / "first").mkdir()
    with Embedded(folder / "first", **QUICK) as site, Backstage(site.environment) as backstage:
        with Crowd(site.port, backstage.run(evening.seat_tables, 1, 3)) as crowd:
            crowd.play(0)
            assert crowd.wait_until(lambda table: table.winner is not None)
        seatings = backstage.run(evening.seat_tables, 2, 120)
        reached = back_up_in_mid_play(site, seatings, folder / "sqlite.backup")
    key = manage(site.environment, "backup_key").stdout.split()[-1]
    return SimpleNamespace(site=site, key=key, seatings=seatings, reached=reached, file=folder / "sqlite.backup")


@pytest.fixture(scope="module")
def plain(folder):
    """The stock commands, with nothing set but the two addresses. Only the stores are running as yet."""
    database, redis = or_skip(PostgreSQL, folder / "postgresql", durable=False), or_skip(Redis, folder / "redis")
    site = Site(folder, 0, {"DATABASE_URL": database.url, "REDIS_URL": redis.url, **QUICK})
    site.parts |= {"postgresql": database, "redis": redis}
    with site:
        yield site
        for part in site.parts.values():
            part.kill()  # Quicker than stopping.


@pytest.fixture(scope="module")
def last(folder):
    (folder / "last").mkdir()
    return Embedded(folder / "last", **QUICK)


def test_a_backup_is_private_and_is_never_written_over(first):
    assert first.file.stat().st_mode & 0o077 == 0
    assert "already exists" in manage(first.site.environment, "backup", first.file).stderr


def test_a_backup_is_not_restored_over_a_site_that_has_players(first):
    (line,) = manage(first.site.environment, "restore", first.file).stderr.splitlines()
    assert "in use" in line


def test_a_backup_that_is_cut_short_restores_nothing(folder, first, plain):
    (short := folder / "short.backup").write_bytes(first.file.read_bytes()[:-20])
    (line,) = manage(plain.environment | {"JACKAROO_BACKUP_KEY": first.key}, "restore", short).stderr.splitlines()
    assert "cut short" in line


def test_either_database_gets_the_same_rows_from_a_backup(folder, first, plain):
    copy = Site(folder / "copy", 0, {})
    digests = []
    for site in (plain, copy):
        run(site, "restore", first.file, key=first.key)
        with Backstage(site.environment) as backstage:
            digests.append(backstage.run(evening.digests))
    assert digests[0] == digests[1]
    assert [digests[0][label][0] for label in ("games.Match", "games.Record", "leaderboard.RatingChange")] == [3, 1, 4]


def test_the_games_go_on_with_daphne_a_worker_and_beat_as_plain_separate_processes(folder, first, plain):
    daphne = [sys.executable, "-m", "daphne", "--port", str(plain.port), "jackaroo_site.asgi:application"]
    parts = [plain.add("daphne", *daphne, port=plain.port), plain.add("worker", *CELERY, "worker")]
    for part in [*parts, plain.add("beat", *CELERY, "beat")]:
        part.launch()
    eventually(lambda: answers(plain.port, "/health"), seconds=120)  # So the one worker serves all three queues.
    reached = back_up_in_mid_play(plain, first.seatings, folder / "postgresql.backup")
    assert all(after > before for after, before in zip(reached, first.reached, strict=True))
    first.reached = reached


def test_a_new_visitor_plays_a_whole_game_there(plain):
    visitor = Visitor(f"http://127.0.0.1:{plain.port}")
    code = visitor.start(quick_start="on")
    with visitor.table(code) as table:
        view = table.next_choice()
        table.send(type="hint", version=view["version"])
        table.send(type="play", version=view["version"], move=table.expect("hint")["move"])
        winner = table.play_out()["winner"]
    assert visitor.http.get(f"/t/{code}/record.json").json()["winner"] == winner
    assert [name for name in ("daphne", "worker", "beat") if "Traceback" in plain.parts[name].log.read_text()] == []


def test_restored_from_postgresql_the_games_are_played_to_their_end_by_the_same_logins(folder, first, last):
    run(last, "restore", folder / "postgresql.backup", key=first.key)
    with last, Backstage(last.environment) as backstage, Crowd(last.port, first.seatings) as crowd:
        assert all(table.version >= version for table, version in zip(crowd.tables, first.reached, strict=True))
        crowd.play(0)
        assert crowd.wait_until(lambda table: table.winner is not None, 120)
        for table in crowd.tables:
            backstage.run(evening.audit, table.seating.code, table.boards, table.tapped)
