"""Ranked matches and queues, made through the real services."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Friendship, User
from games.models import Match
from games.services import dealing, turns
from leaderboard import quarters
from leaderboard.models import Contender, Matchmaker, Rating, Standing
from leaderboard.services import listing, matchmaking, queueing, stakes
from tests.support.tables import fresh, play_turn


def players(count, prefix="Player"):
    return [User.objects.create_user(f"{prefix}{number}") for number in range(count)]


def befriend(one, other):
    Friendship.objects.create(asker=one, asked=other, accepted_at=timezone.now())


@transaction.atomic
def begin(users, rule_set="classic", pairs=()):
    dealing.deal(match := stakes.start_match(users, rule_set, pairs=pairs))
    return match


@transaction.atomic
def finish(match, winner=0, abandoned=()):
    match = Match.objects.lock(match.pk)
    for seat in abandoned:
        turns.forfeit(match.seats[seat], "away")
    turns.end(match, winner=winner)
    return match


def past_the_first_deal(match):
    """Until every seat has made a move of the second."""
    moved, first = set(), match.state.deal
    while len(moved) < match.rules.players:
        if match.state.deal != first:
            moved.add(match.state.turn)
        match = play_turn(fresh(match))
    return match


def play(users, winner=0, abandoned=(), **options):
    match = begin(users, **options)
    return finish(past_the_first_deal(match) if abandoned else match, winner, abandoned)


def rating_of(user, rule_set="classic"):
    return Rating.objects.get(user=user, kind="players", rule_set=rule_set)


def values(users):
    return [rating_of(user).value for user in users]


def veteran(user, value, *, games=30, idle_days=0, season=None, partner=None):
    """A listed rating with no ledger behind it. Gives its standing in the season."""
    kind, now = "pairs" if partner else "players", timezone.now()
    rating = Rating.objects.create(
        user=user, partner=partner, kind=kind, rule_set="classic", value=value, games=games, opponents=5
    )
    shared = {"rating": rating, "kind": kind, "rule_set": "classic", "value": value, "games": games}
    standings = [
        Standing(season=number, played_at=now - timedelta(days=idle_days), **shared)
        for number in (quarters.ALL_TIME, season or quarters.of(now))
    ]
    listing.save_listed(rating, standings)
    return standings[1]


def search(*users, rule_set="classic"):
    """Each queues alone, with a page open."""
    for user in users:
        queueing.join(user, rule_set)
        queueing.keep_place(user.pk)


def search_together(one, other):
    befriend(one, other)
    queueing.accept_invitation(other, queueing.invite(one, other, "classic").pk)
    for user in (one, other):
        queueing.keep_place(user.pk)


def check_of(user):
    return Contender.objects.filter(user=user).values_list("ticket__ready_check", flat=True).first()


def accept(*users):
    for user in users:
        queueing.accept_ready_check(user.pk, check_of(user))


def run_queue(traveller, seconds, *open_pages):
    """Time passes with the site up, and these players' pages open."""
    Matchmaker.objects.update(ran_at=timezone.now())
    for _ in range(seconds // 2):
        traveller.shift(timedelta(seconds=2))
        for user in open_pages:
            queueing.keep_place(user.pk)
        matchmaking.run_pass()
