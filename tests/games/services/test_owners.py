"""A private table, at each stage of its life, when its host signs in or is deleted."""

import pytest

from accounts.refusals import NotAllowed
from accounts.services.deletion import delete_account
from accounts.services.guests import create_guest, merge
from games import engine
from games.services import dealing, hosting, presence, rooms, saved_rules
from tests.support.people import new_user
from tests.support.tables import fresh

DAY = 86_400
every_stage = pytest.mark.parametrize("room", ["waiting", "starting", "playing", "paused"], indirect=True)


@pytest.fixture
def host(clock):
    return create_guest()


@pytest.fixture
def friend(clock):
    return new_user("Salem")


@pytest.fixture
def room(request, host, friend):
    stage = getattr(request, "param", "waiting")
    match = rooms.open_room(host, engine.CLASSIC, 25)
    rooms.take_seat(match.pk, friend, 1)
    for user in (host, friend):
        presence.arrive(match.pk, user.pk, "tab")
    if stage != "waiting":
        rooms.start(match.pk, host.pk)
    if stage in {"playing", "paused"}:
        dealing.deal(fresh(match))
        hosting.set_paused(match.pk, host.pk, paused=stage == "paused")
    return fresh(match)


@every_stage
def test_a_guest_who_signs_in_is_still_the_host(clock, host, room):
    merge(host, noura := new_user("Noura"))
    clock.run(1)
    assert (fresh(room).host, fresh(room).seats[0].user) == (noura, noura)


@every_stage
def test_a_guest_who_signs_in_as_another_at_the_table_hosts_from_that_seat(host, friend, room):
    rooms.take_seat(room.pk, other := create_guest(), 2)
    presence.arrive(room.pk, other.pk, "tab")
    presence.depart(room.pk, friend.pk, "tab")
    merge(host, friend)
    assert fresh(room).host == friend
    assert [player.user for player in fresh(room).humans if player.user] == [friend, other]


@every_stage
def test_a_deleted_hosts_table_passes_on_and_ends_when_nobody_is_left(clock, host, friend, room):
    delete_account(host)
    assert fresh(room).host == friend
    delete_account(friend)
    clock.run(31 * DAY)
    assert fresh(room).ended_at


@every_stage
def test_signing_up_is_no_way_back_for_a_removed_guest(host, room):
    rooms.take_seat(room.pk, pest := create_guest(), 2)
    rooms.remove(room.pk, host.pk, fresh(room).seats[2].pk)
    merge(pest, account := new_user("Pest"))
    with pytest.raises(NotAllowed):
        rooms.take_seat(room.pk, account, 2)
    rooms.readmit(room.pk, host.pk, account.pk)
    rooms.take_seat(room.pk, account, 2)


def test_a_guests_saved_rules_join_the_accounts_own(host, friend):
    for user, name, rules in [
        (host, "Ours", engine.JOKER),
        (host, "Eid", engine.JOKER),
        (friend, "Ours", engine.COMPLEX),
    ]:
        saved_rules.save(user, name, rules)
    merge(host, friend)
    kept = {saved.name: saved.rule_fields["name"] for saved in friend.saved_rules.all()}
    assert kept == {"Eid": "joker", "Ours": "complex"}
