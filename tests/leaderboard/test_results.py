from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection

from accounts import signals
from accounts.models import User
from accounts.refusals import Refusal
from accounts.selectors.notifications import inbox
from accounts.services.deletion import delete_account
from games.models import Match
from games.selectors import messages
from games.services import resigning
from leaderboard.models import Conduct, Rating, RatingChange, Standing
from leaderboard.models.ledger import AppendOnly
from leaderboard.services import corrections, results
from tests.support.ranked import begin, finish, past_the_first_deal, play, players, rating_of, values, veteran
from tests.support.tables import fresh, new_match, win


def changes(match):
    return [player.rating["change"] for player in fresh(match).seats.values()]


def assert_ledger_agrees():
    call_command("rebuild_ratings", "--check", stdout=StringIO())


def test_the_result_screen_shows_each_players_change_which_is_what_was_at_stake(four):
    veteran(four[0], 1700)
    match = begin(four)
    assert match.seats[0].rating == {"rating": 1700, "provisional": False, "win": 6, "loss": -10}
    assert match.seats[1].rating == {"rating": 1500, "provisional": True, "win": 26, "loss": -14}
    ended = finish(match, winner=1)
    assert '"change":-10' in str(messages.announcement(ended, []))
    assert changes(match) == [-10, 26, -26, 26]
    assert values(four) == [1690, 1526, 1474, 1526]


def test_the_winning_move_rates_the_match_in_its_own_rule_set(four):
    win(fresh(begin(four, "joker")), team=1)
    assert [rating_of(user, "joker").value for user in four] == [1480, 1520, 1480, 1520]
    assert not Rating.objects.exclude(rule_set="joker")


@pytest.mark.parametrize("kind", ["private", "public"])
def test_other_tables_are_never_rated(four, kind):
    win(new_match(*four, kind=kind))
    assert not RatingChange.objects.exists()


