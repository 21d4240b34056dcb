import re
from datetime import UTC, datetime, timedelta
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.selectors.notifications import inbox
from accounts.services.deletion import delete_account
from leaderboard.models import Season, Ticket
from leaderboard.selectors import careers
from leaderboard.selectors.ladders import Ladder
from leaderboard.services import corrections, listing, seasons
from tests.support.ranked import befriend, play, players, values, veteran

SEASON, NEXT_SEASON = 20311, datetime(2031, 4, 1, tzinfo=UTC)


def names(client, query=""):
    page = client.get(f"/leaderboard/{query}")
    assert page.status_code == 200
    return re.findall(r"<bdi>(Player\d+|Former player)</bdi>", page.text.split("<main")[1])


def table(ladder):
    return [(row.place, row.standing.rating.user, row.standing.value) for row in ladder.page().rows]


def test_everybody_is_on_the_ladder_and_those_without_a_place_come_last_with_what_they_need(four, client):
    veteran(four[0], 1900, games=9)
    veteran(four[1], 1800, idle_days=30)
    veteran(four[2], 1600, games=10, idle_days=29)
    assert names(client) == names(client, "?season=0") == ["Player2", "Player0", "Player1"]
    page = client.get("/leaderboard/").text
    assert "1 more game" in page
    assert "after a month away" in page
    play(four)
    assert names(client) == ["Player0", "Player1", "Player2", "Player3"]
    assert re.search(r"9 more games.*\s*.*3 new opponents", client.get("/leaderboard/").text)
    assert names(client, "?rules=joker") == []
    client.force_login(four[3])
    assert client.get("/leaderboard/").text.lower().count("for a place") == 1


def test_it_opens_on_the_list_with_most_play_and_offers_no_empty_one(four, client):
    for _ in range(3):
        play(four[:2], rule_set="joker_duel")
    play(four)
    client.force_login(four[0])
    page = client.get("/leaderboard/")
    assert [ladder.rule_set for ladder in page.context["lists"]] == ["joker_duel", "classic"]
    assert (page.context["ladder"].rule_set, page.context["groups"]) == ("joker_duel", ["everyone"])
    for link in re.findall(r'href="(\?rules=.*?)"', page.text):
        assert names(client, unescape(link))


def test_those_without_a_place_have_pages_too(time, client):
    for number, user in enumerate(players(53)):
        veteran(user, 1800 - number, games=1)
    link = re.search(r'rel="next" href="(.*?)"', client.get("/leaderboard/").text)[1]
    assert names(client, unescape(link)) == ["Player50", "Player51", "Player52"]


def test_friends_country_and_pairs_have_ladders_of_their_own(four, client):
    for user, value in zip(four, (1500, 1600, 1700, 1800), strict=True):
        veteran(user, value)
    veteran(four[1], 1550, partner=four[2])
    befriend(four[0], four[1])
    assert names(client, "?among=friends") == []
    client.force_login(four[0])
    assert "Choose your country" in client.get("/leaderboard/?among=country").text
    for user in (four[0], four[3]):
        user.country = "KW"
        user.save()
    assert names(client, "?among=friends") == ["Player1", "Player0"]
    assert names(client, "?among=country") == ["Player3", "Player0"]
    assert names(client, "?kind=pairs") == names(client, "?kind=pairs&among=friends") == ["Player1", "Player2"]


