"""What a block does at a table, through the real pages and sockets."""

from itertools import count

import pytest

from tests.support.people import new_user, sign_in
from tests.support.visitor import Visitor

_numbers = count()


@pytest.fixture
def player(site):
    def signed_in():
        user = site.run(new_user, f"player {next(_numbers)}")
        visitor = sign_in(Visitor(site.url), user.name)
        visitor.id = user.pk
        return visitor

    return signed_in


def says(socket, text):
    """Speak, and wait to hear it come round."""
    socket.send(type="chat", text=text)
    socket.expect("chat", lambda line: line["text"] == text)


def heard(socket):
    return [line["text"] for line in socket.heard if line["type"] == "chat"]


def test_a_blocked_players_chat_stops_on_a_socket_that_is_already_open_and_they_cannot_tell(player):
    noura, pest = player(), player()
    code = noura.start("/play/friends/")
    pest.post(f"/t/{code}/room/sit/", seat=1)
    with noura.table(code) as hers, pest.table(code) as his:
        hers.expect("view")
        says(his, "before")
        noura.post(f"/friends/{pest.id}/block/")
        says(his, "after")
        says(hers, "peace")
        his.expect("chat", lambda line: line["text"] == "peace")
        assert (heard(hers), heard(his)) == (["before", "peace"], ["before", "after", "peace"])
        hers.send(type="history")
        assert [line["text"] for line in hers.expect("history")["chat"]] == ["peace"]

        noura.post(f"/friends/{pest.id}/unblock/")
        says(his, "sorry")
        assert hers.expect("chat")["text"] == "sorry"


def test_play_now_never_makes_partners_of_two_with_a_block_between_them(player):
    noura, salem, pest = player(), player(), player()
    noura.post(f"/friends/{pest.id}/block/")
    # The third to sit down would be the first one's partner.
    code, *_ = [each.start("/play/now/") for each in (noura, salem, pest)]
    with noura.table(code) as socket:
        seats = socket.expect("view", lambda view: view["status"] == "playing")["seats"]
    assert (seats[0]["player"], seats[2]["bot"]) == (noura.id, True)
