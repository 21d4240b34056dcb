"""A tournament's results are facts, wherever its matches are played."""

from collections import Counter
from datetime import timedelta

import pytest

from accounts.refusals import NotAllowed, Refusal
from accounts.services.guests import create_guest
from clubs.models import Role
from clubs.services import members, results
from games.models import Match
from games.services import dealing
from leaderboard.models import RatingChange
from leaderboard.services import corrections
from moderation.services import sanctioning
from tests.support.cups import decide, draw_of, finish, fixture_at, new_club, new_cup, play_out, tables_of, tally
from tests.support.people import new_user
from tournaments.selectors import showing
from tournaments.services import clockwork, entries, organising

pytestmark = pytest.mark.django_db


@pytest.fixture
def people():
    return [new_user(name) for name in ("Salem", "Noura", "Badr", "Hessa", "Fahad", "Maha")]


def players_of(cup, fixture):
    return [draw_of(cup).sides[number][0].user for number in fixture.numbers]


def states(cup):
    return [one.state for one in draw_of(cup).fixtures]


def test_a_correction_after_a_substitution_credits_who_played_and_keeps_its_replay(client, people):
    club = new_club(*people)
    cup = new_cup(people[1:5], "league", organiser=people[0], club=club)
    finish(match := tables_of(cup)[0])
    loser, winner = (player.user for player in match.humans)
    entries.join(cup.pk, people[5])
    organising.substitute(cup.pk, people[0], *(cup.entrants.get(user=user).pk for user in (people[5], winner)))
    decide(cup, fixture_at(match), "corrected", 1)
    assert tally(club) == [(winner.name, 1, 0), (loser.name, 0, 1)]
    assert showing.as_json(draw_of(cup))["matches"][0]["sides"] == [[loser.name], [winner.name]]
    game = club.games.get()
    assert (game.how, game.match) == ("corrected", match)
    with pytest.raises(NotAllowed):
        results.change(club.pk, people[0], game.pk, "struck", game.revision)
    client.force_login(people[0])
    assert f"/t/{match.code}/replay/" in client.get(game.get_absolute_url()).text
    assert "On the wooden board" not in client.get(f"{club.get_absolute_url()}games/").text


def test_a_wooden_cup_has_no_clock_and_a_dispute_holds_up_only_what_rests_on_it(client, people, clock):
    cup = new_cup(people[1:5], organiser=people[0], venue="wooden")
    clock.run(86_400)
    clockwork.tick()
    assert (states(cup), tables_of(cup)) == (["wooden", "wooden"], [])
    first, second = draw_of(cup).fixtures
    (winner, loser), (other, _) = players_of(cup, first), players_of(cup, second)
    with pytest.raises(NotAllowed):
        decide(cup, first, "wooden", 0, by=other)
    decide(cup, first, "wooden", 0, by=winner)
    client.force_login(loser)
    assert "A loss has been entered" in client.get(cup.get_absolute_url()).text
    address = loser.notifications.get().data["url"]
    assert "dispute it" in client.get(address).text
    client.post(address, {"do": "dispute"})
    decide(cup, second, "wooden", 0, by=other)
    assert (states(cup)[2], people[0].notifications.get().kind) == ("waiting", "result_disputed")
    with pytest.raises(NotAllowed):
        decide(cup, first, "upheld", by=winner)
    decide(cup, first, "corrected", 1)
    [final] = draw_of(cup).undecided
    assert (final.state, players_of(cup, final)) == ("wooden", [loser, other])
    decide(cup, final, "wooden", 0, by=loser)
    organising.dispute(cup.pk, other, final.pk)
    assert (draw_of(cup).tournament.status, draw_of(cup).tournament.champion) == ("running", None)
    decide(cup, final, "upheld")
    assert draw_of(cup).tournament.champion.entrants.get().user == loser


def test_a_dispute_gives_no_point_and_ends_with_a_tournament_that_is_called_off(people):
    club = new_club(*people)
    cup = new_cup(people[1:], "league", organiser=people[0], club=club, venue="wooden")
    decide(cup, fixture := draw_of(cup).fixtures[0], "wooden", 0)
    organising.dispute(cup.pk, players_of(cup, fixture)[1], fixture.pk)
    assert not any(row.points for row in draw_of(cup).standings())
    organising.cancel(cup.pk, people[0])
    assert (club.games.get().status, tally(club)) == ("struck", [])


