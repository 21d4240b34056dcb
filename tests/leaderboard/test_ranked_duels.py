from datetime import UTC, datetime, timedelta

import pytest
from django.core.cache import cache

from accounts.services import blocks
from games.models import Match
from games.services import presence, resigning, sweep
from leaderboard import elo, quarters
from leaderboard.models import Conduct, Contender, Rating, ReadyCheck
from leaderboard.selectors import careers, queue
from leaderboard.services import corrections, matchmaking, queueing, seasons
from leaderboard.services.rebuilding import rebuild
from tests.support.ranked import (
    accept,
    begin,
    check_of,
    past_the_first_deal,
    play,
    players,
    rating_of,
    run_queue,
    search,
)
from tests.support.tables import fresh

DUEL = "classic_duel"


def seek(*users, wanted=(2,)):
    for user in users:
        queueing.join(user, "classic", players=wanted)
        queueing.keep_place(user.pk)


def duel_values(users):
    return [rating_of(user, DUEL).value for user in users]


def test_two_who_search_meet_and_only_their_duel_ratings_move(four):
    seek(*four[:2])
    search(four[2])
    assert queue.searching_counts() == {"classic": 1, DUEL: 2}
    matchmaking.run_pass()
    assert queueing.keep_place(four[0].pk)["check"]["players"] == 2
    accept(*four[:2])
    match = Match.objects.get()
    assert (match.rules.game, match.policy.rated, len(match.seats)) == (DUEL, True, 2)
    assert set(Rating.objects.values_list("rule_set", flat=True)) == {DUEL}


@pytest.mark.parametrize(("others", "wanted", "seats"), [(1, (2,), 2), (3, (4,), 4), (3, (2, 4), 4), (2, (4,), None)])
def test_whoever_searches_for_both_takes_whichever_comes_first(four, others, wanted, seats):
    seek(four[0], wanted=(2, 4))
    seek(*four[1 : 1 + others], wanted=wanted)
    matchmaking.run_pass()
    assert [check.players for check in ReadyCheck.objects.all()] == ([seats] if seats else [])
    assert bool(check_of(four[0])) == bool(seats)


def test_a_duel_is_paired_by_duel_ratings_and_never_across_a_block(four, time):
    Rating.objects.create(user=four[1], rule_set=DUEL, value=2000)
    Rating.objects.create(user=four[3], rule_set="classic", value=2000)
    blocks.block(four[2], four[0])
    seek(*four[:3])
    run_queue(time, 60, *four[:3])
    assert not ReadyCheck.objects.exists()
    seek(four[3])
    matchmaking.run_pass()
    assert check_of(four[3]) == check_of(four[0]) is not None


def test_resigning_a_duel_is_an_ordinary_loss(four):
    match = past_the_first_deal(begin(four[:2], DUEL))
    resigning.resign_alone(match.pk, four[0].pk)
    assert (fresh(match).winner, duel_values(four[:2])) == (1, [1480, 1520])
    assert not Conduct.objects.filter(marks__gt=0).exists()


def test_whoever_stays_wins_a_duel_as_soon_as_the_other_has_forfeited(four, time):
    match = past_the_first_deal(begin(four[:2], DUEL))
    for user in four[:2]:
        presence.arrive(match.pk, user.pk, "tab")
    presence.depart(match.pk, four[1].pk, "tab")
    time.shift(timedelta(seconds=121))
    sweep._keep_house(match.pk, fresh(match).revision, datetime.now(UTC))
    assert (fresh(match).winner, duel_values(four[:2])) == (0, [1520, 1480])
    assert Conduct.objects.get(user=four[1]).offence == "abandoned"
    assert not Contender.objects.exists()


def test_a_duel_that_both_have_left_has_no_winner(four, time):
    match = begin(four[:2], DUEL)
    match.players.update(gone_at=datetime.now(UTC))
    time.shift(timedelta(seconds=121))
    sweep._keep_house(match.pk, fresh(match).revision, datetime.now(UTC))
    assert (fresh(match).status, duel_values(four[:2])) == ("abandoned", [1500, 1500])


def test_one_opponent_yields_only_so_much_until_eight_days_have_passed(four, time):
    matches = [fresh(play(four[:2], rule_set=DUEL)) for _ in range(4)]
    assert [match.seats[0].rating["change"] for match in matches] == [20, 12, 0, 0]
    assert [match.seats[1].rating["change"] for match in matches] == [-20, -12, -1, -1]
    assert matches[-1].seats[0].rating["damped"]
    rating = rating_of(four[0], DUEL)
    assert rating.standings.get(season=quarters.ALL_TIME).wins == rating.games == 4
    assert rebuild(rating.pk, save=False) == []
    assert begin([four[0], four[2]], DUEL).seats[0].rating["win"] > 5
    time.shift(timedelta(days=8))
    assert begin(four[:2], DUEL).seats[0].rating["win"] > 5


def test_a_duel_is_voided_and_refunded_like_any_match(four):
    corrections.void_match(play(four[:2], rule_set=DUEL).pk)
    play(four[2:], rule_set=DUEL)
    corrections.refund_victims(four[2])
    assert duel_values(four) == [1500, 1500, 1520, 1500]


def test_duels_have_ladders_and_trophies_of_their_own(four, client, time, monkeypatch):
    monkeypatch.setattr(elo, "is_placed", lambda games, opponents: True)
    play(four[:2], rule_set=DUEL)
    for query, rows in [
        ("", 2),
        ("?rules=classic", 0),
        ("?kind=duels", 2),
        (f"?rules={DUEL}&kind=players", 2),
        ("?rules=joker&kind=duels", 0),
    ]:
        assert len(client.get(f"/leaderboard/{query}").context["page"].rows) == rows
    time.move_to(datetime(2031, 3, 30, tzinfo=UTC))
    play(four[:2], rule_set=DUEL)
    time.shift(timedelta(days=3))
    seasons.close_due()
    assert [(won.rule_set, won.place) for won in careers.honours(four[0]).trophies] == [(DUEL, 1)]


def test_the_queue_says_that_it_is_empty_and_when_people_play_once_it_can_tell(client, time):
    client.force_login((users := players(2))[0])
    page = client.get("/ranked/").text
    assert "Nobody is searching" in page
    assert "Too few games" in page
    for number in range(queue.FEWEST_SAMPLED):
        time.move_to(datetime(2031, 2, 11, [18, 19, 18, 7][number % 4], number, tzinfo=UTC))
        play(users, rule_set=DUEL)
    cache.clear()
    seek(users[1])
    page = client.get("/ranked/").text
    assert "Ranked play is busiest from 9 p.m. to 11 p.m., Makkah time." in page
    assert "1 is searching" in page
    assert "Nobody is searching" not in page
