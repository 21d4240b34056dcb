"""The lists of matches: one's own, and those on a profile."""

import html
import random
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone, translation

from accounts.models import User
from accounts.services.guests import create_guest
from games import engine
from games.models import Match, Player
from games.selectors.results import PAGE
from games.services import turns
from games.templatetags.history import ago
from tests.support import tables
from tests.support.careers import career

pytestmark = pytest.mark.django_db


@pytest.fixture
def noura(client):
    client.force_login(user := User.objects.create_user("Noura"))
    return user


def finish(*users, winner=0, **options):
    match = tables.new_match(*users, **options)
    turns.end(match, winner=winner)
    return match.code


def listed(response):
    return re.findall(r'href="/t/(\w+)/replay/"', response.text)


def older(response):
    link = re.search(r'rel="next" href="([^"#]+)', response.text)
    return link and html.unescape(link[1])


def test_a_visitor_has_an_empty_history_and_is_not_made_a_guest(client):
    assert "Play a match" in client.get("/history/").text
    assert not User.objects.exists()


def test_a_guest_sees_their_own_ended_matches_newest_first(client):
    client.force_login(guest := create_guest())
    first, second = tables.new_match(guest), tables.new_match(guest)
    tables.new_match(guest)
    finish(create_guest())
    tables.win(second)
    tables.win(first)
    assert listed(client.get("/history/")) == [first.code, second.code]


@pytest.mark.parametrize("page", ["/history/", "/players/Noura/"])
def test_matches_are_filtered_by_rule_set_result_and_partner(client, noura, page):
    salem = User.objects.create_user("Salem")
    with_salem = finish(noura, None, salem)
    against_salem = finish(noura, salem, rules=engine.JOKER)
    lost = finish(noura, None, salem, winner=1, rules=engine.JOKER)
    abandoned = finish(noura, winner=None)
    expected = {
        "rules=&result=&partner=": [abandoned, lost, against_salem, with_salem],
        "rules=joker": [lost, against_salem],
        "rules=+JOKER\u200f": [lost, against_salem],
        "result=won": [against_salem, with_salem],
        "result=abandoned": [abandoned],
        f"partner={salem.pk}": [lost, with_salem],
        f"partner={''.join('٠١٢٣٤٥٦٧٨٩'[int(digit)] for digit in str(salem.pk))}": [lost, with_salem],
        f"rules=joker&result=lost&partner={salem.pk}": [lost],
        "rules=complex": [],
    }
    assert {query: listed(client.get(f"{page}?{query}")) for query in expected} == expected
    assert f'<option value="{salem.pk}" selected>Salem' in client.get(f"{page}?partner={salem.pk}").text


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("rules=chess", "Choose Classic, Complex or Joker."),
        ("partner=%00x", "Choose a partner from the list."),
        ("partner=" + "9" * 30, "Choose a partner from the list."),
        ("before=-1", "There is no such page"),
        ("before=" + "9" * 5000, "There is no such page"),
    ],
)
def test_a_bad_filter_is_explained_and_the_others_still_apply(client, noura, query, cause):
    won, _lost = finish(noura), finish(noura, winner=1)
    response = client.get(f"/history/?result=won&{query}")
    assert cause in response.text
    assert listed(response) == [won]
    assert '<option value="won" selected>' in response.text


def test_pages_keep_their_filter_and_do_not_shift_when_a_match_ends(client):
    client.force_login(user := career("Noura", 5 * PAGE, random.Random(1)))
    wins = list(user.results.filter(outcome="won").order_by("-pk").values_list("match__code", flat=True))
    seen, query = [], "?result=won"
    while query:
        response = client.get(f"/history/{query}")
        seen.append(listed(response))
        query = older(response)
        finish(user)
    assert seen == [wins[start : start + PAGE] for start in range(0, len(wins), PAGE)]


