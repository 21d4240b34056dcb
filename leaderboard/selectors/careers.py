"""One player's ratings, for their profile and their own page."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from games.engine import DUELS, GAMES, RULE_SETS
from leaderboard import elo, quarters, timing
from leaderboard.models import Rating, RatingChange, Standing
from leaderboard.models.rating import TROPHY_PLACES
from leaderboard.selectors.ladders import Ladder

CHARTED = 100
BEST_PAIRS = 5
RECENT = 8


class Career(NamedTuple):
    standing: Standing
    values: list[int]  # Before the first charted line, and after each.
    charted_from: datetime
    place: int | None
    percentile: int | None  # The share of the others on the ladder who are rated lower.


class Honours(NamedTuple):
    career: Career | None  # In the game that they have played most.
    others: list[Standing]
    pairs: list[Standing]
    trophies: list[Standing]


def honours(user: User) -> Honours:
    """Three queries at most."""
    wanted = Q(season=quarters.ALL_TIME, games__gt=0) | Q(place__lte=TROPHY_PLACES)
    standings = Standing.objects.filter(wanted, rating__in=Rating.objects.of(user.pk))
    found = list(standings.select_related("rating__user", "rating__partner"))
    running = [standing for standing in found if standing.season == quarters.ALL_TIME]
    running.sort(key=lambda standing: (standing.games, standing.played_at), reverse=True)
    alone = [standing for standing in running if standing.kind == Rating.Kind.PLAYER]
    pairs = [standing for standing in running if standing.kind == Rating.Kind.PAIR]
    return Honours(
        _career(alone[0]) if alone else None,
        alone[1:],
        pairs[:BEST_PAIRS],
        sorted((standing for standing in found if standing.place), key=lambda won: (-won.season, won.place)),
    )


def own_ratings(user: User, games: Iterable[str] = RULE_SETS) -> dict[str, Rating]:
    """By rule set. One that they have not played is at its start."""
    found = {rating.rule_set: rating for rating in user.ratings.filter(kind=Rating.Kind.PLAYER)}
    return {rule_set: found.get(rule_set) or Rating(rule_set=rule_set) for rule_set in games}


def most_at_stake(user: User) -> dict[str, int]:
    """By game, whoever the opponents are."""
    return {game: elo.k_factor(rating.games) for game, rating in own_ratings(user, GAMES).items()}


def recent_entries(user: User) -> list[RatingChange]:
    own = RatingChange.objects.filter(rating__user=user, rating__kind=Rating.Kind.PLAYER)
    return list(own.select_related("rating", "match").defer("match__snapshot").order_by("-pk")[:RECENT])


def recent_duels(user: User, other: User) -> QuerySet[RatingChange]:
    """The user's side of each rated duel that the two have played lately, in any rule set."""
    own = user.ratings.filter(rule_set__in=[rules.game for rules in DUELS.values()])
    lately = RatingChange.objects.filter(rating__in=own, at__gt=timezone.now() - timing.REPEAT_PERIOD)
    return lately.filter(kind=RatingChange.Kind.RESULT, match__players__user=other)


def _career(standing: Standing) -> Career:
    entries = list(standing.rating.entries.order_by("-pk")[:CHARTED])[::-1]
    values = [entries[0].after - entries[0].change, *(entry.after for entry in entries)]
    ladder, place, percentile = Ladder(standing.rule_set), None, None
    if ladder.lists(standing):
        counts = ladder.listed().aggregate(
            everyone=Count("id"),
            higher=Count("id", filter=Q(value__gt=standing.value)),
            lower=Count("id", filter=Q(value__lt=standing.value)),
        )
        place = counts["higher"] + 1
        percentile = 100 * counts["lower"] // (counts["everyone"] - 1) if counts["everyone"] > 1 else None
    return Career(standing, values, entries[0].at, place, percentile)
