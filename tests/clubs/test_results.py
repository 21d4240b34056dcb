"""A club's results are facts: nobody can bend one, and every change to one is there to read."""

import pytest
from django.utils import timezone

from accounts.models import Block
from accounts.refusals import NotAllowed, Refusal
from accounts.services.deletion import delete_account
from accounts.services.guests import create_guest, merge
from clubs import standings
from clubs.models import Game, Role
from clubs.selectors import Results
from clubs.services import members, play, results
from games.engine import DUELS
from games.engine.snapshot import dump_rules
from games.services import dealing, hosting, presence, rooms
from leaderboard.services import corrections
from tests.support.cups import finish, new_club, tally
from tests.support.people import new_user
from tests.support.tables import arrange, fresh

pytestmark = pytest.mark.django_db


@pytest.fixture
def people():
    return [new_user(name) for name in ("Salem", "Noura", "Badr", "Hessa")]


@pytest.fixture
def club(people):
    return new_club(*people)


def change(game, user, kind):
    results.change(game.club_id, user, game.pk, kind, Game.objects.get(pk=game.pk).revision)


def dealt(club, host, other, rated=False):
    match, _is_called = play.open_table(club, host, rated=rated)
    rooms.take_seat(match.pk, other, 1)
    rooms.start(match.pk, host.pk)
    dealing.deal(fresh(match))
    return fresh(match)


def test_four_wins_in_seven_stand_above_six_in_twelve():
    now = timezone.now()
    games = [standings.Played(now, *two) for two in [((1,), (3,)), ((3,), (1,))] * 6]
    games += [standings.Played(now, *two) for two in ([((2,), (4,)), ((4,), (2,))] * 4)[:7]]
    rows = standings.table(games)
    assert (rows[0].who, rows[0].wins, rows[0].losses, sum(row.gain for row in rows)) == ((2,), 4, 3, 0)


def test_the_loser_is_told_despite_a_block_and_a_disputed_game_waits_for_a_helper(client, club, people):
    owner, cheat, victim, bystander = people
    Block.objects.create(blocker=cheat, blocked=victim)
    game = results.enter(club.pk, cheat, [cheat.pk], [victim.pk])
    assert victim.notifications.get().data["url"] == (address := game.get_absolute_url())
    for user, kind in [(bystander, "disputed"), (cheat, "disputed"), (victim, "struck"), (victim, "corrected")]:
        with pytest.raises(NotAllowed):
            change(game, user, kind)
    client.force_login(victim)
    assert "dispute it" in client.get(address).text
    assert client.post(address, {"do": "disputed", "seen": 1}).status_code == 302
    assert (tally(club), owner.notifications.get().kind) == ([], "result_disputed")
    client.force_login(owner)
    assert "1 result is disputed" in client.get(club.get_absolute_url()).text
    assert client.post(address, {"do": "upheld", "seen": 1}).status_code == 409
    assert client.post(address, {"do": "corrected", "seen": 2}).status_code == 302
    assert (tally(club), owner.notifications.count()) == ([("Badr", 1, 0), ("Noura", 0, 1)], 0)
    client.force_login(bystander)
    listed = client.get(f"{club.get_absolute_url()}games/?show=changed").text
    assert "Given to the other side" in listed


def test_a_game_is_disputed_once_and_a_helper_does_not_judge_their_own(club, people):
    owner, helper, member, _ = people
    members.set_role(club.pk, owner, club.memberships.get(user=helper).pk, Role.HELPER)
    change(game := results.enter(club.pk, helper, [helper.pk], [member.pk]), member, "disputed")
    with pytest.raises(NotAllowed):
        change(game, helper, "upheld")
    change(game, owner, "upheld")
    with pytest.raises(NotAllowed):
        change(game, member, "disputed")
    assert tally(club) == [("Noura", 1, 0), ("Badr", 0, 1)]


def test_a_guest_is_told_on_the_clubs_page_and_keeps_the_game_on_signing_in(client, club, people):
    members.join(club.pk, guest := create_guest())
    results.enter(club.pk, people[0], [people[0].pk], [guest.pk])
    client.force_login(guest)
    assert "A loss has been entered for you" in client.get(club.get_absolute_url()).text
    merge(guest, people[1])
    assert tally(club) == [("Salem", 1, 0), ("Noura", 0, 1)]


def test_an_old_game_can_be_found_and_taken_out_but_not_by_the_loser_who_entered_it(client, club, people, clock):
    owner, noura, badr, hessa = people
    old = results.enter(club.pk, badr, [noura.pk], [badr.pk])
    clock.skip(7200)
    for _ in range(35):
        slip = results.enter(club.pk, hessa, [hessa.pk], [owner.pk])
    change(slip, hessa, "struck")
    client.force_login(owner)
    for query in ("page=2", f"player={badr.pk}"):
        assert f'"{old.get_absolute_url()}"' in client.get(f"{club.get_absolute_url()}games/?{query}").text
    with pytest.raises(NotAllowed):
        change(old, badr, "struck")
    change(old, owner, "struck")
    assert (tally(club), club.games.count()) == ([("Hessa", 34, 0), ("Salem", 0, 34)], 36)


