import csv
import io
import re
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from icalendar import Calendar

from accounts.models import Block, User
from accounts.selectors.export import all_data
from accounts.services.guests import create_guest
from tests.support.cups import decide, draw_of, finish, new_club, new_cup, play_out, tables_of
from tests.support.people import new_user
from tournaments.models import Entrant, Tournament
from tournaments.selectors import showing
from tournaments.services import clockwork, entries, organising

pytestmark = pytest.mark.django_db
ASKED = {"name": " Eid‏ cup ", "format": " KnockOut", "rules": "joker", "players": "٢"}


def test_the_contract_makes_enters_and_starts_one(client):
    page = client.post("/tournaments/new/", ASKED).url
    cup = Tournament.objects.get()
    assert (page, cup.name, cup.rules.game, cup.third_place) == (
        f"/tournaments/{cup.code}/",
        "Eid cup",
        "joker_duel",
        False,
    )
    assert client.get(f"{page}state.json").json() == {"status": "open", "champion": None, "matches": []}
    client.post(f"{page}join/", {"own_name": "Salem"})
    assert client.post(f"{page}start/").status_code == 409
    for name in ("Noura", "Badr"):
        entries.join(cup.pk, new_user(name))
    assert client.post(f"{page}start/").status_code == 302
    bye, match = client.get(f"{page}state.json").json()["matches"]
    assert (bye["sides"][1], bye["table"], bye["winner"], match["winner"]) == ([], None, 0, None)
    assert sorted(side[0] for side in [bye["sides"][0], *match["sides"]]) == ["Badr", "Noura", "Salem"]
    assert match["table"] == tables_of(cup)[0].code


@pytest.mark.parametrize(
    "wrong",
    [
        {"name": "x" * 41},
        {"name": "\u200f"},
        {"format": "ladder"},
        {"players": "3"},
        {"speed": "off"},
        {"starts_at": "soon"},
        {"starts_at": "0001-01-01T00:00"},
        {"grace_minutes": "0"},
    ],
)
def test_a_bad_form_says_why_keeps_what_was_typed_and_makes_nothing(client, wrong):
    page = client.post("/tournaments/new/", ASKED | {"name": "Eid cup"} | wrong)
    assert (page.status_code, Tournament.objects.count(), User.objects.count()) == (400, 0, 0)
    assert 'class="errorlist' in page.text
    assert "name" in wrong or 'value="Eid cup"' in page.text


@pytest.mark.parametrize(("zone", "hour"), [("Europe/Lisbon", 21), ("", 18), ("../etc", 18)])
def test_a_start_is_read_in_the_organisers_zone_and_goes_into_a_calendar(client, time_machine, zone, hour):
    time_machine.move_to(datetime(2027, 1, 1, tzinfo=UTC))
    page = client.post(
        "/tournaments/new/", ASKED | {"name": "a;b,c", "starts_at": "٢٠٢٧-02-18T21:30", "zone": zone}
    ).url
    [event] = Calendar.from_ical(client.get(f"{page}calendar.ics").content).events
    assert (event.start, event["summary"]) == (datetime(2027, 2, 18, hour, 30, tzinfo=UTC), "a;b,c")


def test_each_match_has_its_own_last_day_in_a_calendar_and_a_change_has_a_higher_sequence(client):
    cup = new_cup(4, days_a_round=7)
    draw = draw_of(cup)
    first, second = draw.undecided

    def events(user):
        client.force_login(user)
        found = Calendar.from_ical(client.get(f"{cup.get_absolute_url()}calendar.ics").content).events
        return {event["uid"].partition("-")[2]: event for event in found}

    readers = [draw.sides[first.first][0].user, draw.sides[second.first][0].user, cup.organiser]
    before = events(readers[1])["1"]
    organising.give_more_time(cup.pk, cup.organiser, second.pk)
    unmoved, moved, everything = map(events, readers)
    assert (unmoved["1"].end, moved["1"].end) == (first.due_at, first.due_at + timedelta(days=2))
    assert moved["1"]["sequence"] > before["sequence"]
    assert [everything[key].end for key in ("1", "1-1")] == [unmoved["1"].end, moved["1"].end]
    organising.cancel(cup.pk, cup.organiser)
    last = events(readers[1])["1"]
    assert (last["status"], last["sequence"] > moved["1"]["sequence"]) == ("CANCELLED", True)


def test_the_results_keep_names_as_text_in_a_workbook_and_in_csv(client):
    names = {"نورة", "-SUM", "1e5", "7amad"}
    cup = new_cup([new_user(name) for name in names], "league")
    play_out(cup)
    content = client.get(f"{cup.get_absolute_url()}results.csv?lang=ar").content
    cells = {cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row}
    assert content.startswith(b"\xef\xbb\xbf")
    assert {"نورة", "'-SUM", "1e5", "7amad", "الفائز"} <= cells
    assert "results.xlsx" in client.get(cup.get_absolute_url()).text
    book = ZipFile(io.BytesIO(client.get(f"{cup.get_absolute_url()}results.xlsx?lang=ar").content))
    assert names <= set(re.findall("<t>(.*?)</t>", book.read("xl/sharedStrings.xml").decode()))
    for number in (1, 2):
        sheet = book.read(f"xl/worksheets/sheet{number}.xml").decode()
        assert ('rightToLeft="1"' in sheet, "<f>" in sheet) == (True, False)


