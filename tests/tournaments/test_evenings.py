"""Everything that goes wrong on a real evening, and over weeks."""

from concurrent.futures import ThreadPoolExecutor
from datetime import time, timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from accounts.services.deletion import delete_account
from accounts.services.guests import create_guest
from clubs.models import Role
from clubs.services import members
from games.models import Match
from games.services import capacity, presence
from leaderboard.models import RatingChange
from moderation.services import tables
from tests.support.cups import (
    decide,
    draw_of,
    finish,
    fixture_at,
    new_club,
    new_cup,
    play_out,
    step,
    tables_of,
    tally,
    users_at,
)
from tests.support.people import new_user
from tests.support.tables import fresh
from tournaments.models import Series, Tournament
from tournaments.selectors import showing
from tournaments.services import advancing, clockwork, entries, organising

pytestmark = pytest.mark.django_db


def arrive(match, *seats):
    for seat in seats:
        presence.arrive(match.pk, match.seats[seat].user_id, "tab")


def walkovers(match):
    return [player.has_walkover for player in fresh(match).humans]


@pytest.mark.parametrize(
    ("shape", "people", "game", "played"),
    [
        ("knockout", 5, "classic_duel", 4),
        ("knockout", 7, "joker", 2),
        ("league", 5, "complex_duel", 10),
        ("swiss", 5, "classic_duel", 6),
        ("swiss", 8, "classic", 4),
    ],
)
def test_each_format_comes_to_a_champion_and_nobody_has_two_tables(shape, people, game, played):
    cup = new_cup(people, shape, game=game)
    while live := tables_of(cup):
        seated = [user for match in live for user in users_at(match)]
        assert len(seated) == len(set(seated))
        assert {step(cup, user) for user in seated} == {"play"}
        finish(live[-1], len(live) % 2)
    draw = draw_of(cup)
    assert (draw.tournament.status, Match.objects.count(), RatingChange.objects.count()) == ("finished", played, 0)
    if draw.is_knockout:
        [best] = set(draw.entries) - {one.numbers[1 - one.winner] for one in draw.fixtures if one.second is not None}
        final = Match.objects.latest("ended_at")
        assert {one.user for one in draw.sides[best]} == set(users_at(final)[final.winner :: 2])
    else:
        best = max(draw.standings(), key=lambda row: row.points).entry
    assert draw.tournament.champion.number == best
    assert len(showing.as_json(draw)["champion"]) == cup.side_size


def test_the_final_can_be_longer_and_the_beaten_semi_finalists_play_for_third():
    cup = new_cup(4, final_rounds=2, third_place=True)
    first, second = tables_of(cup)
    finish(first)
    assert [step(cup, user) for user in users_at(first)] == ["wait", "wait"]
    finish(second)
    final, third = tables_of(cup)
    assert (first.rules.rounds_to_win, final.rules.rounds_to_win, third.rules.rounds_to_win) == (1, 2, 1)
    assert set(users_at(third)) == {first.seats[1].user, second.seats[1].user}


def test_a_no_show_loses_after_five_minutes_and_two_no_shows_leave_a_bye(clock):
    cup = new_cup(4)
    one_came, nobody_came = tables_of(cup)
    arrive(one_came, 1)
    clock.run(299)
    assert len(tables_of(cup)) == 2
    clock.run(2)
    draw = draw_of(cup)
    assert [one.outcome for one in draw.fixtures] == ["walkover", "neither", "bye"]
    assert draw.tournament.champion.entrants.get().user == one_came.seats[1].user
    assert fresh(nobody_came).status == "void"
    assert (walkovers(one_came), walkovers(nobody_came)) == ([False, True], [False, False])


@pytest.mark.parametrize(("how", "expected"), [("walkover", [False, True]), ("wooden", [False, False])])
def test_a_table_is_told_of_the_organisers_walkover(how, expected):
    [match] = tables_of(cup := new_cup(3))
    decide(cup, fixture_at(match), how, 1)
    clockwork.tick()
    assert (fresh(match).status, walkovers(match)) == ("void", expected)


def test_a_table_is_told_of_the_walkover_when_a_side_leaves():
    [match] = tables_of(cup := new_cup(3))
    entries.leave(cup.pk, match.seats[1].user)
    clockwork.tick()
    assert walkovers(match) == [True, False]