def test_a_match_moves_between_the_wooden_board_and_the_site(clock):
    cup = new_cup(3, venue="wooden")
    [fixture] = draw_of(cup).undecided
    for _attempt in range(2):
        clock.run(301)  # Nobody comes to the first table, and nobody loses by it.
        assert states(cup) == ["bye", "wooden"]
        for user in players_of(cup, fixture):
            entries.say_ready(cup.pk, user, fixture.pk)
    finish(tables_of(cup)[0])
    assert states(cup) == ["bye", "decided", "wooden"]

    cup = new_cup(4)
    fixture = fixture_at(tables_of(cup)[0])
    organising.move_match(cup.pk, cup.organiser, fixture.pk, to_wood=True)
    assert states(cup) == ["wooden", "called"]
    organising.move_match(cup.pk, cup.organiser, fixture.pk, to_wood=False)
    assert play_out(cup).tournament.status == "finished"


def test_an_evening_to_which_nobody_comes_is_taken_to_be_on_the_wooden_board(clock):
    cup = new_cup(4)
    clock.run(301)
    assert (states(cup), draw_of(cup).tournament.status) == (["wooden", "wooden"], "running")


def test_correcting_one_semi_final_that_nobody_won_crowns_nobody(clock):
    cup = new_cup(4, is_public=True)
    clock.run(301)
    assert draw_of(cup).tournament.status == "finished"
    decide(cup, draw_of(cup).fixtures[0], "corrected", 0)
    assert (states(cup), draw_of(cup).tournament.champion) == (["decided", "wooden"], None)


def test_a_whole_league_is_played_over_weeks(people, clock):
    """In each week one match is on the site, one on the wooden board, and to one only a single side comes."""
    club = new_club(*people)
    cup, points = new_cup(people, "league", organiser=people[0], club=club, days_a_round=7), Counter()
    for week in range(1, 6):
        online, wooden, neglected = (one for one in draw_of(cup).undecided if one.round == week)
        for user in players_of(cup, online):
            entries.say_ready(cup.pk, user, online.pk)
        finish(tables_of(cup)[0], 1)
        organising.move_match(cup.pk, people[0], wooden.pk, to_wood=True)
        decide(cup, wooden, "wooden", 0, by=players_of(cup, wooden)[0])
        entries.say_ready(cup.pk, players_of(cup, neglected)[1], neglected.pk)
        points.update([online.second, wooden.first, neglected.second])
        clockwork.tick()
        assert len(draw_of(cup).undecided) == 16 - 3 * week
        clock.traveller.move_to(neglected.due_at)
        clockwork.tick()
    draw = draw_of(cup)
    assert {row.entry: row.points for row in draw.standings() if row.points} == points
    assert points[draw.tournament.champion.number] == max(points.values())
    assert Counter(one.outcome for one in draw.fixtures) == {"played": 5, "wooden": 5, "walkover": 5}
    assert sum(wins for _name, wins, _losses in tally(club)) == 10  # A walkover moves nobody's ELO.


def test_a_league_that_everybody_neglects_is_settled_a_few_matches_at_a_time(clock):
    cup = new_cup(10, "league", days_a_round=1)
    clock.skip(11 * 86_400)
    for left in (13, 0):
        clockwork.tick()
        assert len(draw_of(cup).undecided) == left
    assert draw_of(cup).tournament.status == "finished"


def test_making_it_rated_asks_everybody_again_and_takes_only_accounts(client, people):
    cup = new_cup([*people[:4], guest := create_guest()], start=False)
    organising.set_rated(cup.pk, cup.organiser, is_rated=True)
    client.force_login(people[3])
    assert "up to 40 points" in client.get(cup.get_absolute_url()).text
    assert client.post(f"{cup.get_absolute_url()}join/", {"rated": "false"}).status_code == 409
    with pytest.raises(Refusal):
        entries.join(cup.pk, guest)
    for user in people[:3]:
        entries.join(cup.pk, user, as_rated=True)
    organising.start(cup.pk, cup.organiser)
    assert (len(draw_of(cup).entries), draw_of(cup).reserves, tables_of(cup)[0].rated) == (3, [], True)
    play_out(cup)
    assert RatingChange.objects.exists()


