import json
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from games.selectors import messages
from tests.support.site import PATIENCE, eventually
from tests.support.tables import arrange, call_off_all
from tests.support.visitor import Visitor

CHOICE = ("5,20/30/45/60", "2H 3S 6D 9C")


@pytest.fixture
def player(site):
    yield Visitor(site.url)
    site.run(call_off_all)  # Or instant bots would play out every table that a test has left.


@pytest.fixture
def code(site, player):
    code = player.start()
    with player.table(code) as socket:
        socket.next_choice()
    site.run(arrange, code, *CHOICE)
    return code


def closes(socket):
    with suppress(ConnectionClosed):
        while True:
            socket.receive()
    return socket.connection.close_code


def test_the_first_message_is_the_view_of_the_contract(player):
    with player.table(player.start(rules="complex")) as socket:
        view = socket.receive()
    assert (view["type"], view["seat"], view["winner"], view["events"]) == ("view", 0, None, [])
    assert len(view["hand"]) == view["hand_sizes"][0] > 0


def test_a_view_lists_the_moves_and_a_move_is_answered_by_the_next(player, code):
    with player.table(code) as socket:
        view = socket.receive()
        assert view["moves"][0].items() >= {"id": 0, "card": "2H", "kind": "forward", "board": "7,20/30/45/60"}.items()
        socket.send(type="play", version=view["version"], move=0)
        after = socket.expect("view")
    assert (after["version"], after["board"], after["moves"]) == (view["version"] + 1, "7,20/30/45/60", [])


def preview_with(code, *other_hands, struck=False):
    match = arrange(code, CHOICE[0], "2H KS", *other_hands, turn=1, struck=struck)
    return messages.preview(match, 0) | {"version": 0}


def test_a_preview_gives_the_moves_of_a_turn_and_depends_on_no_hidden_card(site, player, code):
    with player.table(code) as socket:
        view = socket.receive()
        socket.send(type="preview")
        assert socket.expect("preview") == {
            "type": "preview",
            **{key: view[key] for key in ("version", "moves", "dead")},
        }
    one, other = site.run(preview_with, code, "AS AH"), site.run(preview_with, code, "7S 4D", "JC 3D", struck=True)
    assert (one, len(one["moves"])) == (other, 3)


def test_a_spectator_sees_no_hand_and_cannot_move(site, code):
    with Visitor(site.url).table(code) as socket:
        view = socket.receive()
        socket.send(type="play", version=view["version"], move=0)
        assert socket.expect("error")["code"] == "not_your_turn"
    assert (view["seat"], view["hand"], view["moves"]) == (None, [], [])


def test_each_bad_message_gets_its_code_and_changes_nothing(player, code):
    with player.table(code) as socket:
        version = socket.receive()["version"]
        play = {"type": "play", "version": version, "move": 0}
        cases = [
            *((text, "bad_message") for text in ["", "{", "[]", "null", b"\x00", "[" * 4000, '{"type": "win"}']),
            *((json.dumps(play | {"move": move}), "bad_message") for move in ["0", True, 0.5, None, "\ud800"]),
            ('{"type": "seed", "seed": "xyz"}', "bad_message"),
            *((json.dumps(play | {"move": move}), "illegal_move") for move in [-1, 99, 10**30]),
            *((json.dumps(play | {"version": stale}), "stale") for stale in [version - 1, version + 1, 10**30]),
            ('{"type": "pause", "paused": true}', "not_allowed"),
            ('{"type": "resign"}', "not_allowed"),
        ]
        for text, expected in cases:
            socket.connection.send(text)
            error = socket.expect("error")
            assert (text, error["code"], bool(error["message"])) == (text, expected, True)
        socket.send(type="sync")
        assert socket.expect("view")["version"] == version


def test_a_refusal_is_in_the_readers_language(site, code):
    with Visitor(site.url, "ar").table(code) as socket:
        socket.send(type="play", version=0, move=0)
        assert "دورك" in socket.expect("error")["message"]


def test_a_socket_speaks_the_language_of_a_shared_link(site, code):
    with Visitor(site.url, "en").connect(f"/ws/t/{code}/?lang=ar") as socket:
        socket.send(type="play", version=0, move=0)
        assert "دورك" in socket.expect("error")["message"]