def test_each_name_of_a_pair_is_isolated():
    pair = [Entrant(user=User(username=name)) for name in ("نورة", "<Badr>")]
    assert showing.names(pair) == "<bdi>نورة</bdi> and <bdi>&lt;Badr&gt;</bdi>"


def test_a_clubs_television_gives_no_way_into_the_club(client):
    club = new_club(owner := new_user("Salem"))
    cup = new_cup([owner], organiser=owner, club=club, start=False)
    page = client.get(f"/tournaments/tv/{cup.screen_key}/")
    assert page.context["link"].endswith(cup.get_absolute_url())
    assert not any(key in page.text + page.context["link"] for key in (club.invitation, club.code))
    assert client.get(page.context["link"]).status_code == 404


def test_a_trophy_is_on_the_profile_and_in_the_club_but_tells_an_outsider_nothing(client):
    people = [new_user(name) for name in ("Salem", "Noura", "Badr")]
    club = new_club(*people, name="Secret majlis")
    cup = new_cup(people, organiser=people[0], club=club, name="Secret <cup>")
    champion = play_out(cup).tournament.champion.entrants.get().user
    table = champion.results.last().match.get_absolute_url()
    for path in (champion.get_absolute_url(), "/tournaments/", table, f"{table}replay/"):
        text = client.get(path).text
        assert not any(secret in text for secret in ("Secret", club.code, cup.code)), path
    assert "A private tournament" in client.get(champion.get_absolute_url()).text
    for tail in ("", "state.json", "results.csv", "calendar.ics", "picture.png", "next/"):
        assert client.get(cup.get_absolute_url() + tail).status_code == 404
    assert client.post(f"{cup.get_absolute_url()}join/").status_code == 404
    client.force_login(people[1])
    for path in (champion.get_absolute_url(), club.get_absolute_url()):
        assert "Secret &lt;cup&gt;" in client.get(path).text
    assert client.get(f"{cup.get_absolute_url()}picture.png").content.startswith(b"\x89PNG")
    assert club.games.count() == 2
    assert all_data(champion)["tournaments"][0]["won"]


def test_limits_and_a_block_are_refused_clearly(client, monkeypatch):
    monkeypatch.setattr("tournaments.models.MOST_ENTRIES", 3)
    cup = new_cup(3, start=False)
    assert "is full" in client.post(f"{cup.get_absolute_url()}join/").text
    client.force_login(unwelcome := create_guest())
    Block.objects.create(blocker=cup.organiser, blocked=unwelcome)
    assert client.post(f"{cup.get_absolute_url()}join/").status_code == 403
    assert [client.post("/tournaments/new/", ASKED).status_code for _ in range(6)] == [*[302] * 5, 400]


def test_every_page_of_a_player_follows_their_tournament_once_it_is_near(client, clock):
    client.force_login(user := create_guest())
    cup = new_cup([user], start=False, starts_at=timezone.now() + timedelta(days=1))
    assert "cup-dock" not in client.get("/rules/").text
    clock.skip(86_000)
    assert f'data-pages="{cup.get_absolute_url()}"' in client.get("/rules/").text


@pytest.mark.parametrize(("shape", "most", "days"), [("knockout", 128, 0), ("swiss", 128, 0), ("league", 32, 7)])
def test_the_largest_takes_as_many_queries_as_a_small_one_and_is_drawn_once_for_all(client, shape, most, days):
    counts = []
    for size in (8, most):
        cup = new_cup(size, shape, days_a_round=days)
        draw = draw_of(cup)
        finish(tables_of(cup)[0]) if tables_of(cup) else decide(cup, draw.fixtures[0], "wooden", 0)
        page = cup.get_absolute_url()
        for number in draw.fixtures[1].numbers:
            client.force_login(draw.sides[number][0].user)
            client.get("/")
            with CaptureQueriesContext(connection) as queries:
                texts = [
                    client.get(path).text for path in (page, f"{page}state.json", f"/tournaments/tv/{cup.screen_key}/")
                ]
            counts.append(len(queries))
            assert ("data-own" in texts[0], f'data-entry="{number}"' in texts[0]) == (True, False)
        assert len(draw.entries) == size
    assert counts[:2] == counts[2:]
    assert counts[1] <= 25 < counts[0]


def test_a_large_draw_opens_its_tables_a_few_at_a_time():
    cup = new_cup(80, "swiss")
    for expected in (16, 32, 40, 40):
        assert len(tables_of(cup)) == expected
        clockwork.tick()
    assert not draw_of(cup).tournament.is_behind


def test_a_league_takes_only_as_many_as_could_play_it_out(client):
    cup = new_cup(16, "league", start=False)
    assert "it has 16 entries" in client.post(f"{cup.get_absolute_url()}join/").text


def test_the_big_screen_shows_the_fixtures_of_a_league_over_weeks(client):
    cup = new_cup(4, "league", days_a_round=7)
    assert client.get(f"/tournaments/tv/{cup.screen_key}/").text.count('<li class="fixture') == 2


def test_the_big_screen_shows_a_large_bracket_by_the_rounds_being_played(client):
    cup = new_cup(20)
    columns = client.get(f"/tournaments/tv/{cup.screen_key}/").context["bracket"]
    assert [len(column.cards) for column in columns] == [16, 4]
    for match in tables_of(cup)[:4]:
        finish(match)
    columns = client.get(f"/tournaments/tv/{cup.screen_key}/").context["bracket"]
    assert [len(column.cards) for column in columns] == [8]