@pytest.mark.parametrize("team", [0, 1])
def test_a_host_who_removes_an_opponent_has_lost_however_the_game_then_ends(club, people, team):
    match = dealt(club, *people[:2])
    rooms.remove(match.pk, people[0].pk, match.seats[1].pk)
    finish(match, team)
    assert tally(club) == [("Noura", 1, 0), ("Salem", 0, 1)]


def test_a_game_counts_for_whoever_was_dealt_in_though_they_left_and_were_removed(club, people):
    match = dealt(club, *people[:2])
    presence.leave(match.pk, people[1].pk)
    rooms.remove(match.pk, people[0].pk, match.seats[1].pk)
    finish(match, 0)
    assert tally(club) == [("Salem", 1, 0), ("Noura", 0, 1)]
    with pytest.raises(NotAllowed):
        change(club.games.get(), people[0], "struck")


def test_removal_keeps_a_row_and_deletion_moves_nobodys_elo(client, club, people):
    owner, noura, badr, _ = people
    for loser in (owner, owner, badr):
        results.enter(club.pk, noura, [noura.pk], [loser.pk])
    members.set_role(club.pk, owner, club.memberships.get(user=noura).pk, None)
    client.force_login(owner)
    page = client.get(club.get_absolute_url()).text
    assert ("You trail 0 to 2" in page, "Not a member" in page) == (True, True)
    before = [one.row for one in Results(club).table()]
    delete_account(noura)
    assert [one.row for one in Results(club).table()] == before[1:]


def test_an_open_page_is_sent_the_standings_only_when_they_have_changed(client, club, people):
    client.force_login(people[0])
    seen = {"seen": client.get(club.get_absolute_url()).context["version"]}
    assert 'id="standings"' not in client.get(club.get_absolute_url(), seen, headers={"HX-Request": "true"}).text
    results.enter(club.pk, people[0], [people[1].pk], [people[2].pk])
    assert "1512" in client.get(club.get_absolute_url(), seen, headers={"HX-Request": "true"}).text


def test_a_table_is_rated_if_asked_and_takes_in_nobody_who_asked_for_another(client, club, people):
    for user, asked in [(people[0], {"rated": "on"}), (people[1], {})]:
        client.force_login(user)
        client.post(f"{club.get_absolute_url()}table/", asked)
    assert list(club.tables.order_by("pk").values_list("match__rated", flat=True)) == [True, False]
    members.join(club.pk, guest := create_guest())
    with pytest.raises(Refusal):
        play.open_table(club, guest, rated=True)


def test_a_host_cannot_stall_a_game_by_pausing_it(club, people, clock):
    host, rival = people[:2]
    match = dealt(club, host, rival)
    for user in (host, rival):
        presence.arrive(match.pk, user.pk, f"tab{user.pk}")
    for paused in (True, False, True, False, True):
        hosting.set_paused(match.pk, host.pk, paused=paused)
    for seconds, hosted_by in [(599, host), (2, rival), (600, host)]:
        clock.run(seconds)
        assert (fresh(match).host, bool(fresh(match).paused_at)) == (hosted_by, True)
    hosting.set_paused(match.pk, host.pk, paused=False)
    with pytest.raises(NotAllowed):
        hosting.set_paused(match.pk, host.pk, paused=True)


@pytest.mark.parametrize("staller", range(4))
def test_whoever_sits_on_a_turn_with_no_clock_can_be_replaced_by_the_other_side(people, clock, staller):
    club = new_club(*people, turn_seconds=None)
    match, _is_called = play.open_table(club, people[0])
    for seat, user in enumerate(people):
        rooms.take_seat(match.pk, user, seat)
        presence.arrive(match.pk, user.pk, f"tab{seat}")
    rooms.start(match.pk, people[0].pk)
    dealing.deal(fresh(match))
    arrange(match.code, "5,20/25,30/45,50/65,70", *["2S 3S", "2H 3H", "2D 3D", "2C 3C"], turn=staller)
    clock.run(590)
    assert fresh(match).host == people[0]
    clock.run(3600)
    host = people[1 - staller % 2]
    assert (fresh(match).host, people[1].notifications.filter(kind="now_host").exists()) == (host, host == people[1])
    rooms.remove(match.pk, host.pk, fresh(match).seats[staller].pk)
    assert tally(club) == []
    finish(match, 1 - staller % 2)
    assert {(people[staller].name, 0, 1), (host.name, 1, 0)} < set(tally(club))


def test_a_match_that_a_moderator_voids_leaves_the_standings_until_it_is_restored(people):
    club = new_club(*people, rule_fields=dump_rules(DUELS["classic"]))
    finish(match := dealt(club, *people[:2], rated=True))
    lines = corrections.void_match(match.pk)
    assert tally(club) == []
    corrections.restore([line.pk for line in lines])
    assert tally(club) == [("Salem", 1, 0), ("Noura", 0, 1)]
