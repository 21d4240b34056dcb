import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
import time_machine
from django.db import IntegrityError, connection
from django.urls import reverse
from django.utils import timezone

from accounts.models import Block, Friendship
from accounts.refusals import NotAllowed, Refusal, TooFast
from accounts.selectors.friends import are_friends, find_players, friend_ids
from accounts.services import blocks, friends
from accounts.services.guests import create_guest
from tests.support.friends import befriend, news, relationship
from tests.support.people import new_user


@pytest.fixture
def noura(db):
    return new_user("Noura")


@pytest.fixture
def salem(db):
    return new_user("Salem")


def at_once(*calls):
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        try:
            call[0](*call[1:])
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        list(pool.map(run, calls))


def test_a_request_makes_friends_only_once_it_is_accepted(noura, salem):
    friends.ask(noura, salem)
    assert (relationship(noura, salem), relationship(salem, noura)) == ("asked", "asking")
    assert news(salem) == ["<bdi>Noura</bdi> wants to be your friend."]
    assert friend_ids(noura.pk) == set()

    friends.accept(salem, noura)
    assert (friend_ids(noura.pk), friend_ids(salem.pk)) == ({salem.pk}, {noura.pk})
    assert (news(noura), news(salem)) == (["You and <bdi>Salem</bdi> are now friends."], [])


def test_nobody_accepts_their_own_request(noura, salem):
    friends.ask(noura, salem)
    friends.ask(noura, salem)
    with pytest.raises(Refusal):
        friends.accept(noura, salem)
    assert relationship(noura, salem) == "asked"
    assert len(news(salem)) == 1


@pytest.mark.parametrize("declined", [True, False], ids=["declined", "cancelled"])
def test_a_dropped_request_leaves_no_trace_and_cannot_be_accepted(noura, salem, declined):
    friends.ask(noura, salem)
    friends.drop_request(*((salem, noura) if declined else (noura, salem)))
    with pytest.raises(Refusal):
        friends.accept(salem, noura)
    assert (relationship(noura, salem), news(noura), news(salem)) == ("stranger", [], [])


def test_a_late_cancel_does_not_end_the_friendship_but_removing_does(noura, salem):
    befriend(noura, salem)
    friends.drop_request(salem, noura)
    assert are_friends(noura.pk, salem.pk)
    friends.remove(salem, noura)
    friends.remove(salem, noura)
    assert not are_friends(noura.pk, salem.pk)


@pytest.mark.django_db(transaction=True)
def test_crossed_and_doubled_requests_end_in_one_friendship(noura, salem):
    at_once(*[(friends.ask, noura, salem), (friends.ask, salem, noura)] * 2)
    assert Friendship.objects.get().accepted_at
    assert ["now friends" in text for text in news(noura) + news(salem)] == [True]


@pytest.mark.django_db(transaction=True)
def test_a_block_that_races_an_acceptance_always_wins(noura, salem):
    friends.ask(noura, salem)

    def accept_if_still_there():
        with suppress(Refusal):
            friends.accept(salem, noura)

    at_once((accept_if_still_there,), (blocks.block, noura, salem), (blocks.block, noura, salem))
    assert (Block.objects.count(), Friendship.objects.count(), news(noura), news(salem)) == (1, 0, [], [])


def test_the_database_holds_one_row_for_a_pair_whoever_asked(noura, salem):
    Friendship.objects.create(asker=noura, asked=salem)
    with pytest.raises(IntegrityError):
        Friendship.objects.create(asker=salem, asked=noura)


def test_nobody_befriends_themselves_or_a_guest(noura):
    for other in (noura, create_guest()):
        with pytest.raises(NotAllowed):
            friends.ask(noura, other)


def test_one_player_is_asked_at_most_three_times_a_day(noura, salem):
    for _ in range(3):
        friends.ask(noura, salem)
        friends.drop_request(salem, noura)
    with pytest.raises(TooFast):
        friends.ask(noura, salem)
    with time_machine.travel(timezone.now() + timedelta(days=1, seconds=1)):
        friends.ask(noura, salem)
    assert relationship(salem, noura) == "asking"


def test_thirty_requests_an_hour_and_answering_is_still_allowed(noura, salem):
    for number in range(30):
        friends.ask(noura, new_user(f"player {number}"))
    with pytest.raises(TooFast):
        friends.ask(noura, salem)
    friends.ask(salem, noura)
    friends.ask(noura, salem)
    assert are_friends(noura.pk, salem.pk)


def test_a_full_list_takes_no_more_friends_from_either_side(noura, salem, monkeypatch):
    monkeypatch.setattr(friends, "MOST_FRIENDS", 1)
    befriend(noura, new_user("Fahad"))
    friends.ask(salem, noura)
    for act, *pair in [(friends.accept, noura, salem), (friends.follow_link, salem, noura)]:
        with pytest.raises(friends.TooManyFriends):
            act(*pair)
    assert relationship(noura, salem) == "asking"


@pytest.mark.parametrize("typed", ["احمد", "أحـمد", "\u200fأَحْمَد ", "ﺃﺣﻤﺪ", "حمد7", "حمد ٧", "@احمد"])
def test_search_forgives_what_names_forgive(noura, typed):
    ahmad = new_user("أحمد٧")
    assert find_players(typed, viewer_id=noura.pk) == [ahmad]


def test_search_puts_the_closest_name_first_and_leaves_out_guests_and_oneself(noura):
    for name in ("Abu Nour", "Nourah", "Nour"):
        new_user(name)
    create_guest()
    assert [user.name for user in find_players("NOUR", viewer_id=noura.pk)] == ["Nour", "Nourah", "Abu Nour"]
    assert [find_players(typed, viewer_id=noura.pk) for typed in ("guest", "n", "%%", "__")] == [[]] * 4


@pytest.mark.parametrize(
    ("back", "lands_on"),
    [("/inbox/", "/inbox/"), ("//example.com/", "/friends/"), ("home", "/friends/"), ("/a\nb", "/friends/")],
)
def test_a_button_without_scripts_goes_back_only_within_the_site(client, noura, salem, back, lands_on):
    client.force_login(noura)
    assert client.post(reverse("friend_ask", args=[salem.pk]), {"next": back}).url == lands_on
    assert relationship(noura, salem) == "asked"


@pytest.mark.parametrize("user_id", [0, 10**30])
def test_a_button_tells_a_script_why_it_was_refused(client, noura, user_id):
    client.force_login(noura)
    response = client.post(reverse("friend_ask", args=[user_id]), headers={"Accept": "application/json"})
    assert (response.status_code, response.json()["error"]) == (404, "That player is no longer here.")


@pytest.mark.parametrize("action", ["ask", "accept", "decline", "remove", "block", "unblock"])
def test_buttons_need_an_account_and_a_post(client, noura, salem, action):
    url = reverse(f"friend_{action}", args=[salem.pk])
    if "block" not in action:  # A guest may block.
        client.force_login(create_guest())
    assert client.post(url).url.startswith(reverse("account_login"))
    client.force_login(noura)
    assert client.get(url).status_code == 405