def test_a_match_and_its_ratings_commit_together_or_not_at_all(four, monkeypatch):
    match = begin(four)
    monkeypatch.setattr(results, "_judge_conduct", lambda match: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        finish(match)
    assert (fresh(match).is_playing, values(four), RatingChange.objects.count()) == (True, [1500] * 4, 0)


def test_a_rating_is_provisional_and_has_no_peak_for_ten_games(four):
    for _ in range(9):
        play(four)
    assert (rating_of(four[0]).is_provisional, rating_of(four[0]).peak) == (True, None)
    play(four)
    height = rating_of(four[0]).value
    play(four, winner=1)
    assert (rating_of(four[0]).is_provisional, rating_of(four[0]).peak) == (False, height)
    assert_ledger_agrees()


def test_fixed_partners_have_one_rating_as_a_pair_whichever_seats_they_take(four):
    play(four, pairs=[0])
    play([four[1], four[2], four[3], four[0]], winner=1, pairs=[1])
    [pair] = Rating.objects.filter(kind="pairs")
    assert (pair.members, pair.games, pair.value) == ([four[0], four[2]], 2, 1538)


def test_whoever_abandons_takes_a_full_loss_though_their_team_wins(four):
    assert changes(play(four, winner=0, abandoned=[0], pairs=[0])) == [-20, -20, 20, -20]
    assert Rating.objects.get(kind="pairs").value == 1480


def test_their_history_too_shows_a_loss(four):
    play(four, winner=0, abandoned=[0])
    assert [user.results.get().outcome for user in four] == ["lost", "lost", "won", "lost"]
    assert [user.tallies.get(rule_set="").streak for user in four[0::2]] == [0, 1]


def test_a_partner_who_queued_alone_loses_half_and_a_chosen_one_all(time):
    assert changes(play(players(4, "a"), winner=1, abandoned=[0])) == [-20, 20, -10, 20]
    assert changes(play(players(4, "b"), winner=1, abandoned=[0], pairs=[0])) == [-20, 20, -20, 20]
    assert changes(play(players(4, "c"), winner=1, abandoned=[0, 2])) == [-20, 20, -20, 20]


def test_a_loss_is_halved_three_times_a_week_at_most_over_all_rule_sets(four, time):
    for rule_set in ("classic", "joker", "complex", "classic"):
        play(four, winner=1, abandoned=[0], rule_set=rule_set)
    time.shift(timedelta(days=7))
    play(four, winner=1, abandoned=[0])
    notes = RatingChange.objects.filter(rating__user=four[2]).order_by("pk").values_list("note", flat=True)
    assert list(notes) == ["halved", "halved", "halved", "", "halved"]


def test_partners_who_agree_to_resign_take_an_ordinary_loss_and_no_mark(four):
    match = past_the_first_deal(begin(four))
    for user in four[0::2]:
        resigning.offer(match.pk, user.pk)
    assert (changes(match), Conduct.objects.count()) == ([-20, 20, -20, 20], 0)


def test_the_ledger_is_append_only_and_holds_one_result_a_player_and_match(four):
    entry = play(four).entries.first()
    for change in (
        entry.save,
        entry.delete,
        RatingChange.objects.all().delete,
        lambda: RatingChange.objects.update(change=0),
    ):
        with pytest.raises(AppendOnly):
            change()
    with pytest.raises(IntegrityError):
        RatingChange.objects.create(
            rating=entry.rating, match=entry.match, kind="result", change=1, after=1, at=entry.at
        )


def test_the_rebuild_reports_a_difference_and_puts_it_right(four):
    play(four)
    Rating.objects.filter(user=four[0]).update(value=1999)
    Standing.objects.filter(rating__user=four[1], season=0).delete()
    with pytest.raises(CommandError, match="2 of 4 ratings differed"):
        assert_ledger_agrees()
    assert rating_of(four[0]).value == 1999
    call_command("rebuild_ratings", stdout=(report := StringIO()))
    assert "Player0 (classic): value was 1999, and the ledger gives 1520" in report.getvalue()
    assert rating_of(four[0]).value == 1520
    assert_ledger_agrees()


def test_the_rebuild_notices_a_line_that_was_altered_in_the_database(four):
    entry = play(four).entries.first()
    connection.cursor().execute("UPDATE leaderboard_entry SET change = 99 WHERE id = %s", [entry.pk])
    call_command("rebuild_ratings", stdout=(report := StringIO()))
    assert f"balance after entry {entry.pk}" in report.getvalue()


def test_voiding_takes_back_a_match_once_and_leaves_the_rest(four):
    first, second = play(four, pairs=[0]), play(four, winner=1)
    assert len(corrections.void_match(first.pk)) == 5
    assert corrections.void_match(first.pk) == []
    assert values(four) == [1500 + change for change in changes(second)]
    assert list(rating_of(four[0]).standings.values_list("games", "wins")) == [(1, 0), (1, 0)]
    assert "cancelled a rated match" in inbox(four[0].pk)[0].text
    assert_ledger_agrees()


def test_no_peak_rests_on_a_voided_match(four):
    matches = [play(four) for _ in range(11)]
    corrections.void_match(matches[-1].pk)
    assert rating_of(four[0]).peak == rating_of(four[0]).value


def test_voiding_a_running_match_rates_nobody_and_only_a_ranked_one_can_be_voided(four):
    corrections.void_match((match := begin(four)).pk)
    assert (fresh(match).status, values(four)) == (Match.Status.VOID, [1500] * 4)
    with pytest.raises(Refusal):
        corrections.void_match(new_match(*four).pk)


def test_a_refund_goes_once_to_those_who_lost_to_the_cheat_and_stayed(four):
    lost = play(four, winner=0)
    won = play(four, winner=1, abandoned=[3])
    refunds = corrections.refund_victims(four[1])
    assert [(entry.rating.user, entry.match_id) for entry in refunds] == [(four[0], won.pk), (four[2], won.pk)]
    assert values(four[0::2]) == [1500 + changes(lost)[0]] * 2
    assert corrections.refund_victims(four[1]) == []
    assert_ledger_agrees()


def test_a_deleted_account_leaves_the_ledger_whole_and_its_running_match_is_rated(four):
    play(four, pairs=[0])
    running = begin(four, pairs=[0])
    delete_account(four[0])
    finish(running, winner=1)
    assert (RatingChange.objects.count(), rating_of(four[2]).games) == (10, 2)
    assert Rating.objects.get(kind="pairs").members == [None, four[2]]
    assert_ledger_agrees()


def test_a_players_export_holds_their_ledger(four):
    match = play(four, pairs=[0])
    data = {key: value for _, part in signals.data_requested.send(User, user=four[2]) for key, value in part.items()}
    assert [(rating["partner"], rating["rating"]) for rating in data["ratings"]] == [(None, 1520), ("Player0", 1520)]
    assert data["ratings"][0]["ledger"][0]["table"] == match.code


def test_after_a_refund_everybodys_ladder_counts_the_games_that_their_totals_do(four):
    def counts():
        assert_ledger_agrees()
        ladder = [Standing.objects.values_list("wins", "games").get(rating__user=user, season=0) for user in four]
        assert ladder == [((tally := user.tallies.get(rule_set="")).wins, tally.played) for user in four]
        return ladder[:2]

    play(four)
    lost = play(four, winner=1)
    refunds = corrections.refund_victims(four[1])
    assert counts() == [(1, 1), (0, 1)]
    voids = corrections.void_match(lost.pk)
    assert counts() == [(1, 1), (0, 1)]
    corrections.restore([line.pk for line in voids])
    assert counts() == [(1, 1), (0, 1)]
    corrections.restore([line.pk for line in refunds])
    assert counts() == [(1, 2), (1, 2)]
