import base64
import hmac
import time
from contextlib import ExitStack

import pytest

from accounts.models import User
from games.models import Match
from moderation.services import sanctioning
from tests.support.cups import finish
from tests.support.playing import STILL
from tests.support.visitor import Visitor

OFFER = "v=0\r\nm=audio 9 UDP/TLS/RTP/SAVPF 111\r\n"
SECRET = "the relay's own secret"


@pytest.fixture(scope="module")
def site(start_site):
    return start_site(JACKAROO_RELAY="127.0.0.1:3478", JACKAROO_RELAY_SECRET=SECRET, **STILL)


@pytest.fixture
def room(site):
    """A host and two others, seated and connected, and somebody who only looks on."""
    people = [Visitor(site.url) for _ in range(4)]
    code = people[0].start("/play/friends/")
    for seat in (1, 2):
        people[seat].post(f"/t/{code}/room/sit/", seat=seat)
    with ExitStack() as stack:
        for person in people:
            person.code, person.socket = code, stack.enter_context(person.table(code))
            view = person.socket.expect("view")
            person.id = view["seat"] is not None and view["seats"][view["seat"]]["player"]
        yield people


def join(person):
    person.socket.send(type="voice", call="a")
    return person.socket.expect("voice")


def signal(sender, to, **fields):
    sender.socket.send(**{"type": "signal", "to": to.id, "link": "b", "kind": "offer", "body": OFFER} | fields)


def heard_by(listener, speaker):
    """All that has reached the listener, up to a line that the speaker says now."""
    speaker.socket.send(type="chat", phrase="hello")
    listener.socket.expect("chat")
    return {message["type"] for message in listener.socket.heard}


def test_a_signal_reaches_only_the_one_it_is_for_and_only_once_they_have_joined(room):
    host, friend, quiet, spectator = room
    host.post(f"/t/{host.code}/room/spectators/", allowed="on")
    admission = join(host)
    [relay] = admission["settings"]["iceServers"]
    assert admission["settings"]["iceTransportPolicy"] == "relay"
    assert admission["players"] == [friend.id, quiet.id]
    assert (
        relay["credential"]
        == base64.b64encode(hmac.digest(SECRET.encode(), relay["username"].encode(), "sha1")).decode()
    )
    assert 0 < int(relay["username"].split(":")[0]) - time.time() <= 7200
    join(friend)
    for other in (friend, quiet):
        signal(host, other)
    assert friend.socket.expect("signal")["body"] == OFFER
    assert "signal" not in heard_by(quiet, host)
    assert heard_by(spectator, host).isdisjoint({"signal", "voice", "voice_peer"})


@pytest.mark.parametrize(
    ("wrong", "code"),
    [
        ({"body": f"{OFFER}m=video 9\r\n"}, "voice_bad_signal"),
        ({"kind": "candidate", "body": "hello"}, "voice_bad_signal"),
        ({"body": OFFER + "a" * 6000}, "bad_message"),
        ({"link": "<b>"}, "bad_message"),
    ],
)
def test_a_signal_of_the_wrong_shape_or_size_is_refused(room, wrong, code):
    join(room[0])
    signal(room[0], room[1], **wrong)
    assert room[0].socket.expect("error")["code"] == code


def test_a_flood_of_signals_is_refused(room):
    join(room[0])
    for _ in range(150):
        signal(room[0], room[1])
    assert room[0].socket.expect("error")["code"] == "voice_too_fast"


@pytest.mark.parametrize("how", ["block", "take out", "remove", "mute", "ban"])
def test_the_listener_is_told_to_cut_the_sound_whatever_the_offenders_page_does(site, room, how):
    host, offender, third, _spectator = room
    for person in (host, offender, third):
        join(person)
    if how == "block":
        host.post(f"/friends/{offender.id}/block/")
    elif how == "take out":
        host.socket.send(type="silence", player=offender.id)
    elif how == "remove":
        host.post(f"/t/{host.code}/room/remove/", id=site.run(seat_id, host.code, offender.id))
    else:
        site.run(sanction, offender.id, how)
    host.socket.expect("voice", lambda admission: admission["players"] == [third.id])
    if how == "block":
        signal(offender, host)
        signal(offender, third)
        third.socket.expect("signal")
        assert "signal" not in heard_by(host, third)
    elif how != "ban":
        assert offender.socket.expect("error")["code"] == "voice_refused"


def test_one_who_is_taken_out_in_the_rematchs_room_is_cut_off_from_those_still_at_the_result(site, room):
    host, offender, lingering, _spectator = room
    host.post(f"/t/{host.code}/room/start/")
    site.run(end_match, host.code)
    assert offender.id in join(lingering)["players"]
    with host.table(host.start(f"/t/{host.code}/rematch/")) as next_room:
        next_room.send(type="silence", player=offender.id)
        lingering.socket.expect("voice", lambda admission: admission["players"] == [host.id])


def end_match(code):
    finish(Match.objects.get(code=code))


def seat_id(code, user_id):
    return Match.objects.get(code=code).player_for(user_id).pk


def sanction(user_id, kind):
    sanctioning.impose(None, User.objects.get(pk=user_id), kind, "Abuse")


def test_the_host_switches_voice_and_guests_chat_and_strangers_have_neither(site, room):
    host, friend, _third, spectator = room
    join(friend)
    friend.socket.send(type="chat", text="Hello")
    assert friend.socket.expect("error")["code"] == "not_allowed"
    host.post(f"/t/{host.code}/room/talk/", guests_may_type="on")
    assert friend.socket.expect("error")["message"] == "Voice is off at this table."
    friend.socket.send(type="chat", text="Hello")
    assert host.socket.expect("chat")["text"] == "Hello"
    with spectator.table(spectator.start("/play/now/")) as public:
        public.send(type="voice", call="a")
        assert public.expect("error")["code"] == "voice_refused"


def test_reactions_are_rationed_and_do_not_reach_somebody_who_has_blocked_the_sender(room):
    host, friend, third, _spectator = room
    third.post(f"/friends/{host.id}/block/")
    with third.table(host.code) as third.socket:
        third.socket.expect("view")
        for _ in range(5):
            host.socket.send(type="react", reaction="coffee", to=1)
        assert host.socket.expect("error")["code"] == "too_fast"
        assert friend.socket.expect("reaction")["to"] == 1
        assert "reaction" not in heard_by(third, friend)


def test_the_big_screen_sees_no_hand_or_chat_even_on_the_hosts_own_login(room):
    host = room[0]
    digits = host.post(f"/t/{host.code}/screen/").text.partition('id="screen-code"')[2].split(">")[1][:9]
    path = room[3].post("/tv/", code=digits.translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩"))).headers["Location"]
    with host.connect(f"/ws{path}") as screen:
        screen.expect("view")
        host.socket.send(type="chat", phrase="hello")
        host.post(f"/t/{host.code}/room/start/")
        view = screen.expect("view", lambda view: view["status"] == "playing")
        assert (view["seat"], view["hand"], view["moves"]) == (None, [], [])
        assert "chat" not in {message["type"] for message in screen.heard}
        host.post(f"/t/{host.code}/screen/", stop="1")
        with pytest.raises(Exception, match="4001"):
            screen.expect("never")
    assert room[3].http.get(path).headers["Location"] == "/tv/"
