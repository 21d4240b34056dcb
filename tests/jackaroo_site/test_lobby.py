import json
from datetime import timedelta
from itertools import product

import pytest
from django.test import Client

from accounts.models import FriendSettings, Notification, User
from accounts.services import blocks
from clubs.services import members, play
from games.engine import CLASSIC, DUELS
from games.engine.snapshot import dump_rules
from games.models import Match
from games.services import presence, rooms, seating
from jackaroo_site.lobby import announcing, consumers, reading, views, wishes
from leaderboard.models import Conduct, Contender, Rating, ReadyCheck, Ticket
from leaderboard.services import matchmaking, queueing
from tests.support.ranked import accept, befriend, check_of, players, run_queue, search_together
from tests.support.tables import fresh, new_match

DUEL = DUELS["classic"]


@pytest.fixture
def people(clock):
    return players(6)


def as_(user):
    client = Client(headers={"Accept-Language": "en"})
    if user:
        client.force_login(user)
    return client


def wanted(user):
    return as_(user).get("/lobby.json").json()["wanted"]


def shown(user):
    return views.as_html(views.lines_for(user))


def club_of(users, rules):
    club = members.found(users[0], name="Diwaniya", rule_fields=dump_rules(rules), turn_seconds=25)
    for user in users[1:]:
        members.join(club.pk, user)
    return club


def seek(user, players=2):
    queueing.join(user, "classic", players=[players])
    queueing.keep_place(user.pk)


def come_by(way, user, partner, rules, club):
    """Gives the page that they wait at."""
    if way == "pair":
        search_together(user, partner)
    elif way == "queue":
        seek(user, rules.players)
    elif way == "now":
        return seating.play_now(user, rules, 25).get_absolute_url()
    elif way == "fast":
        return seating.play_now(user, rules, 15).get_absolute_url()
    elif way == "room":
        rooms.set_open_to((match := rooms.open_room(user, rules, 25)).pk, user.pk, "everyone")
        return match.get_absolute_url()
    else:
        play.sit_down(match := play.open_table(club, user)[0], user)
        return match.get_absolute_url()
    return "/ranked/"


WAYS = ["now", "fast", "queue", "room", "club"]


@pytest.mark.parametrize(
    ("first", "second", "rules"),
    [
        *product(WAYS, WAYS, [DUEL]),
        *(ways for way in [*WAYS, "pair"] for ways in [("pair", way, CLASSIC), (way, "pair", CLASSIC)]),
    ],
    ids=lambda value: getattr(value, "game", value),
)
def test_two_who_want_one_game_meet_or_are_offered_each_other_whichever_way_each_came(people, first, second, rules):
    one, other = people[:2]
    club = club_of(people[:4], rules)
    pages = come_by(first, one, people[2], rules, club), come_by(second, other, people[3], rules, club)
    matchmaking.run_pass()
    if pages[0] == pages[1]:
        seated = Match.objects.filter(players__user=one).filter(players__user=other).exists()
        assert seated or check_of(one) == check_of(other)
        assert seated or check_of(one) or {first, second} == {"pair", "queue"}  # Three wait in one queue for a fourth.
        return
    for user, page in zip((one, other), pages, strict=True):
        [offer] = wanted(user)
        assert f'formaction="{offer["join"]}"' in as_(user).get(page).text
    assert as_(other).post(offer["join"]).url == pages[0]


def test_a_ranked_duel_is_taken_up_with_one_tap_however_far_apart_the_ratings(people, clock):
    assert (wanted(people[1]), 'class="wish"' in as_(people[1]).get("/").text) == ([], False)
    Rating.objects.create(user=people[0], rule_set=DUEL.game, value=2100)
    seek(people[0])
    assert wanted(people[1]) == [
        {"rules": "classic", "players": 2, "rated": True, "join": "/lobby/classic_duel/rated/"}
    ]
    assert wanted(None) == wanted(people[0]) == []
    assert as_(people[1]).post("/lobby/classic_duel/rated/").url == "/ranked/"
    run_queue(clock.traveller, 32, *people[:2])
    assert check_of(people[0]) == check_of(people[1]) is not None
    assert "no longer wants" in as_(people[2]).post("/lobby/classic_duel/rated/", follow=True).text


