"""The record and the replay page of a match that has ended."""

import json
import random
import re

import pytest

from accounts.services.guests import create_guest
from games import engine
from games.engine.notation import write_board
from games.models import Match, Turn
from games.services import seating, turns
from tests.support import tables
from tests.support.careers import bytes_per_round
from tests.support.people import new_user
from tests.support.records import ENDS, SAMPLES, sample, store_sample
from tests.support.site import ROOT

pytestmark = pytest.mark.django_db


def replay_in(response):
    return json.loads(re.search(r'<script id="replay" [^>]*>(.*?)</script>', response.text)[1])


@pytest.mark.parametrize("name", SAMPLES)
def test_a_stored_sample_still_gives_its_record(client, name):
    served, kept = client.get(f"/t/{store_sample(name)}/record.json").json(), sample(name)
    assert {field: served[field] for field in kept} == kept


@pytest.mark.parametrize("name", SAMPLES)
def test_a_stored_sample_still_gives_its_replay(client, name):
    shown = replay_in(client.get(f"/t/{store_sample(name)}/replay/"))["moments"]
    assert shown[-1]["board"] == ENDS[name]["snapshot"]["board"]
    assert len(shown) == ENDS[name]["version"] - (name == "abandoned")


def test_a_stored_match_replays_exactly_as_it_was_played(client):
    chance, match = random.Random(2), tables.new_match(rules=engine.COMPLEX, quick_start=True)
    played = {}
    while match.is_playing:
        played[match.version] = (write_board(match.state.board), match.state.turn)
        match = tables.play_turn(match, chance.randrange(len(engine.legal_moves(match.state))))
    played[match.version] = (write_board(match.state.board), None)

    shown = replay_in(client.get(f"/t/{match.code}/replay/"))["moments"]
    assert {version: (moment["board"], moment["turn"]) for version, moment in enumerate(shown, 1)} == played
    assert not Turn.objects.exists()


@pytest.mark.parametrize("page", ["replay/", "record.json"])
def test_the_record_and_the_replay_are_refused_until_the_match_ends(client, page):
    match = tables.new_match(player := create_guest())
    client.force_login(player)
    refused = client.get(f"/t/{match.code}/{page}")
    assert refused.status_code == 403
    assert not [card for hand in match.state.hands for card in hand if f'"{card}"' in refused.text]
    tables.win(match)
    assert client.get(f"/t/{match.code}/{page}").status_code == 200


@pytest.mark.parametrize("page", ["replay/", "record.json"])
def test_a_table_that_never_started_has_neither(client, page):
    match = seating.open_table(Match.Kind.PUBLIC, engine.CLASSIC, 25, "")
    seating.sit(match, guest := create_guest(), seat=0)
    turns.end(match, winner=None)
    assert client.get(f"/t/{match.code}/{page}").status_code == 403
    assert not guest.results.exists()


@pytest.mark.parametrize("page", ["replay/", "record.json"])
def test_the_link_opens_a_private_match_and_nothing_else_does(client, page):
    match = tables.win(tables.new_match(new_user("Noura"), kind=Match.Kind.PRIVATE))
    assert client.get(f"/t/{match.code}/{page}").status_code == 200
    assert client.get(f"/t/{match.pk}/{page}").status_code == 404


@pytest.mark.parametrize(
    ("query", "at", "seat"),
    [
        ("", 1, None),
        ("at=40&seat=3", 40, 3),
        ("at=\u200f٤٠&seat=٢", 40, 2),
        ("at=40.", 40, None),
        ("at=-1&seat=4", 1, None),
        ("at=soon&seat=%00", 1, None),
        ("at=" + "9" * 5000, 999_999_999, None),
    ],
)
def test_a_link_to_a_moment_forgives_what_befell_it(client, query, at, seat):
    replay = replay_in(client.get(f"/t/{store_sample('abandoned')}/replay/?{query}"))
    assert (replay["at"], replay["seat"]) == (at, seat)


def test_a_mistyped_code_keeps_the_moment(client):
    code = store_sample("abandoned")
    assert replay_in(client.get(f"/t/{code.upper()}/replay/?at=40", follow=True))["at"] == 40


def test_a_player_sits_at_the_bottom_of_their_own_replay(client):
    match = tables.win(tables.new_match(None, None, None, player := new_user("Noura")))
    client.force_login(player)
    assert replay_in(client.get(f"/t/{match.code}/replay/"))["bottom"] == 3


def test_every_field_of_a_record_is_documented(client):
    manual = (ROOT / "docs" / "records.md").read_text(encoding="utf-8")

    def fields(value):
        if isinstance(value, list):
            return {field for item in value for field in fields(item)}
        return {*value, *fields(list(value.values()))} if isinstance(value, dict) else set()

    record = client.get(f"/t/{store_sample('classic')}/record.json").json()
    assert [field for field in fields(record) if f"`{field}`" not in manual] == []


@pytest.mark.django_db(transaction=True)
def test_a_finished_round_takes_at_most_16_kb_of_the_database():
    assert 2_000 < bytes_per_round(12, random.Random(1)) <= 16_000