def test_one_who_came_and_put_the_phone_down_is_not_forfeited_as_the_match_begins(clock):
    [match] = tables_of(new_cup(3))
    arrive(match, 0)
    presence.depart(match.pk, match.seats[0].user_id, "tab")
    clock.run(200)
    arrive(match, 1)
    clock.run(60)
    assert fresh(match).is_playing


def test_more_time_is_given_and_everybody_can_read_of_it(clock, client):
    cup = new_cup(3)
    [match] = tables_of(cup)
    organising.give_more_time(cup.pk, cup.organiser, fixture_at(match).pk)
    arrive(match, 0)
    clock.run(599)
    assert fresh(match).is_starting
    assert "was given more time" in client.get(cup.get_absolute_url()).text


def test_in_a_league_nobody_waits_twice_for_one_who_is_away_and_they_can_come_back(clock):
    cup = new_cup(4, "league")
    missed, other = tables_of(cup)
    absent = missed.seats[0].user
    arrive(missed, 1)
    finish(other)
    clock.run(301)
    assert step(cup, absent) == "away"
    assert all(absent not in users_at(match) for match in tables_of(cup))
    entries.join(cup.pk, absent)
    assert sorted(one.outcome for one in play_out(cup).fixtures) == [*["played"] * 5, "walkover"]


def test_a_correction_shows_what_it_undoes_and_is_refused_if_that_has_changed(client):
    cup = new_cup(4)
    first, second = tables_of(cup)
    for match in (first, second):
        finish(match)
    [final] = tables_of(cup)
    client.force_login(cup.organiser)
    address = f"{cup.get_absolute_url()}matches/{fixture_at(first).pk}/"
    page = client.get(address)
    assert [card.fixture for card in page.context["undone"]] == [fixture_at(final)]
    finish(final)
    assert client.post(address, {"do": "corrected 1", "seen": page.context["seen"]}).status_code == 409
    assert client.post(address, {"do": "corrected 1", "seen": client.get(address).context["seen"]}).status_code == 302
    [again] = tables_of(cup)
    assert users_at(again) == [first.seats[1].user, second.seats[0].user]
    assert (draw_of(cup).tournament.status, draw_of(cup).tournament.champion) == ("running", None)


@pytest.mark.parametrize(("how", "winner"), [("wooden", 1), ("walkover", 0), ("neither", None)])
def test_a_result_from_the_organiser_stands_even_if_the_table_ends_before_it_is_called_off(how, winner):
    cup = new_cup(4)
    match = tables_of(cup)[0]
    decide(cup, fixture := fixture_at(match), how, winner)
    finish(match, 0)
    fixture.refresh_from_db()
    assert (fixture.outcome, fixture.winner) == (how, winner)


def test_cancelling_ends_the_tables_even_if_the_process_dies_at_the_commit():
    cup = new_cup(4)
    organising.cancel(cup.pk, cup.organiser)
    clockwork.tick()
    assert (draw_of(cup).tournament.status, Match.objects.live().count()) == ("cancelled", 0)


def test_a_table_that_a_moderator_ends_is_opened_again(admin_user):
    cup = new_cup(3)
    [match] = tables_of(cup)
    tables.end(admin_user, match.pk, "Stuck")
    [again] = tables_of(cup)
    assert (again.pk != match.pk, users_at(again)) == (True, users_at(match))


