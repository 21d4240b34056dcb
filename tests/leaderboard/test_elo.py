from datetime import UTC, datetime, timedelta, timezone

import pytest

from leaderboard import chart, elo, quarters, tiers
from leaderboard.elo import Skill


@pytest.mark.parametrize(("games", "k"), [(0, 40), (9, 40), (10, 24), (29, 24), (30, 16), (500, 16)])
def test_k_is_40_for_ten_games_24_up_to_thirty_and_then_16(games, k):
    assert elo.odds(games, 1500, 1500) == (k // 2, -k // 2)


def test_a_teams_rating_is_its_mean_and_each_player_has_their_own_k():
    seats = [Skill(1900, 50), Skill(1500, 0), Skill(1500, 12), Skill(1500, 50)]  # 1700 is 76% to beat 1500.
    assert elo.table_odds(seats) == [(4, -12), (30, -10), (6, -18), (12, -4)]


def test_a_game_is_always_worth_a_point():
    assert (elo.odds(50, 2600, 1200), elo.odds(50, 1200, 2600)) == ((1, -16), (16, -1))


def test_half_a_loss_leaves_the_odd_point_with_the_player():
    assert [elo.halved(loss) for loss in (-20, -9, -1)] == [-10, -4, 0]


def test_seasons_are_the_quarters_of_utc():
    new_year = datetime(2027, 1, 1, tzinfo=UTC)
    assert (quarters.of(new_year - timedelta(microseconds=1)), quarters.of(new_year)) == (20264, 20271)
    assert quarters.end(20264) == quarters.start(20271) == new_year
    assert quarters.of(datetime(2027, 4, 1, 2, tzinfo=timezone(timedelta(hours=3)))) == 20271


def test_a_tier_begins_at_its_rating():
    assert [tiers.tier_of(value).key for value in (900, 1499, 1500, 2400)] == ["sand", "wave", "coral", "dana"]
    assert (tiers.tier_above(1500).least, tiers.tier_above(1800)) == (1600, None)


@pytest.mark.parametrize("values", [[1500, 1500], [1500, 1520, 1483], [900, 2900]])
def test_a_chart_keeps_inside_its_frame(values):
    points = [tuple(map(int, point.split(","))) for point in chart.plot(values).line.split()]
    assert (points[0][0], points[-1][0]) == (chart.LEFT, chart.RIGHT)
    assert all(chart.TOP <= y <= chart.BOTTOM for _, y in points)