def test_pages_cover_the_ladder_both_ways_and_equal_ratings_share_a_place(time):
    for number, user in enumerate(players(60)):
        veteran(user, 1800 - number // 7)
    ladder = Ladder("classic", season=SEASON)
    pages = [ladder.page()]
    while pages[-1].lower:
        pages.append(ladder.page(after=pages[-1].lower))
    assert [row.place for page in pages for row in page.rows] == [number // 7 * 7 + 1 for number in range(60)]
    assert [ladder.page(before=page.higher) for page in pages[1:]] == pages[:-1]
    assert pages[0].higher is None


def test_my_position_shows_my_neighbours_in_as_many_queries_however_long_the_ladder(time, client):
    users, counts = players(70), []
    client.force_login(users[15])
    client.get("/leaderboard/")
    for batch in (range(30), range(30, 70)):
        for number in batch:
            veteran(users[number], 1800 - number)
        with CaptureQueriesContext(connection) as queries:
            assert names(client, "?me=1") == [f"Player{number}" for number in range(10, 21)]
        counts.append(len(queries))
    assert counts[0] == counts[1]
    client.force_login(users[60])
    assert "Your place: 61" in client.get("/leaderboard/").text
    assert (
        names(client, unescape(re.search(r'rel="next" href="(.*?)"', client.get("/leaderboard/").text)[1]))[0]
        == "Player25"
    )


@pytest.mark.parametrize(("country", "index"), [("", "ladder"), ("KW", "ladder_by_country")])
def test_a_ladder_is_read_from_its_index_with_no_sorting(time, country, index):
    if connection.vendor == "postgresql":  # Which rightly ignores the indexes of an empty table.
        connection.cursor().execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off")
        index = "ladder"  # Either, since it has no figures to choose by.
    plan = Ladder("classic", country=country).listed().order_by("-value", "id").explain()
    assert re.search(rf"(INDEX|using) {index}", plan)
    assert not re.search("TEMP B-TREE|Sort", plan)


@pytest.mark.parametrize(
    ("query", "status"),
    [("rules=chess", 400), ("after=1e9", 400), ("season=x", 400), ("season=20319", 404), ("before=-5_0", 200)],
)
def test_a_mistyped_address_is_answered_plainly(time, client, query, status):
    assert client.get(f"/leaderboard/?{query}").status_code == status


def test_the_banned_and_the_deleted_leave_the_running_ladders_with_their_pairs(four, client):
    for user in four[:3]:
        veteran(user, 1500)
    veteran(four[0], 1500, partner=four[1])
    listing.set_unlisted(four[1], unlisted=True)
    delete_account(four[2])
    assert (names(client), names(client, "?kind=pairs")) == (["Player0"], [])
    listing.set_unlisted(four[1], unlisted=False)
    assert names(client) == names(client, "?kind=pairs") == ["Player0", "Player1"]


def test_a_season_closes_once_keeps_its_table_and_gives_trophies_while_ratings_carry_over(four, time, client):
    time.move_to(NEXT_SEASON - timedelta(days=1))
    for user, value in zip(four, (1700, 1600, 1600, 1400), strict=True):
        veteran(user, value, games=8 if user == four[3] else 30)
    play(four)
    final = values(four)
    seasons.close_due()
    assert not Season.objects.exists()

    time.move_to(NEXT_SEASON + timedelta(minutes=2))
    play(four, winner=1)  # Before the closing task has come round.
    seasons.close_due()
    seasons.close_due()
    seasons.close(SEASON)
    expected = [(1, four[0], final[0]), (2, four[2], final[2]), (3, four[1], final[1])]
    assert table(Ladder("classic", season=SEASON)) == expected
    assert [won.place for won in careers.honours(four[2]).trophies] == [2]
    assert ["place 2 in Classic" in entry.text for entry in inbox(four[2].pk)] == [True]
    assert (table(Ladder("classic", season=SEASON + 1)), len(names(client))) == ([], 4)

    time.shift(timedelta(days=200))
    delete_account(four[0])
    assert names(client, f"?season={SEASON}") == ["Former player", "Player2", "Player1"]


def test_a_pairs_trophy_is_told_apart_from_a_players_own(four, time):
    time.move_to(NEXT_SEASON - timedelta(days=1))
    veteran(four[0], 1700)
    veteran(four[0], 1700, partner=four[1])
    seasons.close(SEASON)
    assert sorted("your pair" in entry.text for entry in inbox(four[0].pk)) == [False, True]


def test_a_correction_leaves_a_past_season_as_it_was(four, time):
    old = play(four)
    time.move_to(NEXT_SEASON)
    play(four)
    corrections.void_match(old.pk)
    standings = four[0].ratings.get().standings.order_by("season")
    assert list(standings.values_list("games", "value")) == [(1, 1518), (1, 1520), (1, 1518)]


def test_a_profile_shows_the_chart_the_peak_and_the_percentile(four, client):
    for user, value in zip(players(3, "Other"), (1300, 1400, 1900), strict=True):
        veteran(user, value)
    veteran(four[0], 1600)
    play(four)
    career = careers.honours(four[0]).career
    assert (career.values, career.place, career.percentile) == ([1600, 1607], 2, 66)
    page = client.get(four[0].get_absolute_url()).text
    for shown in ("<polyline", "Peak", "Shell", "Rated above 66% of"):
        assert shown in page
    assert "Provisional" in client.get(four[1].get_absolute_url()).text


def test_the_queues_buttons_need_an_account_and_explain_a_refusal(four, client):
    assert "All it takes is a free account" in client.get("/ranked/").text
    assert client.post("/ranked/join/", {"rules": "classic"}).url.startswith("/accounts/login/")
    client.force_login(four[0])
    assert "valid choice" in client.post("/ranked/join/", {"rules": "chess"}, follow=True).text
    assert (
        "only with a friend" in client.post("/ranked/join/", {"rules": "joker", "friend": four[1].pk}, follow=True).text
    )
    gone = client.post(f"/ranked/invitations/{10**30}/accept/", headers={"Accept": "application/json"})
    assert (gone.status_code, Ticket.objects.count()) == (410, 0)
    assert "Finding a Joker match" in client.post("/ranked/join/", {"rules": "joker"}, follow=True).text
    assert client.post("/ranked/bots/").url == client.post("/ranked/bots/").url
    assert "Find a match" in client.post("/ranked/leave/", follow=True).text