def test_a_result_and_the_advance_commit_together_and_a_full_site_opens_the_next_table(monkeypatch):
    cup = new_cup(3)
    [match] = tables_of(cup)
    with monkeypatch.context() as patch:
        patch.setattr(advancing, "_open_table", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            finish(match)
    assert tables_of(cup) == [match]
    capacity.note_full("a test")
    finish(match)
    with transaction.atomic():
        for _ in range(2):
            advancing.take_result(fresh(match))
            advancing.advance(Tournament.objects.lock(cup.pk))
    assert (len(tables_of(cup)), Match.objects.count()) == (1, 2)


@pytest.mark.django_db(transaction=True)
def test_matches_that_end_at_once_open_each_table_once():
    cup = new_cup(8)

    def end(match):
        try:
            finish(match)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        for expected in (4, 2, 1):
            live = tables_of(cup)
            assert len(live) == expected
            list(threads.map(end, live))
    assert (draw_of(cup).tournament.status, Match.objects.count()) == ("finished", 7)


def test_over_weeks_a_table_opens_only_when_both_are_ready_together(clock):
    cup = new_cup(4, days_a_round=7)
    draw = draw_of(cup)
    played, neglected = draw.undecided
    one, other, keen = (draw.sides[number][0].user for number in (played.first, played.second, neglected.second))
    entries.say_ready(cup.pk, keen, neglected.pk)
    entries.say_ready(cup.pk, one, played.pk)
    clock.skip(16 * 60)
    entries.say_ready(cup.pk, other, played.pk)
    assert (tables_of(cup), one.notifications.get().kind) == ([], "opponent_ready")
    entries.say_ready(cup.pk, one, played.pk)
    arrive(missed := tables_of(cup)[0], 0)
    clock.run(301)
    assert (tables_of(cup), step(cup, other), any(walkovers(missed))) == ([], "arrange", False)
    for user in (one, other):
        entries.say_ready(cup.pk, user, played.pk)
    finish(tables_of(cup)[0])
    clock.skip(8 * 86_400)
    clockwork.tick()
    [final] = draw_of(cup).undecided
    assert final.numbers == [played.first, neglected.second]


def test_the_open_cup_comes_round_and_leaves_no_litter_when_too_few_come(clock, client):
    call_command("open_cup", "--at", "٢١:٣٠", "--on", "Friday", stdout=(listed := StringIO()))
    assert "every Friday at 21:30" in listed.getvalue()
    cup, user = Tournament.objects.get(), new_user("Noura")
    assert (Series.objects.get().time, cup.starts_at.weekday(), cup.starts_at.hour) == (time(21, 30), 4, 18)
    entries.join(cup.pk, user)
    assert cup.code in client.get("/").text
    clock.traveller.move_to(cup.starts_at)
    clockwork.tick()
    assert user.notifications.get().kind == "tournament_too_few"
    assert "Too few came" in client.get(cup.get_absolute_url()).text
    clock.skip(3601)
    clockwork.tidy()
    following = Tournament.objects.get()
    assert following.starts_at - cup.starts_at == timedelta(days=7)
    clock.traveller.move_to(following.starts_at - timedelta(minutes=1))
    for _ in range(3):
        entries.join(following.pk, create_guest())
    clock.skip(60)
    clockwork.tick()
    [match] = tables_of(following)
    assert (match.has_voice, match.policy.phrases_only) == (False, True)
    call_command("open_cup", "--stop", Series.objects.get().pk, stdout=listed)
    assert not Tournament.objects.filter(status="open").exists()


def test_a_swiss_goes_on_while_two_who_have_not_met_are_left():
    cup = new_cup(4, "swiss")
    for match in tables_of(cup):
        entries.leave(cup.pk, match.seats[1].user)
    assert len(tables_of(cup)) == 1


def test_tidying_keeps_an_old_tournament_for_as_long_as_somebody_can_start_it(clock):
    kept = new_cup(0, start=False)
    orphan = new_cup([waiting := new_user("Noura")], start=False, starts_at=timezone.now() + timedelta(hours=1))
    delete_account(orphan.organiser)
    clock.skip(61 * 86_400)
    entries.join(kept.pk, create_guest())
    clockwork.tick()
    clockwork.tidy()
    assert (draw_of(kept).tournament.status, kept.entrants.count()) == ("open", 1)
    assert (draw_of(orphan).tournament.status, waiting.notifications.get().kind) == (
        "cancelled",
        "tournament_cancelled",
    )


def test_a_clubs_cup_follows_its_members_its_standings_and_its_end(client):
    people = [new_user(name) for name in ("Salem", "Noura", "Badr", "Hessa")]
    club = new_club(*people)
    cup = new_cup(people, organiser=people[0], club=club, start=False)
    members.set_role(club.pk, people[0], club.memberships.get(user=people[3]).pk, Role.BARRED)
    assert client.get(f"/tournaments/tv/{cup.screen_key}/").status_code == 302
    organising.start(cup.pk, people[0])
    [semi_final] = tables_of(cup)
    assert len(play_out(cup).entries) == 3
    decide(cup, fixture_at(semi_final), "corrected", 1)
    assert tally(club)[0] == (semi_final.seats[1].user.name, 1, 0)
    members.close(club.pk, people[0])
    assert (draw_of(cup).tournament.status, client.get(cup.get_absolute_url()).status_code) == ("cancelled", 404)
