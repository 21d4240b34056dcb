"""What each release stored is opened by today's code, on the day that it was made, with nothing lost."""

import gzip
import json
import re
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psycopg
import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value

from jackaroo_site.devtools.cluster.stores import PostgreSQL
from jackaroo_site.operations.sealing import is_sealed
from tests.support.backups import backup_key, lines_of
from tests.support.people import sign_in
from tests.support.site import Site, eventually, or_skip
from tests.support.visitor import Socket, Visitor
from tests.upgrades.fill import standings_on

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))
RENAMED_PERMISSIONS = {("moderation", "view_entry"): {"codename": "view_staffaction", "name": "Can view staff action"}}
# What adf84f1 kept in these columns is now kept in another way. `check_the_club` finds it all on the pages.
RECAST = {
    "clubs_game": {"match_id", "entered_by_id", "played_at"},
    "clubs_score": {"id", "club_id", "month", "partner_id", "won"},
    "tournaments_fixture": {"outcome", "winner", "club_game_id", "first_ready_at", "second_ready_at"},
    "tournaments_entrant": {"checked_in"},
}
READY_FORM = r'(?s)name="id" value="(\d+)"(?:(?!</form>).)*value="ready"'
# Or else the logins would one day have expired, and the room would have closed.
ON_THAT_DAY = """import runpy, sys, time, time_machine
time_machine.travel(time.time() - float(sys.argv[1]), tick=True).start()
sys.argv[:] = sys.argv[2:]
runpy.run_path(sys.argv[0], run_name="__main__")"""


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    if request.param == "sqlite":
        yield ""
        return
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)
        (server := or_skip(PostgreSQL, Path(folder, "postgresql"), durable=False)).start()
        yield server.url
        server.stop()


def rows_in(backup, facts):
    tables = defaultdict(list)
    for line in lines_of(backup, facts["secret_key"]):
        if line["type"] == "rows":
            tables[line["table"]] += [dict(zip(line["columns"], row, strict=True)) for row in line["values"]]
    return tables


def put_in_place(release, form, site, facts):
    url = site.environment["DATABASE_URL"]
    if form == "database":
        (site.data_dir / "secret_key").write_text(facts["secret_key"])
        stored = gzip.decompress((release / ("postgresql.sql.gz" if url else "sqlite3.gz")).read_bytes())
        if url:
            with psycopg.connect(url) as connection:
                connection.execute(stored)
        else:
            (site.data_dir / "jackaroo.sqlite3").write_bytes(stored)
    elif is_sealed(release / "backup.gz"):
        site.environment["JACKAROO_BACKUP_KEY"] = backup_key(facts["secret_key"]).hex()
    done = site.manage("migrate") if form == "database" else site.manage("restore", release / "backup.gz")
    assert done.returncode == 0, done.stderr


def check_the_club(club, people):
    dana, home = people["Dana"].http, club["home"]
    for of, standings in club["standings"].items():
        assert standings_on(dana.get(f"{home}?of={of}&month=all").text) == standings
    assert [name for name in [*people, "Ziyad", "Yousef"] if name not in dana.get(f"{home}members/").text] == []
    games = dana.get(f"{home}games/").text
    assert [words for words in ("Former player", "entered by", "Corrected") if words not in games] == []
    assert not club["night"] or "Omar" in dana.get(club["night"]).text
    for page, then in club["cups"].items():
        now = dana.get(f"{page}state.json").json()
        assert (now["status"], now["champion"]) == (then["status"], then["champion"])
        for old, new in zip(then["matches"], now["matches"], strict=True):
            assert {key: new[key] for key in old} == old
        shown = dana.get(page).text
        assert all(name in shown for match in then["matches"] for side in match["sides"] for name in side)
        assert dana.get(f"{page}results.csv").is_success


def finish_at(code, people, stored=None):
    """A game that was `stored` in play is played to its end. The first side gives up any other."""
    with next(iter(people.values())).table(code) as table:
        names = [seat["name"]["en"] for seat in table.expect("view")["seats"] if seat and not seat["bot"]]
    with ExitStack() as stack, ThreadPoolExecutor(4) as threads:
        tables = [stack.enter_context(people[name].table(code)) for name in names]
        views = [table.expect("view", lambda view: view["status"] == "playing") for table in tables]
        if stored:
            assert {key: views[0][key] for key in ("version", "board")} == stored
            for table in tables:
                table.send(type="sync")
            list(threads.map(Socket.play_out, tables))
        else:
            for table in tables[::2]:
                table.send(type="offer_resignation", offered=True)
            tables[0].expect("view", lambda view: view["winner"] == 1)