@pytest.mark.parametrize("message", ["x" * 8193, ["x" * 5000] * 2], ids=["one frame", "in pieces"])
def test_a_message_over_8_kb_closes_the_socket(player, code, message):
    with player.table(code) as socket:
        socket.connection.send(message)
        assert closes(socket) in {1006, 1009, 4009}


def test_a_view_may_be_longer_than_8_kb(site, player, code):
    site.run(arrange, code, "2,14,26,50/-/-/-", "7H 7S 7D 7C")
    with player.table(code) as socket:
        assert len(socket.connection.recv(PATIENCE)) > 50_000


def test_a_flood_is_refused_and_then_cut_off(player, code):
    with player.table(code) as socket:
        with suppress(ConnectionClosed):
            for _ in range(1500):
                socket.send(type="ping")
        assert closes(socket) == 4008
    assert "too_fast" in {message.get("code") for message in socket.heard}


def test_a_socket_that_closes_with_answers_still_owed_is_seen_to_leave(site, player, code):
    with player.table(code) as socket:
        for _ in range(20):
            socket.send(type="sync")
    with Visitor(site.url).table(code) as watching:
        assert watching.receive()["seats"][0]["away"] or watching.expect("table", lambda told: told["seats"][0]["away"])


def test_a_foreign_origin_and_a_wrong_code_are_turned_away(player, code):
    with pytest.raises(InvalidStatus):
        player.table(code, origin="https://elsewhere.example")
    with pytest.raises(InvalidStatus):
        player.table("2" * 16)


def test_the_heartbeat_tells_a_client_that_it_is_behind(site, player, code):
    with player.table(code) as socket:
        socket.receive()
        unheard = site.run(arrange, code, *CHOICE)

        def is_told():
            socket.send(type="ping")
            return socket.expect("pong")["version"] == unheard.version

        assert eventually(is_told, pause=0.5)


def test_hard_bots_and_hints_are_served_by_their_own_queue(player):
    with player.table(player.start(rules="joker", level="hard", quick_start="on")) as socket:
        for _ in range(3):
            view = socket.next_choice()
            socket.send(type="hint", version=view["version"])
            socket.send(type="play", version=view["version"], move=socket.expect("hint")["move"])
        assert socket.expect("view")["version"] == view["version"] + 1


def test_a_browser_sees_the_commitment_and_then_its_seed_is_in_the_record(player):
    code = player.start(quick_start="on")
    with player.connect(f"/ws/t/{code}/?seed=1") as socket:
        first = socket.receive()
        socket.send(type="seed", seed="ab" * 16)
        socket.play_out()
    shuffle = player.http.get(f"/t/{code}/record.json").json()["shuffle"]
    assert (first["status"], first["hand"]) == ("starting", [])
    assert (shuffle["commitment"], shuffle["seeds"]) == (first["commitment"]["digest"], ["ab" * 16, "", "", ""])
    assert shuffle["secret"] not in json.dumps(socket.heard[:-1])


def test_whoever_has_no_seat_is_shut_out_when_a_game_without_spectators_starts(site, player):
    code, onlooker = player.start("/play/friends/"), Visitor(site.url)
    with onlooker.table(code) as socket:
        assert socket.receive()["status"] == "waiting"
        player.post(f"/t/{code}/room/start/")
        assert closes(socket) == 4001
    with onlooker.table(code) as socket:
        assert closes(socket) == 4001
        assert [message["type"] for message in socket.heard] == ["error"]

    player.post(f"/t/{code}/room/spectators/", allowed="on")
    with onlooker.table(code) as socket:
        assert socket.receive()["type"] == "view"


@pytest.mark.parametrize("is_over", [False, True], ids=["in the room", "after the end"])
def test_a_stranger_with_the_link_neither_hears_nor_joins_a_private_chat(site, player, is_over):
    code, stranger = player.start("/play/friends/"), Visitor(site.url)
    stranger.start("/play/friends/")
    if is_over:
        player.post(f"/t/{code}/room/spectators/", allowed="on")
        site.run(call_off_all)
    with player.table(code) as own, stranger.table(code) as other:
        other.expect("view")
        own.send(type="chat", phrase="hello")
        own.expect("chat")
        other.send(type="chat", phrase="hello")
        assert other.expect("error")["code"] == "not_allowed"
        other.send(type="history")
        assert other.expect("history")["chat"] == []
    assert "chat" not in [message["type"] for message in other.heard]