def test_a_stranger_takes_the_bots_seat_for_five_minutes(people, clock):
    match = seating.play_now(people[0], DUEL, 25)
    seating.start(match)
    clock.skip(200)
    [wish] = wanted(None)
    assert as_(None).post(wish["join"]).url == match.get_absolute_url()
    assert (len(fresh(match).humans), wanted(None)) == (2, [])
    seating.start(seating.play_now(people[1], DUEL, 25))
    clock.skip(301)
    assert wanted(None) == []


def test_a_room_is_shown_only_to_those_whom_it_is_open_to(people):
    host, friend, mate, stranger = people[:4]
    befriend(host, friend)
    club = club_of([host, mate], CLASSIC)
    match = rooms.open_room(host, CLASSIC, 25)
    for open_to, seen in [("link", [0, 0, 0]), ("everyone", [1, 1, 1]), ("friends", [1, 1, 0])]:
        as_(host).post(f"/t/{match.code}/room/open/", {"open_to": open_to})
        assert [len(wanted(user)) for user in (friend, mate, stranger)] == seen
    assert as_(stranger).post(f"/lobby/{match.code}/").url == "/"
    play.open_table(club, host)
    assert [len(wanted(user)) for user in (friend, mate, stranger)] == [1, 2, 0]
    as_(friend).post(f"/lobby/{match.code}/")
    assert [player.user for player in fresh(match).humans] == [host, friend]
    assert host.notifications.filter(kind="sat_down").exists()


def test_names_obey_the_setting_blocks_hide_a_wish_and_a_game_of_four_names_nobody(people):
    waiter, friend, stranger, blocked, other = people[:5]
    befriend(waiter, friend)
    blocks.block(waiter, blocked)
    seating.play_now(other, DUELS["joker"], 25)
    seek(waiter)
    assert [wish["rules"] for wish in wanted(friend)] == ["classic", "joker"]
    assert [wish["rules"] for wish in wanted(blocked)] == ["joker"]
    assert ("Player0" in shown(friend), "Player0" in shown(stranger)) == (True, False)
    FriendSettings.objects.create(user=waiter, seen_by="nobody")
    assert "Player0" not in shown(friend)
    FriendSettings.objects.update(seen_by="everyone")
    seek(waiter, 4)
    assert (len(wanted(friend)), "Player0" in shown(friend)) == (2, False)


def test_the_live_tables_obey_the_same_setting(people):
    befriend(*people[:2])
    match = new_match(people[0], people[3], people[4], people[5])
    assert ["Player0" in as_(user).get("/").text for user in (people[1], people[2], None)] == [True, False, False]
    FriendSettings.objects.create(user=people[0], seen_by="nobody")
    assert match.code not in as_(people[1]).get("/").text


def test_a_change_costs_no_query_for_a_viewer_and_as_many_for_one_wish_as_for_several(
    people, monkeypatch, django_assert_num_queries
):
    sent = []
    monkeypatch.setattr(announcing, "publish", lambda group, message: sent.append(message))
    befriend(*people[:2])
    for number, rules in enumerate(DUELS.values()):
        seating.play_now(people[2 * number], rules, 25)
        with django_assert_num_queries(7):
            reading.current()
        announcing.announce()
        announcing.announce()
    assert len(sent) == 3
    with django_assert_num_queries(0):
        lines = wishes.lines(consumers._decode(json.loads(json.dumps(sent[-1]))["wishes"]), wishes.Viewer(people[1].pk))
        assert "Player0" in views.as_html(lines)


def test_only_those_who_asked_are_told_of_a_friends_wish_and_not_often(people, clock):
    for user in people[1:3]:
        befriend(people[0], user)
    for user in (people[1], people[3]):
        as_(user).post("/friends/settings/", {"invited_by": "everyone", "seen_by": "friends", "hears_wishes": "on"})
    told = Notification.objects.filter(kind="wish").values_list("user", "sender")
    for expected in ([(people[1].pk, people[0].pk)], []):
        seek(people[0])
        announcing.announce()
        assert list(told.all()) == expected
        queueing.leave(people[0].pk)
        announcing.announce()
        assert not told.exists()


@pytest.fixture
def called(people, clock):
    """The first has closed the page, and the second has come ten minutes later."""
    seek(people[0])
    assert "You can close this page" in as_(people[0]).post("/ranked/call/", follow=True).text
    queueing.depart(people[0].pk)
    clock.skip(600)
    run_queue(clock.traveller, 2)
    seek(people[1])
    run_queue(clock.traveller, 2, people[1])
    assert people[0].notifications.get().kind == "ranked_call"
    accept(people[1])
    return people[:2]