def play_the_club_on(club, people):
    dana = people["Dana"].http
    for code, stored in club["live"].items():
        finish_at(code, people, stored)
    standings = standings_on(dana.get(f"{club['home']}?month=all").text)
    before, after = (sum(map(sum, table.values())) for table in (club["standings"]["players"], standings))
    assert after - before == 2 + 2 + 4, "the people at the club's table, in its knock-out and in its league"

    def play_a_round(page):
        for visitor in people.values():
            if fixture := re.search(READY_FORM, visitor.http.get(page).text):
                visitor.post(f"{page}act/", do="ready", id=fixture[1])
        while waiting := [one for one in dana.get(f"{page}state.json").json()["matches"] if one["state"] == "called"]:
            finish_at(waiting[0]["table"], people)
        return dana.get(f"{page}state.json").json()["champion"]

    running = [page for page, then in club["cups"].items() if then["status"] == "running"]
    assert len(running) == 3
    for page in running:
        champion = eventually(partial(play_a_round, page))
        assert champion[0] in re.search(r'id="champion".*', dana.get(page).text)[0]


@pytest.mark.parametrize("form", ["database", "backup"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_site_opens_whole_stays_signed_in_and_plays_on(release, form, database_url, tmp_path, request):
    facts = json.loads((release / "facts.json").read_text())
    site = Site(tmp_path, DATABASE_URL=database_url, JACKAROO_BOT_DELAY=0)
    put_in_place(release, form, site, facts)

    assert site.manage("backup", tmp_path / "today.gz").returncode == 0
    today = rows_in(tmp_path / "today.gz", facts)
    for table, rows in rows_in(release / "backup.gz", facts).items():
        if table == "django_content_type":  # A model that is renamed keeps its row, under its new name.
            rows = [{"id": row["id"], "app_label": row["app_label"]} for row in rows]
        if table == "auth_permission":  # And so does its permission, which the moderators therefore keep.
            app = {row["id"]: row["app_label"] for row in today["django_content_type"]}
            rows = [row | RENAMED_PERMISSIONS.get((app[row["content_type_id"]], row["codename"]), {}) for row in rows]
        if release.name == "adf84f1" and table in RECAST:
            rows = [{column: row[column] for column in row.keys() - RECAST[table]} for row in rows]
        kept = [{column: row[column] for column in rows[0]} for row in today[table]]
        assert [row for row in rows if row not in kept] == [], table

    if form == "database":  # Figures that a migration works out, such as a rating's opponents, are the ledger's.
        assert (checked := site.manage("rebuild_ratings", "--check")).returncode == 0, checked.stdout

    behind = time.time() - facts["made_at"]
    site.command = [sys.executable, "-c", ON_THAT_DAY, str(behind), *site.command[1:]]
    request.addfinalizer(site.close)
    site.start()
    cookie = "sessionid" if release.name == "ee935ae" else "jackaroo_session"

    def signed_in(session):
        (visitor := Visitor(site.url)).http.cookies.set(cookie, session)
        return visitor

    salem, maha, guest = (signed_in(facts["sessions"][name]) for name in ("Salem", "Maha", "guest"))
    if club := facts.get("club"):  # ee935ae had none.
        people = {name: signed_in(session) for name, session in club["sessions"].items()}
        check_the_club(club, people)
        if (form == "backup") == bool(database_url):  # It is slow, so once for each form and each database.
            play_the_club_on(club, people)

    assert "نورة" in salem.http.get("/friends/").text
    assert str(facts["rating"]) in salem.http.get("/ranked/").text
    assert "الديوانية" in salem.http.get(f"/t/{facts['room']}/").text
    assert "Badr" in maha.http.get("/admin/cases/").text
    assert "Badr" in maha.http.get("/admin/log/").text
    assert "Be kind at the table" in sign_in(Visitor(site.url), "Badr").http.get("/", follow_redirects=True).text
    for code in facts["finished"]:
        assert code in salem.http.get("/history/").text
        assert salem.http.get(f"/t/{code}/replay/").is_success
        review, accuracy = (salem.http.get(f"/t/{code}/{name}.json").json() for name in ("review", "accuracy"))
        assert review["status"] == "done"
        if review.get("method", 1) > 1:
            assert accuracy["accuracy"] == [player["accuracy"] for player in review["players"]]

    hessa = sign_in(Visitor(site.url), "Hessa")
    assert hessa.http.get("/settings/").is_redirect, "a password alone is not enough"
    for _ in range(2):  # A code can expire on its way.
        code = format_hotp_value(hotp_value(facts["second_factor"], int(time.time() - behind) // 30))
        if hessa.post("/accounts/2fa/authenticate/", code=code).is_redirect:
            break
    assert hessa.http.get("/settings/").is_success

    with guest.table(facts["game"]["code"]) as table:
        view = table.expect("view")
        assert (view["version"], view["hand"]) == (facts["game"]["version"], facts["game"]["hand"])
        table.send(type="sync")
        assert table.play_out()["status"] == "finished"
    record = guest.http.get(f"/t/{facts['game']['code']}/record.json").text
    assert site.manage("verify", "-", stdin=record).returncode == 0
