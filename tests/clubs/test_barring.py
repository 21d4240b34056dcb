"""Somebody who is barred from a club has no way to its tables or its tournaments."""

import pytest

from accounts.refusals import NotAllowed
from accounts.services.guests import create_guest, merge
from clubs.models import Role
from clubs.services import members, play
from games.services import dealing, rematches, rooms, voice
from tests.support.cups import draw_of, finish, fixture_at, new_club, new_cup, play_out, tables_of
from tests.support.people import new_user
from tests.support.tables import fresh
from tournaments.services import entries

pytestmark = pytest.mark.django_db


@pytest.fixture
def people():
    return [new_user(name) for name in ("Salem", "Noura", "Badr", "Hessa", "Fahad")]


@pytest.fixture
def club(people):
    return new_club(*people)


@pytest.fixture
def bar(club, people, django_capture_on_commit_callbacks):
    def bar(user):
        with django_capture_on_commit_callbacks(execute=True):
            members.set_role(club.pk, people[0], club.memberships.get(user=user).pk, Role.BARRED)

    return bar


def table_of(club, host, other):
    match, _is_called = play.open_table(club, host)
    rooms.take_seat(match.pk, other, 1)
    return fresh(match)


def test_no_link_leads_to_a_table_until_the_bar_is_lifted(client, club, people, bar):
    match = table_of(club, *people[:2])
    bar(barred := people[2])
    client.force_login(barred)
    table = match.get_absolute_url()
    assert client.post(f"{table}room/sit/", {"seat": 2}).status_code == 403
    with pytest.raises(NotAllowed):
        rooms.take_seat(match.pk, barred, 2)
    rooms.start(match.pk, people[0].pk)
    finish(match)
    pages = [table + tail for tail in ("", "replay/", "record.json", "highlights.json")]
    assert {client.get(page).status_code for page in pages} == {403}
    members.set_role(club.pk, people[0], club.memberships.get(user=barred).pk, None)
    assert {client.get(page).status_code for page in pages} == {200}


@pytest.mark.parametrize("is_dealt", [False, True])
def test_a_seated_host_loses_the_seat_and_the_table_goes_on(club, people, bar, is_dealt):
    host, other = people[1:3]
    match = table_of(club, host, other)
    if is_dealt:
        rooms.start(match.pk, host.pk)
        dealing.deal(fresh(match))
    bar(host)
    match = fresh(match)
    assert (match.player_for(host.pk), match.ended_at, match.host_id == host.pk) == (None, None, False)
    assert (0 in match.seats and match.seats[0].is_bot) == is_dealt


def test_after_a_result_they_leave_the_call_and_no_rematch_waits_for_them(club, people, bar):
    match = table_of(club, barred := people[1], other := people[2])
    rooms.start(match.pk, barred.pk)
    finish(match)
    bar(barred)
    assert not voice.admit(match.pk, other.pk).players
    with pytest.raises(NotAllowed):
        rematches.join(match.pk, barred)
    assert rematches.join(match.pk, other).is_starting


def test_a_tournament_match_in_play_goes_to_the_opponent(client, club, people, bar):
    cup = new_cup(people[1:], organiser=people[0], club=club)
    match, other = tables_of(cup)
    dealing.deal(match)
    bar(barred := match.seats[0].user)
    assert (fresh(match).winner, fixture_at(fresh(match)).winner) == (1, 1)
    with pytest.raises(NotAllowed):
        entries.join(cup.pk, barred)
    client.force_login(barred)
    pages = [cup.get_absolute_url(), other.get_absolute_url(), f"/tournaments/tv/{cup.screen_key}/"]
    assert [client.get(page).status_code for page in pages] == [404, 403, 302]


def test_a_finished_tournament_is_closed_to_them_too(client, club, people, bar):
    play_out(cup := new_cup(people[1:], organiser=people[0], club=club))
    bar(people[1])
    client.force_login(people[1])
    assert client.get(cup.get_absolute_url()).status_code == 404


def test_a_guest_who_signs_in_to_a_barred_account_loses_seat_and_entry(
    club, people, bar, django_capture_on_commit_callbacks
):
    bar(account := people[1])
    members.join(club.pk, guest := create_guest())
    match, cup = table_of(club, people[0], guest), new_cup([guest], organiser=people[0], club=club, start=False)
    with django_capture_on_commit_callbacks(execute=True):
        merge(guest, account)
    assert (fresh(match).player_for(account.pk), draw_of(cup).entrant(account.pk).is_in) == (None, False)
