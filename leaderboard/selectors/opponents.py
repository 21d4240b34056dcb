"""Whom a rating has been won from and lost to, by the stakes and the ledger."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import OuterRef, Q, Subquery, Sum
from django.db.models.functions import Mod
from django.utils import timezone

from leaderboard import elo, timing
from leaderboard.models import Rating, RatingChange, Stake


def meetings(rating_ids: Collection[int]) -> dict[tuple[int, int], elo.Meetings]:
    """Recent games, by the ids of one of these ratings and of an opponent's. Two queries.

    A game that is still being played counts as won, or several at once would each have the whole allowance.
    """
    recent = Q(match__ended_at=None) | Q(match__ended_at__gt=timezone.now() - timing.REPEAT_PERIOD)
    lines = RatingChange.objects.filter(match=OuterRef("match"), rating=OuterRef("rating")).values("rating")
    own = Stake.objects.filter(recent, rating__in=rating_ids)
    changed = own.annotate(change=Subquery(lines.annotate(total=Sum("change")).values("total")))
    games = list(changed.values_list("match", "rating", "seat", "win", "change", "match__ended_at"))
    sides, found = defaultdict(list), defaultdict[tuple[int, int], elo.Meetings](elo.Meetings)
    players = Stake.objects.filter(match__in=own.values("match"), rating__kind=Rating.Kind.PLAYER)
    for match_id, rating_id, seat in players.values_list("match", "rating", "seat") if games else ():
        sides[match_id, seat % 2].append(rating_id)
    for match_id, rating_id, seat, win, change, ended_at in games:
        if change is not None or not ended_at:
            for opponent in (opponents := sides[match_id, 1 - seat % 2]):
                found[rating_id, opponent] = found[rating_id, opponent].after(
                    change or 0 if ended_at else win, len(opponents)
                )
    return found


def ever_met(rating_id: int, *, among: Collection[int] | None = None) -> int:
    """How many different players it has met in games that still count."""
    results = RatingChange.objects.filter(rating=rating_id, kind=RatingChange.Kind.RESULT).values("match")
    struck = RatingChange.objects.filter(match__in=results).reversals().values("match")
    own_team = Stake.objects.filter(match=OuterRef("match"), rating=rating_id).values(team=Mod("seat", 2))
    others = Stake.objects.filter(match__in=results, rating__kind=Rating.Kind.PLAYER).exclude(match__in=struck)
    others = others if among is None else others.filter(rating__in=among)
    return others.alias(team=Mod("seat", 2)).exclude(team=Subquery(own_team)).values("rating").distinct().count()
