import pytest

from accounts.refusals import BadMessage, NotAllowed, TooFast
from accounts.services.guests import create_guest
from games.models import Match
from games.phrases import PHRASES
from games.selectors import messages
from games.services import hosting, rooms
from games.services.chat import say
from tests.support.people import new_user
from tests.support.tables import fresh, new_match, win

PHRASE = next(iter(PHRASES))


@pytest.fixture
def salem(clock):
    return new_user("Salem")


@pytest.fixture
def match(salem):
    return new_match(salem)


def heard(match, seat, **options):
    return [line["text"] or line["phrase"] for line in messages.history(match, seat, **options)["chat"]]


def test_a_guest_has_phrases_but_no_free_text(match):
    guest = create_guest()
    say(match.pk, guest.pk, phrase=PHRASE)
    with pytest.raises(NotAllowed):
        say(match.pk, guest.pk, text="hello")
    assert heard(match, None) == [PHRASE]


@pytest.mark.parametrize(
    "line",
    [
        {},
        {"text": " \N{RIGHT-TO-LEFT OVERRIDE} "},
        {"text": "م" * 201},
        {"phrase": "?"},
        {"phrase": PHRASE, "text": "x"},
    ],
)
def test_a_bad_line_is_refused(salem, match, line):
    with pytest.raises(BadMessage):
        say(match.pk, salem.pk, **line)


def test_a_line_cannot_turn_or_break_the_text_around_it(salem, match):
    say(match.pk, salem.pk, text="a\N{RIGHT-TO-LEFT OVERRIDE}b\n\x00<i>c")
    assert heard(match, 0) == ["ab <i>c"]


def test_five_lines_in_ten_seconds_is_the_most(clock, salem, match):
    for _ in range(5):
        say(match.pk, salem.pk, text="yalla")
    with pytest.raises(TooFast):
        say(match.pk, salem.pk, phrase=PHRASE)
    clock.skip(10)
    say(match.pk, salem.pk, text="yalla")
    assert len(heard(match, 0)) == 6


def test_players_do_not_hear_spectators(salem, match):
    say(match.pk, salem.pk, text="hello")
    say(match.pk, new_user("Noura").pk, text="play the King")
    assert heard(match, 0) == ["hello"]
    assert heard(match, None) == ["hello", "play the King"]
    assert heard(match, None, unheard={salem.pk}) == ["play the King"]


def test_a_stranger_cannot_speak_at_a_table_that_they_may_not_watch(salem):
    with pytest.raises(NotAllowed):
        say(new_match(salem, kind=Match.Kind.PRIVATE).pk, new_user("Noura").pk, text="hello")


@pytest.mark.parametrize("kind", [Match.Kind.PRIVATE, Match.Kind.CLUB, Match.Kind.PUBLIC])
def test_a_results_link_does_not_open_the_chat(salem, kind):
    say((match := new_match(salem, kind=kind)).pk, salem.pk, text="between us")
    ended = win(match)
    assert (heard(ended, None), heard(ended, 0)) == ([], ["between us"])


def test_neither_a_late_seat_nor_letting_spectators_in_opens_what_was_said_before(salem):
    match = new_match(salem, kind=Match.Kind.PRIVATE)
    say(match.pk, salem.pk, text="alone")
    rooms.take_seat(match.pk, new_user("Noura"), 1)
    say(match.pk, salem.pk, text="to Noura")
    hosting.set_spectators(match.pk, salem.pk, allowed=True)
    say(match.pk, salem.pk, text="to all")
    assert [heard(fresh(match), seat) for seat in (0, 1, None)] == [
        ["alone", "to Noura", "to all"],
        ["to Noura", "to all"],
        ["to all"],
    ]
