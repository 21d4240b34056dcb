"""Threads with connections of their own. On PostgreSQL they truly overlap; SQLite takes them in turn."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from functools import partial
from io import StringIO
from threading import Barrier

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from accounts.models import Notification
from accounts.refusals import Refusal
from games.models import Match, Player
from leaderboard import quarters
from leaderboard.models import Contender, Matchmaker, Rating, RatingChange, ReadyCheck, Ticket
from leaderboard.services import corrections, matchmaking, queueing, seasons
from tests.support.ranked import befriend, begin, check_of, finish, past_the_first_deal, play, players, search, veteran

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """A slow machine must not be taken for closed pages or an outage."""
    for name in ("SILENCE", "READY_CHECK", "OUTAGE", "PAGE_GRACE"):
        monkeypatch.setattr(f"leaderboard.timing.{name}", timedelta(hours=1))


def race(*calls):
    start = Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            start.wait(60)
            with suppress(Refusal):
                call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        list(pool.map(run, calls))


def test_many_tabs_take_one_place():
    user, friend = players(2)
    befriend(user, friend)
    invitation = queueing.invite(friend, user, "classic")
    joins = [partial(queueing.join, user, rule_set) for rule_set in ("classic", "joker", "complex") * 2]
    race(*joins, partial(queueing.accept_invitation, user, invitation.pk))
    assert Contender.objects.filter(user=user).count() == 1
    assert not Ticket.objects.filter(contenders=None)


def test_workers_that_pair_at_once_and_players_who_accept_at_once_seat_everybody_once():
    search(*(users := players(12)))
    Matchmaker.objects.update(ran_at=timezone.now())
    race(*[matchmaking.run_pass] * 6)
    assert ReadyCheck.objects.count() == 3
    race(*(partial(queueing.accept_ready_check, user.pk, check_of(user)) for user in users), matchmaking.run_pass)
    assert Match.objects.count() == 3
    assert sorted(Player.objects.values_list("user", flat=True)) == [user.pk for user in users]


def test_the_last_acceptance_and_a_departure_end_in_a_match_or_in_the_queue_but_not_both():
    search(*(users := players(4)))
    matchmaking.run_pass()
    check = check_of(users[0])
    for user in users[:3]:
        queueing.accept_ready_check(user.pk, check)
    race(partial(queueing.accept_ready_check, users[3].pk, check), partial(queueing.leave, users[0].pk))
    assert (Contender.objects.filter(ticket=None).count(), Ticket.objects.count()) in {(4, 0), (0, 3)}


def test_matches_that_end_together_with_corrections_neither_deadlock_nor_lose_a_point():
    """The same players in every order, which the queue would never allow."""
    users, chance = players(5), random.Random(1)
    old = [play(chance.sample(users, 4), pairs=[0, 1]) for _ in range(4)]
    running = [past_the_first_deal(begin(chance.sample(users, 4), pairs=[0, 1])) for _ in range(6)]
    race(
        *(partial(finish, match, chance.randrange(2), [chance.randrange(4)]) for match in running),
        *(partial(corrections.void_match, match.pk) for match in [*old, old[0]]),
        partial(corrections.refund_victims, users[0]),
    )
    assert RatingChange.objects.filter(kind="result").count() == 60
    assert RatingChange.objects.filter(kind="correction", match__in=old).count() == 24
    assert sum(Rating.objects.values_list("value", flat=True)) - 1500 * Rating.objects.count() == sum(
        RatingChange.objects.values_list("change", flat=True)
    )
    call_command("rebuild_ratings", "--check", stdout=StringIO())


def test_workers_that_close_a_season_at_once_give_each_trophy_once():
    past = quarters.of(timezone.now() - timedelta(days=100))
    veteran(players(1)[0], 1600, season=past)
    race(*[seasons.close_due] * 4)
    assert Notification.objects.filter(kind="season_trophy").count() == 1