def test_a_search_outlives_its_page_with_time_to_get_there(called, clock):
    run_queue(clock.traveller, 100, called[1])
    queueing.keep_place(called[0].pk)
    accept(called[0])
    assert (Match.objects.get().is_ranked, called[0].notifications.count()) == (True, 0)


def test_missing_a_call_earns_no_mark_and_the_other_keeps_their_place(called, clock):
    queueing.keep_place(called[0].pk)
    run_queue(clock.traveller, 124, called[1])
    assert (Conduct.objects.count(), ReadyCheck.objects.count(), Contender.objects.get().user) == (0, 0, called[1])


def test_one_who_accepted_a_call_and_went_away_is_asked_again(called):
    queueing.depart(called[1].pk)
    accept(called[0])
    assert not Match.objects.exists()


def test_a_call_ends_after_half_an_hour_and_those_who_are_here_meet_first(people, clock):
    seek(people[0])
    queueing.call_me(people[0], wanted=True)
    queueing.depart(people[0].pk)
    for user in people[1:3]:
        seek(user)
    matchmaking.run_pass()
    assert (check_of(people[0]), ReadyCheck.objects.get().is_call) == (None, False)
    accept(*people[1:3])
    clock.skip(timedelta(minutes=30).total_seconds())
    run_queue(clock.traveller, 2)
    assert not Ticket.objects.exists()


def test_a_game_against_bots_is_put_aside_for_the_match_and_goes_on_afterwards(
    people, django_capture_on_commit_callbacks
):
    bots = new_match(people[0], kind="bots")
    for user in people[:2]:
        seek(user)
    matchmaking.run_pass()
    with django_capture_on_commit_callbacks(execute=True):
        accept(*people[:2])
    assert fresh(bots).paused_at
    assert not presence.arrive(bots.pk, people[0].pk, "tab").paused_at


def test_a_game_against_bots_stops_for_a_ready_check_and_goes_on_if_it_fails(
    people, django_capture_on_commit_callbacks
):
    bots = new_match(people[0], kind="bots")
    presence.arrive(bots.pk, people[0].pk, "tab")
    for user in people[:2]:
        seek(user)
    with django_capture_on_commit_callbacks(execute=True):
        matchmaking.run_pass()
    assert fresh(bots).paused_at
    with django_capture_on_commit_callbacks(execute=True):
        queueing.leave(people[1].pk)
    assert not fresh(bots).paused_at


def test_a_guest_at_a_table_with_a_bot_is_told_of_an_account_that_waits_and_can_sign_up_for_it(people):
    seek(people[0])
    guest = as_(None)
    table = guest.post("/play/now/", {"players": 2}).url
    assert f'formaction="{table}sign-up/"' in guest.get(table).text
    assert guest.get("/lobby.json").json()["wanted"] == []
    assert views.as_json(views.lines_for(User.objects.guests().get(), only_offers=True)) == []


def test_a_line_gives_the_viewers_own_stakes(people):
    seek(people[0])
    Rating.objects.create(user=people[2], rule_set=DUEL.game, games=30)
    assert ("up to ±40" in shown(people[1]), "up to ±16" in shown(people[2])) == (True, True)


@pytest.mark.parametrize("way", ["now", "room", "club"])
def test_two_who_take_each_other_up_do_not_swap_tables(people, way):
    club, (one, other) = club_of(people[:2], DUEL), people[:2]
    come_by(way, one, None, DUEL, club)
    table = come_by("room", other, None, DUEL, club)
    [theirs], [ours] = wanted(one), wanted(other)
    assert as_(one).post(theirs["join"]).url == as_(other).post(ours["join"], {"next": table}).url == table
    assert wanted(people[2]) == []


def test_the_contract_from_a_rated_room_in_the_lobby_to_its_start(people):
    room = as_(people[0]).post("/play/friends/", {"rated": "on", "players": 2}).url
    as_(people[0]).post(f"{room}room/open/", {"open_to": "everyone"})
    [wish] = wanted(people[1])
    assert wish == {"rules": "classic", "players": 2, "rated": True, "join": wish["join"]}
    assert as_(people[1]).post(wish["join"]).url == as_(people[0]).post(f"{room}room/start/").url == room
    assert (Match.objects.get().is_starting, Match.objects.get().stakes.count()) == (True, 2)
