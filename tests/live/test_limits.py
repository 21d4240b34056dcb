"""One site with few open files, started from a folder that is not its own."""

import socket
from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.utils import timezone

from games import timing
from games.models import Match
from tests.support.site import PATIENCE, eventually
from tests.support.tables import new_match
from tests.support.visitor import Visitor

FILES = 160


def leave_an_undealt_table():
    long_ago = timezone.now() - timing.UNDEALT_KEPT - timedelta(minutes=1)
    Match.objects.filter(pk=new_match().pk).update(status="abandoned", started_at=None, ended_at=long_ago, due_at=None)


def undealt_tables():
    return Match.objects.filter(status="abandoned", started_at=None).count()


@pytest.fixture(scope="module")
def site(start_site, tmp_path_factory):
    site = start_site(JACKAROO_BOT_DELAY=0, JACKAROO_TURN_SECONDS=600)
    site.kill()
    site.run(leave_an_undealt_table)
    site.log = tmp_path_factory.mktemp("elsewhere") / "serve.log"  # A program runs in its log's folder.
    site.command = ["sh", "-c", f'ulimit -S -n 64 && ulimit -H -n {FILES} && exec "$@"', "sh", *site.command]
    site.start()
    return site


def take_turns(table, turns):
    for _ in range(turns):
        table.send(type="play", version=table.next_choice()["version"], move=0)


def test_tidying_does_not_wait_an_hour_and_nothing_is_written_outside_the_data_folder(site):
    eventually(lambda: site.run(undealt_tables) == 0)
    assert [path.name for path in site.log.parent.iterdir()] == ["serve.log"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_multipart_body_is_limited_like_any_other(site, chunked):
    visitor = Visitor(site.url)
    visitor.http.get("/")
    headers = {"X-CSRFToken": visitor.http.cookies["jackaroo_csrf"], "Content-Type": "multipart/form-data; boundary=b"}

    def status(size):
        body = b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n%s\r\n--b--\r\n' % (b"x" * size)
        return visitor.http.post(
            "/play/friends/", content=iter([body]) if chunked else body, headers=headers
        ).status_code

    assert (status(70_000), status(60_000)) == (400, 302)


def test_near_the_limit_of_open_files_newcomers_are_turned_away_and_a_game_goes_on(site):
    player = Visitor(site.url)
    with player.table(player.start()) as table, ExitStack() as crowd:
        address = ("127.0.0.1", player.http.base_url.port)
        callers = [crowd.enter_context(socket.create_connection(address, PATIENCE)) for _ in range(FILES)]
        assert callers[-1].recv(1) == b""
        take_turns(table, 3)
        eventually(lambda: "turning new tables away" in site.log.read_text())
    assert f"raise the limit of {FILES} open files" in site.log.read_text()
    eventually(lambda: Visitor(site.url).post("/play/bots/").status_code == 302, pause=0.5)


def test_hard_bots_think_in_a_process_that_is_replaced_if_it_dies(start_site):
    site = start_site(JACKAROO_BOT_DELAY=0, JACKAROO_TURN_SECONDS=600)

    def helpers():
        return [child for child in site.family()[1:] if "spawn_main" in str(child.as_dict(["cmdline"]))]

    player = Visitor(site.url)
    with player.table(player.start(level="hard", quick_start="on")) as table:
        while not (first := helpers()):
            take_turns(table, 1)
        first[0].kill()
        while helpers() in ([], first):
            take_turns(table, 1)
        take_turns(table, 1)
    assert "BrokenProcessPool" in site.log.read_text()
    site.log.write_text("")  # That traceback was expected.

    second = helpers()[0]
    site.process.kill()
    eventually(lambda: not second.is_running() or second.status() == "zombie")
