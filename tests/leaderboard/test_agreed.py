"""Games that are rated by agreement, and what a second account can get out of them."""

import random
from datetime import timedelta

import pytest
from django.test import Client

from accounts.refusals import Refusal
from accounts.selectors.notifications import inbox
from accounts.services.guests import create_guest
from games.engine import CLASSIC, DUELS
from games.models import Match
from games.services import dealing, hosting, presence, resigning, rooms, seating
from leaderboard.models import Conduct, Contender, Rating, Standing
from leaderboard.services import corrections, queueing
from leaderboard.services.rebuilding import rebuild
from tests.support.ranked import begin, finish, play, players, rating_of, values
from tests.support.tables import fresh

DUEL = "classic_duel"


def as_(user):
    client = Client(headers={"Accept-Language": "en"})
    client.force_login(user)
    return client


def room_of(users, **fields):
    url = as_(users[0]).post("/play/friends/", {"players": len(users), **fields}).url
    for seat, user in enumerate(users[1:], 1):
        assert as_(user).post(f"{url}room/sit/", {"seat": seat}).status_code == 302
    return Match.objects.get(code=url.split("/")[2])


def post(user, match, action, **fields):
    return as_(user).post(f"/t/{match.code}/{action}/", fields)


def dealt(match, host):
    assert post(host, match, "room/start").status_code == 302
    dealing.deal(match := fresh(match))
    return match


def test_a_rated_room_shows_the_stakes_goes_through_the_ledger_and_can_be_voided(four):
    empty = rooms.open_room(four[3], DUELS["classic"], 25, rated=True)
    assert '<bdi dir="ltr">+20</bdi>' in as_(four[0]).get(empty.get_absolute_url()).text
    match = dealt(room_of(four, rated="on"), four[0])
    assert (match.has_voice, match.policy.phrases_only, match.policy.strict_attendance) == (True, False, True)
    finish(match)
    assert (values(four), Rating.objects.filter(kind="pairs", games=1).count()) == ([1520, 1480, 1520, 1480], 2)
    corrections.void_match(match.pk)
    assert (values(four), rating_of(four[0]).opponents) == ([1500] * 4, 0)


def test_a_rated_room_takes_no_guest_bot_house_rule_or_stopped_clock(four, client):
    assert client.post("/play/friends/", {"rated": "on"}).status_code == 403
    assert (
        post(
            create_guest(), (match := rooms.open_room(four[0], CLASSIC, 25, rated=True)), "room/sit", seat=1
        ).status_code
        == 403
    )
    assert client.post(f"/t/{match.code}/room/sit/", {"seat": 1}).status_code == 403
    for action, fields in [
        ("bot", {"seat": 1}),
        ("start", {}),
        ("options", {"rated": "on", "speed": "off"}),
        ("options", {"rated": "on", "rules": "classic", "switches_for": "classic", "two_fields": "on"}),
    ]:
        assert post(four[0], match, f"room/{action}", **fields).status_code == 409
    with_guest = room_of([four[1], create_guest()])
    assert "needs an account" in post(four[1], with_guest, "room/options", rated="on").text


@pytest.mark.parametrize(
    ("before", "after"),
    [({}, {"rated": "on"}), ({"rated": "on"}, {}), ({"rated": "on"}, {"rated": "on", "rules": "joker"})],
)
def test_changing_the_terms_asks_everybody_again(four, before, after):
    match = room_of(four[:2], **before)
    post(four[0], match, "room/options", **after)
    assert "has not yet agreed" in post(four[0], match, "room/start").text
    assert 'id="agree"' in as_(four[1]).get(match.get_absolute_url()).text
    post(four[1], match, "room/sit", seat=1, rated=not after)  # From a page that showed the opposite.
    assert post(four[0], match, "room/start").status_code == 409
    post(four[1], match, "room/sit", seat=1, rated=bool(after))
    assert dealt(match, four[0]).rated == bool(after)


def test_its_host_cannot_pause_it_or_remove_a_rival_and_nobody_plays_two_at_once(four):
    match = dealt(room_of(four[:2], rated="on"), four[0])
    with pytest.raises(Refusal):
        hosting.set_paused(match.pk, four[0].pk, paused=True)
    assert post(four[0], match, "room/remove", id=match.seats[1].pk).status_code == 403
    assert "another rated game" in post(four[2], room_of([four[2], four[1]], rated="on"), "room/start").text
    with pytest.raises(Refusal):
        queueing.join(four[0], "classic")


def test_starting_it_while_a_player_is_away_wins_nothing_and_marks_nobody(db, clock):
    users = players(2)
    match = room_of(users, rated="on")
    presence.arrive(match.pk, users[0].pk, "tab")
    rooms.start(match.pk, users[0].pk)
    clock.run(31)
    assert (fresh(match).status, Conduct.objects.count()) == ("void", 0)


def test_starting_it_ends_its_players_searches(four, django_capture_on_commit_callbacks):
    queueing.join(four[1], "joker")
    with django_capture_on_commit_callbacks(execute=True):
        rooms.start(room_of(four[:2], rated="on").pk, four[0].pk)
    assert not Contender.objects.exists()


@pytest.mark.parametrize(
    ("first", "second", "begins"),
    [("on", "on", True), ("off", "off", True), ("on", "off", False), ("off", "on", False)],
)
def test_a_rematch_begins_only_on_terms_that_both_asked_for(four, first, second, begins):
    match = play(four[:2], rule_set=DUEL)
    post(four[0], match, "rematch", rated=first)
    post(four[1], match, "rematch", rated=second)
    again = fresh(match).rematch
    assert (again.rated, again.is_starting) == (first == "on", begins)


