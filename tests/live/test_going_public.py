"""`serve --domain` on loopback, with Pebble as the authority; `doctor`; and the backups that a site makes itself."""

import os
import shutil
import signal
import socket
import sqlite3
import ssl
import sys
from contextlib import closing
from datetime import date, timedelta

import httpx
import pytest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import User
from accounts.services import push
from jackaroo_site.celery import QUEUES
from jackaroo_site.devtools.cluster.programs import Program, find, free_port, is_listening
from jackaroo_site.embedded import https
from jackaroo_site.operations import nightly, relay
from tests.support.authority import pebble
from tests.support.backups import lines_of
from tests.support.cups import new_club, new_cup
from tests.support.people import new_user
from tests.support.site import PATIENCE, ROOT, Site, eventually, manage, or_skip, site_environment
from tests.support.visitor import Visitor
from tournaments.models import Tournament

NAME = "play.localhost"


@pytest.fixture
def authority(tmp_path):
    with pebble(tmp_path, free_port(), free_port()) as running:
        yield running


@pytest.fixture
def serve(_migrated, tmp_path, monkeypatch):
    or_skip(find, "caddy", package="caddy")
    look_up, started = socket.getaddrinfo, []
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *a, **k: look_up("127.0.0.1" if host == NAME else host, *a, **k)
    )
    shutil.copytree(_migrated, folder := tmp_path / "site")

    def start(domain, http, secure, *flags, until="is ready at", **variables):
        ports = {"JACKAROO_HTTP_PORT": http, "JACKAROO_HTTPS_PORT": secure}
        log = folder / f"serve-{len(started)}.log"
        site = Program(
            [sys.executable, ROOT / "manage.py", "serve", "--domain", domain, *map(str, flags)],
            log=log,
            is_ready=lambda: until in log.read_text(),
            environment=site_environment(folder, JACKAROO_BOT_DELAY=0, JACKAROO_TURN_SECONDS=600, **ports, **variables),
        )
        started.append(site)
        site.start()
        return site

    start.folder = folder
    yield start
    for site in started:
        site.kill()
        assert "Traceback" not in site.log.read_text()


def test_a_certificate_is_got_and_kept_and_a_whole_game_is_played_over_wss(authority, serve):
    arguments = (
        f" HTTPS://{NAME.upper()}/",
        authority.http,
        authority.https,
        "--relay-port",
        relay_port := free_port(),
    )
    site, url = serve(*arguments, **authority.variables), f"https://{NAME}:{authority.https}"
    assert "Mail is not set up" in site.log.read_text()
    plain = httpx.get(f"http://{NAME}:{authority.http}/rules/?a=1", trust_env=False)
    assert (plain.status_code, plain.headers["Location"]) == (308, f"{url}/rules/?a=1")
    player = Visitor(url, tls=authority.trusting)
    player.http.headers.update({"Origin": url, "X-Forwarded-For": "203.0.113.9"})
    code, certificate = player.start(players=2), https.certificate(NAME, authority.https)
    assert all(cookie.secure for cookie in player.http.cookies.jar if cookie.name.startswith("jackaroo_"))
    with closing(sqlite3.connect(serve.folder / "jackaroo.sqlite3")) as database:
        [(address,)] = database.execute("SELECT opened_from FROM games_match")
    secret = (serve.folder / "secret_key").read_text()
    assert address == salted_hmac("address", "127.0.0.1", secret, algorithm="sha256").hexdigest()[:32]
    assert player.http.get("/metrics").status_code == 404
    eventually(lambda: relay.answers("127.0.0.1", relay_port))

    site.process.kill()  # It alone, as the kernel would. Its helpers must follow it.
    eventually(lambda: not (is_listening(authority.https) or is_listening(relay_port)))
    site = serve(*arguments, **authority.variables)
    health = player.http.get("/health").json()
    assert [health[f"worker:{queue}"] for queue in QUEUES] == [True] * len(QUEUES)
    assert https.certificate(NAME, authority.https) == certificate
    with player.table(code) as table:
        assert table.play_out()["status"] == "finished"

    def findings():
        lines = manage(site_environment(serve.folder), "doctor").stdout.splitlines()
        return {line[6:19].strip(): line[:6].strip() for line in lines}

    found = findings()
    assert [found[subject] for subject in ("name", "certificate", "relay", "mail", "backup")] == [
        "ok",
        "ok",
        "ok",
        "note",
        "note",
    ]

    os.killpg(site.process.pid, signal.SIGINT)  # As Ctrl+C does.
    site.process.wait(PATIENCE)
    assert "has stopped" not in site.log.read_text()
    eventually(lambda: not (is_listening(authority.https) or is_listening(relay_port)))


def test_a_certificate_that_is_refused_is_explained(authority, serve):
    site = serve(NAME, free_port(), free_port(), "--no-relay", until="No certificate yet", **authority.variables)
    assert "Open ports 80 and 443" in site.log.read_text()
    done = manage(site_environment(serve.folder), "doctor")
    assert (done.returncode, "FAULT certificate" in done.stdout) == (1, True)


