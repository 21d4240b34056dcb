"""Who plays in a tournament: those who come late, go, stand in and choose partners."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from accounts.models import Block
from accounts.refusals import NotAllowed, Refusal
from accounts.services.deletion import delete_account
from accounts.services.guests import create_guest, merge
from games.models import Match
from games.services import dealing
from moderation.services import enforcement, sanctioning
from tests.support.cups import decide, draw_of, finish, new_cup, play_out, step, tables_of, users_at
from tests.support.people import new_user
from tests.support.tables import fresh
from tournaments.models import Entrant
from tournaments.selectors import showing
from tournaments.services import clockwork, entries, organising

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("shape", ["knockout", "league", "swiss"])
@pytest.mark.parametrize("how", ["leaves", "is removed", "is banned", "is deleted"])
def test_a_tournament_goes_on_without_somebody_who_goes(shape, how, django_capture_on_commit_callbacks):
    cup = new_cup([new_user(f"Player{letter}") for letter in "abcd"], shape)
    match = tables_of(cup)[0]
    gone = match.seats[0].user
    with django_capture_on_commit_callbacks(execute=True):
        if how == "leaves":
            entries.leave(cup.pk, gone)
        elif how == "is removed":
            organising.remove(cup.pk, cup.organiser, Entrant.objects.get(user=gone).pk)
            with pytest.raises(NotAllowed):
                entries.join(cup.pk, gone)
        elif how == "is banned":
            sanctioning.impose(None, gone, "ban", "Abuse")
            enforcement.enforce()
        else:
            delete_account(gone)
    assert fresh(match).status == "void"
    draw = play_out(cup)
    assert draw.tournament.status == "finished"
    assert draw.tournament.champion.entrants.get().user_id not in {None, gone.pk}
    assert ("Former player" in str(showing.as_json(draw))) == (how == "is deleted")


def test_the_odd_player_is_a_reserve_and_takes_the_place_of_one_who_leaves():
    people = [create_guest() for _ in range(7)]
    cup = new_cup(people, game="classic")
    [match] = tables_of(cup)
    leaver, odd = match.seats[2].user, people[-1]
    assert step(cup, odd) == "reserve"
    entries.leave(cup.pk, leaver)
    [reopened] = tables_of(cup)
    assert set(users_at(reopened)) == {*users_at(match), odd} - {leaver}
    assert reopened.partner_of(reopened.player_for(odd.pk).seat).user == match.seats[0].user


def test_a_pair_with_no_reserve_is_away_until_the_organiser_finds_a_substitute():
    cup = new_cup(8, "league", game="classic")
    match = tables_of(cup)[0]
    entries.leave(cup.pk, match.seats[0].user)
    assert step(cup, match.seats[2].user) == "no_partner"
    entries.join(cup.pk, late := create_guest())
    place = {entrant.user: entrant.pk for entrant in cup.entrants.all()}
    organising.substitute(cup.pk, cup.organiser, place[late], place[match.seats[0].user])
    assert {one.outcome for one in play_out(cup).fixtures} == {"played"}


def test_chosen_partners_stay_together_and_the_lot_keeps_a_block_apart():
    people = [create_guest() for _ in range(6)]
    Block.objects.create(blocker=people[2], blocked=people[3])
    cup = new_cup(people, game="classic", chosen_partners=True, start=False)
    entries.choose_partner(cup.pk, people[0], Entrant.objects.get(user=people[1]).pk)
    with pytest.raises(Refusal):
        entries.choose_partner(cup.pk, people[5], Entrant.objects.get(user=people[1]).pk)
    organising.start(cup.pk, cup.organiser)
    pairs = {frozenset(people.index(one.user) for one in side) for side in draw_of(cup).sides.values()}
    assert frozenset({0, 1}) in pairs
    assert frozenset({2, 3}) not in pairs  # Twenty lots all pair them once in three thousand million.


@pytest.mark.parametrize(("shape", "matches"), [("knockout", 2), ("league", 3), ("swiss", 1)])
def test_a_late_entry_is_let_in(shape, matches):
    cup = new_cup(3, shape)
    entries.join(cup.pk, late := create_guest())
    assert step(cup, late) == "reserve"
    organising.admit(cup.pk, cup.organiser, Entrant.objects.get(user=late).pk)
    while live := tables_of(cup):
        finish(live[0], int(live[0].seats[1].user == late))
    assert late.results.count() == matches


def test_a_full_bracket_takes_no_late_entry():
    cup = new_cup(4)
    entries.join(cup.pk, late := create_guest())
    with pytest.raises(Refusal, match="refused"):
        organising.admit(cup.pk, cup.organiser, Entrant.objects.get(user=late).pk)


def test_it_starts_by_itself_with_those_who_checked_in(clock):
    people = [create_guest() for _ in range(4)]
    cup = new_cup(people, start=False, starts_at=timezone.now() + timedelta(hours=2))
    clock.skip(6000)
    assert step(cup, people[0]) == "check_in"
    for user in people[:3]:
        entries.join(cup.pk, user)
    clock.skip(1200)
    clockwork.tick()
    assert (draw_of(cup).tournament.drawn, step(cup, people[3])) == (3, "missed")
    assert [one.user for one in draw_of(cup).reserves] == people[3:]
    entries.join(cup.pk, people[3])
    assert step(cup, people[3]) == "reserve"


def test_with_too_few_at_the_start_it_waits_for_its_organiser(clock):
    cup = new_cup(2, start=False, starts_at=timezone.now() + timedelta(minutes=1))
    clock.skip(61)
    clockwork.tick()
    cup.refresh_from_db()
    assert (cup.status, cup.starts_at, cup.changes.get().kind) == ("open", None, "too_few")


def test_a_guest_who_signs_in_keeps_their_place_and_their_table():
    cup, account = new_cup(3), new_user("Noura")
    [match] = tables_of(cup)
    merge(match.seats[0].user, account)
    with transaction.atomic():
        dealing.deal(Match.objects.lock(match.pk))
    assert (step(cup, account), fresh(match).seats[0].user) == ("play", account)


def test_a_leader_who_is_thrown_out_is_not_champion():
    cup = new_cup(3, "league")
    finish(first := tables_of(cup)[0])
    organising.remove(cup.pk, cup.organiser, Entrant.objects.get(user=first.seats[0].user).pk)
    assert play_out(cup).tournament.champion.entrants.get().user != first.seats[0].user


def test_a_final_cannot_be_played_again_by_somebody_whose_account_has_gone():
    cup = new_cup(3)
    final = play_out(cup).fixtures[-1]
    delete_account(draw_of(cup).sides[final.first][0].user)
    decide(cup, final, "again")
    assert (tables_of(cup), draw_of(cup).tournament.champion.number) == ([], final.second)


def test_a_tournament_that_only_its_organiser_could_start_goes_with_them():
    waiting, running = new_cup(3, start=False), new_cup(3)
    for cup in (waiting, running):
        delete_account(cup.organiser)
    assert (draw_of(waiting).tournament.status, play_out(running).tournament.status) == ("cancelled", "finished")


def test_two_who_choose_each_other_are_one_pair_and_an_old_page_parts_no_pair():
    people = [create_guest() for _ in range(3)]
    cup = new_cup(people, game="classic", chosen_partners=True, start=False)
    places = [Entrant.objects.get(user=user).pk for user in people]
    entries.choose_partner(cup.pk, people[0], places[1])
    entries.choose_partner(cup.pk, people[1], places[0])
    with pytest.raises(Refusal):
        entries.choose_partner(cup.pk, people[1], places[2])
    assert {one.user for one in cup.entries.get().entrants.all()} == set(people[:2])


def test_a_guests_place_revives_the_one_that_their_account_had_given_up():
    cup = new_cup([account := new_user("Noura"), guest := create_guest()], start=False)
    entries.leave(cup.pk, account)
    merge(guest, account)
    assert step(cup, account) == "entered"