def test_a_match_that_cannot_be_rated_after_all_says_so(client, people, admin_user):
    cup = new_cup(people[:4], start=False, rated=True)
    sanctioning.impose(admin_user, people[0], "bar", "Cheating", lasts=timedelta(days=7))
    organising.start(cup.pk, cup.organiser)
    [unrated] = [match for match in tables_of(cup) if not match.rated]
    told = {user for user in people if user.notifications.filter(kind="cup_match_unrated")}
    assert people[0] in told == {player.user for player in unrated.humans}
    assert client.get(cup.get_absolute_url()).text.count("is not rated") == 1


@pytest.mark.parametrize("kind", ["knockout", "league", "swiss"])
def test_a_match_that_a_moderator_voids_wins_nothing_until_it_is_restored(client, people, kind):
    club = new_club(*people)
    cup = new_cup(people[1:5], kind, organiser=people[0], club=club, rated=True)
    before, table = play_out(cup), tally(club)
    champion = before.tournament.champion
    won = [one for one in before.fixtures if one.numbers[one.winner] == champion.number][
        : 1 if kind == "knockout" else 3
    ]
    lines = [line.pk for one in won for line in corrections.void_match(one.game.match_id)]
    after = draw_of(cup)
    assert (after.tournament.ended_at, len(after.fixtures)) == (before.tournament.ended_at, len(before.fixtures))
    assert after.tournament.champion != champion
    assert [one["winner"] for one in showing.as_json(after)["matches"]].count(None) == len(won)
    assert sum(wins for _name, wins, _losses in tally(club)) == len(before.fixtures) - len(won)
    client.force_login(people[1])
    assert client.get(cup.get_absolute_url()).text.count("A moderator voided") == len(won)
    corrections.restore(lines)
    assert (draw_of(cup).tournament.champion, tally(club)) == (champion, table)


def test_the_organiser_can_give_a_void_match_to_either_side_and_that_outlasts_its_restoring(people):
    cup = new_cup(people[:4], rated=True)
    finish(match := tables_of(cup)[0])
    lines = corrections.void_match(match.pk)
    assert draw_of(cup).fixtures[0].outcome_in_words == "Void"
    decide(cup, fixture_at(match), "corrected", 1)
    corrections.restore([line.pk for line in lines])
    assert play_out(cup).tournament.champion.number == fixture_at(match).second


def test_an_organiser_cannot_stop_a_rated_match_that_has_been_dealt(people):
    cup = new_cup(people[:4], organiser=people[0], rated=True)
    dealing.deal(match := Match.objects.get(pk=tables_of(cup)[0].pk))
    with pytest.raises(Refusal):
        decide(cup, fixture_at(match), "walkover", 0)
    organising.cancel(cup.pk, people[0])
    clockwork.tick()
    assert list(Match.objects.order_by("pk").values_list("status", flat=True)) == ["playing", "void"]
    finish(match)
    assert RatingChange.objects.filter(change__lt=0).count() == 1


def test_a_clubs_organiser_may_give_up_their_own_match_and_leaves_the_rest_to_another_helper(people):
    club, (owner, helper) = new_club(*people), people[:2]
    members.set_role(club.pk, owner, club.memberships.get(user=helper).pk, Role.HELPER)
    cup = new_cup([owner, *people[2:5]], "league", organiser=owner, club=club)
    match = next(one for one in tables_of(cup) if one.player_for(owner.pk))
    fixture, own = fixture_at(match), match.player_for(owner.pk).seat
    dealing.deal(match)
    with pytest.raises(NotAllowed):
        decide(cup, fixture, "walkover", own)
    finish(match, 1 - own)
    for how, winner in [("corrected", own), ("again", None), ("neither", None)]:
        with pytest.raises(NotAllowed):
            decide(cup, fixture, how, winner)
    decide(cup, fixture, "corrected", own, by=helper)
    decide(cup, fixture, "corrected", 1 - own)
    assert (owner.name, 0, 1) in tally(club)