def test_a_profile_lists_a_closed_table_only_for_those_who_played_at_it(client, noura):
    salem = User.objects.create_user("Salem")
    public, closed = finish(salem), finish(salem, kind=Match.Kind.PRIVATE)
    shared = finish(salem, noura, kind=Match.Kind.PRIVATE)
    watched = tables.new_match(salem, kind=Match.Kind.PRIVATE)
    Match.objects.filter(pk=watched.pk).update(allow_spectators=True)
    tables.win(tables.fresh(watched))

    assert listed(client.get("/players/Salem/")) == [watched.code, shared, public]
    assert closed not in client.get("/players/Salem/?result=won").text
    client.force_login(salem)
    assert listed(client.get("/players/Salem/")) == [watched.code, shared, closed, public]
    client.force_login(create_guest())
    assert listed(client.get("/players/Salem/")) == [watched.code, public]
    client.logout()
    assert listed(client.get("/players/Salem/")) == [watched.code, public]


def test_paging_a_profile_gives_every_match_that_the_viewer_may_see(client):
    user = career("Noura", 5 * PAGE, random.Random(1))
    client.force_login(partner := user.results.first().partner)
    visible = [
        result.match.code for result in user.results.order_by("-pk") if result.listed or result.partner == partner
    ]
    seen, query = [], "?"
    while query:
        response = client.get(f"/players/Noura/{query}")
        seen += listed(response)
        query = older(response)
    assert seen == visible
    assert 2 * PAGE < len(visible) < 5 * PAGE


@pytest.mark.parametrize(("page", "as_self"), [("/history/", True), ("/players/{}/", True), ("/players/{}/", False)])
def test_a_list_takes_as_many_queries_for_many_matches_as_for_few(client, page, as_self):
    counts = []
    for name, size in (("Short", 3), ("Long", 3 * PAGE)):
        user = career(name, size, random.Random(1))
        client.force_login(user if as_self else user.results.first().partner)
        client.get(page.format(name))
        with CaptureQueriesContext(connection) as queries:
            assert listed(client.get(page.format(name)))
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 18


@pytest.mark.parametrize("query", ["", "rules=joker", "result=won", "rules=joker&result=won", "partner=1", "before=9"])
def test_an_index_gives_a_list_in_order(client, noura, query):
    User.objects.create_user("Salem")
    with CaptureQueriesContext(connection) as queries:
        client.get(f"/history/?{query}")
        client.get(f"/players/Salem/?{query}")
    lists = [made["sql"] for made in queries if "LIMIT" in made["sql"] and "games_" in made["sql"]]
    assert len(lists) == 5
    with connection.cursor() as cursor:
        explain = "EXPLAIN QUERY PLAN"
        if connection.vendor == "postgresql":  # Tables this small are quicker to read whole, unless it is told not to.
            cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off")
            explain = "EXPLAIN"
        for sql in lists:
            cursor.execute(f"{explain} {sql}")
            assert not re.search(r"SCAN|TEMP B-TREE|Seq Scan|Sort", plan := str(cursor.fetchall())), plan


def test_a_row_tells_of_house_rules_a_rating_and_a_match_called_off(client, noura):
    code = finish(noura, winner=1, queen_strikes=True)
    Player.objects.filter(match__code=code, seat=0).update(rating={"change": -12})
    turns.end(tables.new_match(noura), winner=None, void=True)
    called_off, lost = client.get("/history/").text.split('<li class="played"')[1:]
    assert "Called off" in called_off
    assert "House rules" not in called_off
    assert all(words in lost for words in ("Lost", "House rules", "\N{MINUS SIGN}12"))


@pytest.mark.parametrize(
    ("minutes", "english", "arabic"),
    [(2, "2 minutes ago", "قبل دقيقتين"), (200, "3 hours ago", "قبل 3 ساعات")],
)
def test_a_recent_match_is_dated_in_words_that_need_no_time_zone(minutes, english, arabic):
    moment = timezone.now() - timedelta(minutes=minutes)
    assert ago(moment) == english
    with translation.override("ar"):
        assert ago(moment) == arabic
