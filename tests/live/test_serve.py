import io
import re
import socket
import sys
import time
from http.client import HTTPConnection

import pytest
import segno

from games.models import Match, Review
from jackaroo_site.devtools.cluster.programs import Program
from tests.support.reviewing import reviewable
from tests.support.site import ROOT, eventually, manage, site_environment
from tests.support.tables import arrange
from tests.support.visitor import Visitor


def test_a_killed_site_loses_no_acknowledged_move_and_its_clocks_and_bots_carry_on(start_site):
    site = start_site(JACKAROO_BOT_DELAY=0.3, JACKAROO_TURN_SECONDS=4)
    player = Visitor(site.url)
    code = player.start(rules="joker", quick_start="on")
    with player.table(code) as table:
        view = table.next_choice()
        table.send(type="play", version=view["version"], move=0)
        acknowledged = table.expect("view")
        site.kill()
    assert site.run(stored_version, code) >= acknowledged["version"]

    site.run(arrange, code, "5,20/30/45/60", "2H 3S 6D")
    site.start()
    with player.table(code) as table:
        timed_out = table.expect("view", lambda view: len(view["hand"]) == 2)
        assert table.expect("view")["version"] > timed_out["version"]


def test_ordinary_play_warns_the_host_of_nothing(start_site):
    site = start_site(JACKAROO_BOT_DELAY=0.05)
    player = Visitor(site.url)
    with player.table(player.start()) as table:
        for _ in range(2):
            table.send(type="play", version=table.next_choice()["version"], move=0)
    stalls = ("clocks start afresh", "tried every second: TimeoutError")  # On a busy machine, these are true.
    warnings = [line for line in site.log.read_text().splitlines() if "WARNING" in line]
    assert [line for line in warnings if not any(stall in line for stall in stalls)] == []


def test_a_site_that_is_stopped_leaves_its_reviews_to_be_made_and_logs_no_error(start_site):
    site = start_site()
    for code in [site.run(reviewable) for _ in range(3)]:
        Visitor(site.url).post(f"/t/{code}/review.json")
    eventually(lambda: site.run(reviews, "percent") - {0})
    site.stop()
    assert "failed" not in site.run(reviews, "status")
    assert not re.search("ERROR|CRITICAL", site.log.read_text())


def reviews(field):
    return set(Review.objects.values_list(field, flat=True))


def stored_version(code):
    return Match.objects.get(code=code).version


def seated_by_table():
    return {f"/t/{match.code}/": len(match.humans) for match in Match.objects.all()}


def test_whenever_the_line_drops_under_a_form_sending_it_again_leads_to_its_one_table(site):
    tables = site.run(seated_by_table)
    for milliseconds in (0, 2, 4, 8, 16, 32):
        player = Visitor(site.url).http
        player.get("/")
        token = player.cookies["jackaroo_csrf"]
        form = player.build_request("POST", "/play/friends/", data={"once": milliseconds, "csrfmiddlewaretoken": token})
        line = HTTPConnection(form.url.host, form.url.port)
        line.request("POST", form.url.path, form.read(), form.headers)
        time.sleep(milliseconds / 1000)
        line.close()

        answer = player.send(form, follow_redirects=False)

        assert (answer.status_code, "jackaroo_session" in answer.cookies) == (302, True)
        tables[answer.headers["Location"]] = 1
    assert site.run(seated_by_table) == tables


def test_debug_is_off_and_the_secret_key_is_generated_and_private(site):
    assert "URLconf" not in Visitor(site.url).http.get("/nowhere/").text
    key = site.data_dir / "secret_key"
    assert len(key.read_text()) >= 50
    assert key.stat().st_mode & 0o077 == 0


def test_a_busy_port_is_one_clear_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = manage(site_environment(tmp_path), "serve", "--port", taken.getsockname()[1])
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "already in use" in line


@pytest.mark.parametrize(
    ("name", "value"),
    [("JACKAROO_TURN_SECONDS", "soon"), ("JACKAROO_BOT_DELAY", "-1"), ("DATABASE_URL", "mysql://user:hunter2@db/x")],
)
def test_a_bad_setting_is_one_clear_line(tmp_path, name, value):
    done = manage(site_environment(tmp_path, **{name: value}), "serve", "--port", 0)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert name in line
    assert "hunter2" not in line


def serving(folder, name, *options):
    log = folder / f"{name}.log"
    command = [sys.executable, ROOT / "manage.py", "serve", "--port", "0", *options]
    environment = site_environment(folder, PYTHONUTF8=1)
    return Program(command, log=log, is_ready=lambda: "Ctrl+C" in log.read_text(), environment=environment)


@pytest.fixture(scope="module")
def started_together(tmp_path_factory):
    """On one new data folder: a site for this machine, and one for its network."""
    folder = tmp_path_factory.mktemp("together")
    programs = [serving(folder, "own"), serving(folder, "network", "--host", "0.0.0.0")]
    try:
        for program in programs:
            program.launch()
        for program in programs:
            program.wait_until_ready()
        yield [program.log.read_text() for program in programs]
    finally:
        for program in programs:
            program.kill()


def test_processes_that_start_together_all_come_up_with_their_translations(started_together):
    for output in started_together:
        port = re.search(r"ready at http://.*:(\d+)/", output)[1]
        assert "جاكارو" in Visitor(f"http://127.0.0.1:{port}", language="ar").http.get("/").text
        assert "Traceback" not in output


def test_a_phone_on_the_network_is_given_an_address_and_its_qr_code_and_can_play(started_together):
    address, host, port = re.search(r"ready at (http://((?:[\d.]+):(\d+))/)", started_together[1]).group(1, 2, 3)
    assert not host.startswith("0.")
    if not host.startswith("127."):  # Unless this machine has no network.
        segno.make(address).terminal(out=(drawn := io.StringIO()), compact=True)
        assert drawn.getvalue() in started_together[1]

    phone = Visitor(f"http://127.0.0.1:{port}")  # Over loopback, but naming the site as a phone would.
    phone.http.headers.update({"Host": host, "Origin": f"http://{host}"})
    with phone.table(phone.start(), origin=f"http://{host}") as table:
        assert table.expect("view")["seat"] == 0
