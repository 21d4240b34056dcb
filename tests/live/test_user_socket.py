"""The user socket on the real server, as an outside client sees it."""

from itertools import count

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.people import PASSWORD, new_user, sign_in
from tests.support.site import eventually
from tests.support.visitor import Visitor

_numbers = count()


@pytest.fixture
def player(site):
    def signed_in():
        user = site.run(new_user, f"player {next(_numbers)}")
        visitor = sign_in(Visitor(site.url), user.name)
        visitor.id, visitor.name = user.pk, user.name
        return visitor

    return signed_in


def befriended(one, other):
    one.post(f"/friends/{other.id}/ask/")
    other.post(f"/friends/{one.id}/accept/")
    return one, other


def told_that(socket, visitor, words):
    """Fetch the list whenever the socket says that it has changed, as a page does, until it has these words."""
    socket.expect("friends", lambda _message: words in visitor.http.get("/friends/").text)


def test_strangers_and_guests_have_no_user_socket(site):
    guest = Visitor(site.url)
    guest.start()
    for visitor in (Visitor(site.url), guest):
        with pytest.raises(InvalidStatus):
            visitor.connect("/ws/me/")


def test_a_request_reaches_every_open_page_and_is_withdrawn_when_answered(player):
    noura, salem = player(), player()
    with salem.connect("/ws/me/") as phone, salem.connect("/ws/me/") as laptop:
        assert phone.receive() == laptop.receive() == {"type": "hello", "unread": 0, "latest": None}
        noura.post(f"/friends/{salem.id}/ask/")
        heard = phone.expect("notification")
        assert heard == laptop.expect("notification")
        assert (heard["kind"], heard["unread"]) == ("friend_request", 1)
        assert noura.name in salem.http.get(f"/inbox/{heard['id']}/").text
        salem.post(f"/friends/{noura.id}/accept/")
        assert laptop.expect("withdrawn") == {"type": "withdrawn", "ids": [heard["id"]], "unread": 0}
    with noura.connect("/ws/me/") as later:
        hello = later.receive()
        assert hello["unread"] == 1
        assert "are now friends" in noura.http.get(f"/inbox/{hello['latest']}/").text


def test_a_friend_is_seen_to_come_play_and_go(player):
    noura, salem = befriended(player(), player())
    with noura.connect("/ws/me/") as watching:
        eventually(lambda: "Online" in salem.http.get("/friends/").text)
        with salem.connect("/ws/me/"):
            told_that(watching, noura, "Online")
            with salem.table(code := salem.start()):
                told_that(watching, noura, f"/t/{code}/")
            told_that(watching, noura, "Online")
        told_that(watching, noura, "Offline")


def test_a_bad_message_is_refused_and_the_socket_lives_on(player):
    with player().connect("/ws/me/") as socket:
        socket.send(type="notification", id=1)
        assert socket.expect("error")["code"] == "bad_message"
        socket.send(type="ping")
        assert socket.expect("pong") == {"type": "pong"}


def test_signing_out_closes_that_logins_sockets_and_no_others(site, player):
    phone = player()
    laptop = sign_in(Visitor(site.url), phone.name)
    with phone.connect("/ws/me/") as page, phone.table(phone.start()) as table, laptop.connect("/ws/me/") as other:
        phone.post("/accounts/logout/")
        for socket in (page, table):
            with pytest.raises(ConnectionClosed) as closed:
                socket.expect("nothing more")
            assert closed.value.rcvd.code == 4001
        other.send(type="ping")
        assert other.expect("pong")


def test_deleting_an_account_closes_its_sockets_everywhere_and_takes_back_its_requests(site, player):
    phone, asked = player(), player()
    laptop = sign_in(Visitor(site.url), phone.name)
    phone.post(f"/friends/{asked.id}/ask/")
    with laptop.connect("/ws/me/") as elsewhere, asked.connect("/ws/me/") as page:
        phone.post("/settings/delete/", password=PASSWORD)
        with pytest.raises(ConnectionClosed) as closed:
            elsewhere.expect("nothing more")
        assert closed.value.rcvd.code == 4001
        assert page.expect("withdrawn")["unread"] == 0
