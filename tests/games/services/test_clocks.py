import pytest
from django.utils import timezone

from accounts.refusals import NotAllowed
from accounts.services.guests import create_guest
from games.selectors.schedule import By
from games.services import bot_turns, presence, sweep
from tests.support.tables import arrange, fresh, new_match, play_turn

CHOICE = ("5,20/30/45/60", "2H 3S 6D 9C")


@pytest.fixture
def user(clock):
    return create_guest()


@pytest.fixture
def match(user):
    match = new_match(user)
    presence.arrive(match.pk, user.pk, "tab")
    return arrange(match.code, *CHOICE)


def choosers(match):
    return [turn.facts[0]["by"] for turn in match.turns.order_by("version")[1:]]


def test_a_bot_plays_the_turn_a_second_after_the_clock_runs_out(clock, match):
    clock.run(25.9)
    assert choosers(match) == []
    clock.run(0.2)
    assert choosers(match) == ["clock"]


def test_a_bot_answers_after_a_short_pause(clock, match):
    play_turn(match)
    clock.run(0.6)
    assert choosers(match) == ["player"]
    clock.run(0.2)
    assert choosers(match) == ["player", "bot"]


def test_the_only_possible_play_is_made_after_a_short_pause(clock, match):
    arrange(match.code, "5/30/45/60", "2H")
    clock.run(0.8)
    assert choosers(match) == ["forced"]
    assert fresh(match).seats[0].timeouts == 0


def test_two_timeouts_running_hand_the_seat_to_a_bot_until_its_owner_takes_it_back(clock, user, match):
    clock.run(26.1)
    assert not fresh(match).seats[0].held
    arrange(match.code, *CHOICE)
    clock.run(26.1)
    assert fresh(match).seats[0].held

    arrange(match.code, *CHOICE)
    clock.run(2.2)
    assert choosers(match)[-1] == "stand_in"

    presence.arrive(match.pk, user.pk, "tab")
    waiting = arrange(match.code, *CHOICE)
    clock.run(20)
    assert fresh(match).version == waiting.version


def test_a_move_of_ones_own_forgives_a_timeout(clock, match):
    clock.run(26.1)
    play_turn(arrange(match.code, *CHOICE))
    arrange(match.code, *CHOICE)
    clock.run(26.1)
    assert not fresh(match).seats[0].held


def test_a_reload_is_not_leaving(clock, user, match):
    presence.depart(match.pk, user.pk, "tab")
    clock.run(9)
    presence.arrive(match.pk, user.pk, "reloaded")
    clock.run(9)
    assert choosers(match) == []


def test_an_old_tab_closing_does_not_send_its_owner_away(user, match):
    presence.arrive(match.pk, user.pk, "new tab")
    presence.depart(match.pk, user.pk, "tab")
    assert fresh(match).seats[0].is_present


def test_bots_play_on_when_the_tab_is_closed_and_give_up_after_ten_minutes(clock, user):
    match = new_match(user, rounds_to_win=3)
    presence.leave(match.pk, user.pk)
    clock.run(599)
    assert fresh(match).is_playing
    assert {"bot", "stand_in"} == set(choosers(match))
    clock.run(2)
    assert (fresh(match).status, fresh(match).winner) == ("abandoned", None)


def test_a_task_that_is_delivered_twice_moves_once(clock, match):
    match = play_turn(match)
    clock.skip(1)
    sweep.run_due(match.pk, match.revision)
    clock.skip(1)
    sweep.run_due(match.pk, match.revision)
    assert choosers(match) == ["player", "bot"]


@pytest.mark.parametrize(
    ("level", "by", "expected"),
    [
        ("easy", By.BOT, "easy"),
        ("easy", By.STAND_IN, "medium"),
        ("easy", By.CLOCK, "medium"),
        ("hard", By.BOT, "hard"),
        ("hard", By.STAND_IN, "hard"),
    ],
)
def test_a_bot_that_plays_for_a_person_is_never_easy(db, level, by, expected):
    match = new_match()
    match.bot_level = level
    assert bot_turns.level_for(match, by) == expected


def pause_after_a_move(match):
    return round((play_turn(fresh(match)).pause_ends_at - timezone.now()).total_seconds(), 2)


@pytest.mark.parametrize(("pace", "seconds"), [("slow", 1.4), ("normal", 0.7), ("quick", 0.35)])
def test_somebody_alone_with_bots_chooses_their_pace(match, user, pace, seconds):
    bot_turns.set_pace(match.pk, user.pk, pace)
    assert pause_after_a_move(match) == seconds


def test_nobody_sets_the_pace_for_another_person(user):
    match = new_match(user, create_guest())
    with pytest.raises(NotAllowed):
        bot_turns.set_pace(match.pk, user.pk, "slow")


def test_bots_hurry_while_no_person_has_a_card_but_only_for_somebody_who_is_there(match, user):
    bot_turns.set_pace(match.pk, user.pk, "quick")
    arrange(match.code, CHOICE[0], "2H")
    assert pause_after_a_move(match) == 0.21
    presence.depart(match.pk, user.pk, "tab")
    assert pause_after_a_move(match) == 0.7
