import pytest

from games.engine import CLASSIC
from games.models import Match
from games.services import dealing, presence, seating
from leaderboard.models import RatingChange
from tests.support.people import new_user
from tests.support.tables import fresh, win


@pytest.mark.parametrize(
    ("kind", "is_rated"), [("private", True), ("club", True), ("tournament", True), ("tournament", False)]
)
def test_rated_is_a_switch_apart_from_where_a_table_came_from(kind, is_rated, clock, client):
    users = [new_user(name) for name in ("Salem", "Noura", "Badr", "Hessa")]
    dealing.deal(match := seating.start_appointed(kind, users, CLASSIC, 3600, wait=None, rated=is_rated))
    assert match.policy.voice
    assert Match.objects.with_policy("strict_attendance").get() == match
    assert Match.objects.with_policy("rated").exists() is is_rated
    for user in users:
        presence.arrive(match.pk, user.pk, "tab")
    client.force_login(users[0])
    page = client.get(match.get_absolute_url()).text
    assert 'id="resign-opener"' in page
    assert '"strict_attendance": true' in page

    presence.depart(match.pk, users[1].pk, "tab")
    clock.run(121)
    assert fresh(match).seats[1].abandoned == "away"
    assert presence.arrive(match.pk, users[1].pk, "tab").seats[1].held

    assert win(fresh(match), 0).status == Match.Status.FINISHED
    assert RatingChange.objects.filter(match=match).exists() is is_rated
    assert match.code in client.get("/history/").text