def test_localhost_gets_a_local_certificate_and_no_hsts(serve):
    serve("localhost", free_port(), port := free_port(), "--no-relay")
    local = ssl.create_default_context(cafile=serve.folder / "caddy/pki/authorities/local/root.crt")
    page = httpx.get(f"https://localhost:{port}/", verify=local, trust_env=False)
    assert (page.status_code, "Strict-Transport-Security" in page.headers) == (200, False)


@pytest.mark.parametrize(
    ("domain", "variables", "words"),
    [
        ("localhost", {"PATH": ""}, "apt install caddy"),
        ("localhost", {}, "is taken by another"),
        ("127.0.0.1", {}, "must be a name"),
    ],
)
def test_what_stands_in_the_way_is_said_plainly(tmp_path, domain, variables, words):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        environment = site_environment(tmp_path, JACKAROO_HTTP_PORT=taken.getsockname()[1], **variables)
        done = manage(environment, "serve", "--domain", domain)
    assert (done.returncode, words in done.stderr, done.stderr.count("\n")) == (1, True, 1)


def test_a_port_that_is_not_allowed_leads_to_the_unit():
    assert "deploy/jackaroo.service" in https.why_not_port(80, PermissionError(13, "Permission denied"))


@pytest.mark.parametrize(
    ("named", "own", "words"),
    [
        (set(), {"9.0.0.1"}, "add an A record with this server's address (9.0.0.1)"),
        ({"9.0.0.2"}, {"9.0.0.1", "127.0.0.1"}, "points to 9.0.0.2, which is another machine"),
        ({"9.0.0.1", "2a00::2"}, {"9.0.0.1"}, "points to 2a00::2"),
        ({"9.0.0.1"}, {"9.0.0.1"}, ""),
        ({"9.0.0.1"}, {"10.0.0.5"}, ""),
        ({"127.0.1.1"}, {"9.0.0.1"}, ""),
    ],
)
def test_a_name_that_points_elsewhere_is_noticed(named, own, words):
    problem = https.name_problem("play.example", named, own)
    assert (words in problem, bool(problem)) == (True, bool(words))


@pytest.mark.parametrize("command", [["backup", "copy"], ["restore", "copy"], ["appoint", "a", "player"], ["doctor"]])
def test_a_command_makes_no_stray_site(tmp_path, command):
    done = manage(site_environment("", XDG_DATA_HOME=tmp_path), *command)
    assert (done.returncode, f"no site in {tmp_path}/jackaroo" in done.stderr, list(tmp_path.iterdir())) == (
        1,
        True,
        [],
    )


def live_a_little():
    owner = new_user("Salem", date_joined=timezone.now() - timedelta(days=2))
    new_cup(3, organiser=owner, club=None)
    new_club(owner)
    nightly.back_up_if_due()
    return push.public_key()


def what_is_kept():
    return (
        push.public_key(),
        Tournament.objects.get().fixtures.count(),
        User.objects.get(username="Salem").memberships.count(),
    )


def test_the_nights_backup_is_restored_into_an_empty_folder_and_its_game_is_finished(start_site, tmp_path):
    old = start_site(JACKAROO_BOT_DELAY=0, JACKAROO_TURN_SECONDS=600)
    player = Visitor(old.url)
    with player.table(code := player.start(players=2)) as table:
        table.next_choice()
        key = old.run(live_a_little)
    [backup] = (old.data_dir / "backups").iterdir()
    new = Site(tmp_path / "empty", JACKAROO_BOT_DELAY=0, JACKAROO_TURN_SECONDS=600)
    assert "needs its key, so nothing was restored. Set JACKAROO_BACKUP_KEY" in new.manage("restore", backup).stderr
    new.environment["JACKAROO_BACKUP_KEY"] = old.manage("backup_key").stdout.split()[-1]
    done = new.manage("restore", backup)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, f"The site in {new.data_dir}")
    new.start()
    try:
        assert "the site is running" in new.manage("restore", backup).stderr
        player.url = new.url
        with player.table(code) as table:
            assert table.play_out()["status"] == "finished"
        assert new.run(what_is_kept) == (key, 2, 1)
    finally:
        new.close()


def test_backups_are_thinned_to_days_weeks_and_months():
    kept = set()
    for day in range(400):
        kept = nightly.worth_keeping({*kept, last := date(2027, 1, 1) + timedelta(day)})
    assert last == date(2028, 2, 4)
    assert {last - timedelta(day) for day in range(7)} | {date(2028, 1, day) for day in (1, 10, 17, 24)} <= kept
    assert (min(kept), len(kept)) == (date(2027, 9, 1), 15)


def test_an_upgrade_backs_up_before_it_migrates(serve):
    site = Site(serve.folder)
    assert site.manage("migrate", "tournaments", "zero").returncode == 0
    site.start()
    site.close()
    [backup] = (serve.folder / "backups").iterdir()
    apps = {app for app, _name in lines_of(backup, (serve.folder / "secret_key").read_text())[0]["migrations"]}
    assert ("clubs" in apps, "tournaments" in apps) == (True, False)