@pytest.mark.parametrize("is_told", [True, False])
def test_a_challenge_is_rated_only_for_one_who_was_told_so(four, is_told):
    as_(four[0]).post(f"/friends/{four[1].pk}/challenge/", {"rated": "on"} if is_told else {})
    match = Match.objects.get()
    presence.arrive(match.pk, four[0].pk, "tab")
    post(four[0], match, "room/options", rated="on")
    assert ("+20" in inbox(four[1].pk)[0].text) == is_told
    post(four[1], match, "accept")
    assert (fresh(match).is_starting, fresh(match).seats[1].must_agree) == (is_told, not is_told)


def test_a_game_given_up_in_its_first_deal_costs_the_loser_and_earns_nothing(four):
    duel = begin(four[:2], DUEL)
    resigning.resign_alone(duel.pk, four[1].pk)
    assert [(rating.value, rating.games) for rating in (rating_of(user, DUEL) for user in four[:2])] == [
        (1500, 0),
        (1480, 1),
    ]
    assert fresh(duel).seats[0].rating["unearned"]

    match = fresh(begin(four))
    resigning.resign_alone(match.pk, four[1].pk)
    finish(match, winner=0)
    assert values(four) == [1500, 1480, 1500, 1490]


def test_a_deal_in_which_both_folded_is_not_the_first(four):
    for number in range(50):
        fields = {"wait": None, "rated": True, "secret": bytes([number]) * 32}
        dealing.deal(match := seating.start_appointed("tournament", four[:2], DUELS["classic"], 25, **fields))
        if match.state.deal.number:
            break
        corrections.void_match(match.pk)
    resigning.resign_alone(match.pk, four[1].pk)
    assert [rating_of(user, DUEL).value for user in four[:2]] == [1500, 1480]


@pytest.mark.parametrize("game", ["classic", DUEL])
def test_three_more_accounts_and_a_week_buy_under_100_points_and_no_place(four, time, game):
    for number in range(24):
        others = [four[1 + (number + turn) % 3] for turn in range(3)]
        play([four[0], *others][: 2 if game == DUEL else 4], rule_set=game)
        time.shift(timedelta(hours=7))
    rating = rating_of(four[0], game)
    assert (1550 < rating.value < 1600, rating.games, rating.opponents) == (True, 24, 3)
    assert not Standing.objects.exclude(listed_until=None).exists()
    assert rebuild(rating.pk, save=False) == []


def test_games_at_the_same_time_share_one_allowance(four):
    tables = [
        seating.start_appointed("tournament", four[:2], DUELS["classic"], 25, wait=None, rated=True) for _ in range(3)
    ]
    assert [match.seats[0].rating["win"] for match in tables] == [20, 12, 0]


def test_two_friends_who_play_every_evening_move_towards_their_strengths(four, time):
    chance = random.Random(1)
    for _evening in range(17):
        for _game in range(3):
            play(four[:2], rule_set=DUEL, winner=int(chance.random() > 0.76))  # As if 200 apart.
        time.shift(timedelta(days=1))
    assert 100 < rating_of(four[0], DUEL).value - rating_of(four[1], DUEL).value < 260


def test_a_place_needs_five_opponents_and_a_profile_says_how_many_and_leads_with_one_rating(time):
    user, *others = players(6)
    play([user, others[0]], rule_set="joker_duel")
    for other in others[:4] * 3:
        play([user, other], rule_set=DUEL)
    page = as_(user).get("/history/").text
    assert (page.count('class="panel career"'), "1 new opponent" in page, "Complex duel</strong>" in page) == (
        1,
        True,
        False,
    )
    last = play([user, others[4]], rule_set=DUEL)
    assert Standing.objects.exclude(listed_until=None).count() == 2
    corrections.void_match(last.pk)
    assert not Standing.objects.exclude(listed_until=None).exists()


@pytest.mark.parametrize("is_new_notice_lost", [False, True])
def test_challenging_again_slips_no_rated_game_under_an_unrated_notice(four, is_new_notice_lost):
    as_(four[0]).post(f"/friends/{four[1].pk}/challenge/")
    match, first = Match.objects.get(), four[1].notifications.get().data
    presence.arrive(match.pk, four[0].pk, "tab")
    post(four[0], match, "room/options", rated="on")
    as_(four[0]).post(f"/friends/{four[1].pk}/challenge/", {"rated": "on"})
    assert "+20" in inbox(four[1].pk)[0].text
    if is_new_notice_lost:
        four[1].notifications.update(data=first)
    post(four[1], match, "accept")
    assert (fresh(match).is_waiting, fresh(match).seats[1].must_agree) == (is_new_notice_lost, is_new_notice_lost)


def test_a_rated_rematch_shows_the_stakes_and_does_not_begin_as_another_game(four):
    match = play(four[:2], rule_set=DUEL)
    assert "Rated, up to ±40" in as_(four[1]).get(match.get_absolute_url()).text
    post(four[0], match, "rematch", rated="on")
    post(four[0], fresh(match).rematch, "room/options", rated="on", rules="joker")
    post(four[1], match, "rematch", rated="on")
    assert fresh(match).rematch.seats[1].must_agree


@pytest.mark.parametrize(("seat", "status"), [(3, 302), (2, 409)])
def test_new_partners_at_a_rated_table_are_agreed_to(four, seat, status):
    match = room_of(four, rated="on")
    rooms.move(match.pk, four[0].pk, match.seats[1].pk, seat)
    assert post(four[0], match, "room/start").status_code == status
