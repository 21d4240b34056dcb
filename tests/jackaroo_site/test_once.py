"""A form that is sent twice is carried out once."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.db import connection
from django.test import Client

from accounts.models import User
from clubs.models import Club, Game
from games.models import Match
from jackaroo_site.models import SentForm
from tests.support.cups import new_club
from tests.support.people import new_user, signed_in
from tests.support.site import ROOT

pytestmark = pytest.mark.django_db


def key_on(client, address):
    return re.search(r'name="once" value="([^"]+)"', client.get(address).text)[1]


@pytest.fixture
def result(client):
    """The address and the fields of a result from the wooden board."""
    winner, loser = new_user("Salem"), new_user("Noura")
    client.force_login(winner)
    address = f"{new_club(winner, loser).get_absolute_url()}result/"
    return address, {"winner": winner.pk, "loser": loser.pk, "once": key_on(client, address)}


def test_one_form_counts_one_game_and_a_fresh_form_counts_another(client, result):
    address, fields = result
    first, second = client.post(address, fields), client.post(address, fields)
    assert (second.status_code, second["Location"], Game.objects.count()) == (302, first.url, 1)
    client.post(address, fields | {"once": key_on(client, address)})
    assert Game.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_sendings_at_the_same_instant_count_once(client, result):
    def send(_):
        (other := Client()).cookies = client.cookies
        try:
            return other.post(*result).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        assert (list(threads.map(send, range(4))), Game.objects.count()) == ([302] * 4, 1)


def test_a_stranger_who_missed_the_first_answer_is_seated_by_the_second(client):
    fields = {"once": key_on(client, "/")}
    lost = Client().post("/play/bots/", fields)
    assert client.post("/play/bots/", fields)["Location"] == lost.url
    assert signed_in(client) == Match.objects.get().players.get(user__isnull=False).user == User.objects.get()
    assert client.session.session_key.encode() not in bytes(SentForm.objects.get().answer)


def test_another_site_cannot_hand_a_visitor_its_own_login():
    Client().post("/play/bots/", {"once": "known"})
    visitor = Client(enforce_csrf_checks=True)
    answer = visitor.post("/play/bots/", {"once": "known"}, headers={"Origin": "https://elsewhere.example"})
    assert (answer.status_code, signed_in(visitor)) == (403, None)


def test_a_form_that_was_refused_can_be_sent_again(client):
    guest = Client()
    guest.post("/play/bots/")
    room = f"{guest.post('/play/friends/').url}room/"
    client.post(f"{room}sit/", {"seat": 1})
    assert Client().post(f"{room}sit/", {"seat": 1, "once": "a"}).status_code == 409
    client.post(f"{room}sit/", {"seat": 2})
    assert Client().post(f"{room}sit/", {"seat": 1, "once": "a"}).status_code == 302
    assert Match.objects.latest("pk").players.count() == 3


def test_a_sending_that_was_cut_off_is_not_done_again_and_the_page_says_so(client, result, clock):
    client.post(*result)
    SentForm.objects.update(answer=b"")  # As when the process dies after the work, and before its answer.
    clock.skip(60)
    assert ("already been sent" in client.post(*result).text, Game.objects.count()) == (True, 1)


def test_keys_are_forgotten_after_a_day(client, result, clock):
    client.post(*result)
    clock.skip(25 * 3600)
    client.post(f"{Club.objects.get().get_absolute_url()}table/", {"once": "another"})
    assert SentForm.objects.count() == 1


def test_no_template_writes_a_token_without_its_key():
    by_hand = [path for path in Path(ROOT, "templates").rglob("*.html") if "{{ csrf_token" in path.read_text()]
    assert by_hand == []
