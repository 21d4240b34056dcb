"""Reading a player's history and totals. Every query walks an index, and reads about as many rows as it shows."""

from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet

from accounts.models import User
from games.models import HeadToHead, Match, Player, Result, Tally
from games.selectors.tables import with_seats

PAGE = 20


class Page(NamedTuple):
    results: list[Result]
    older: int | None  # The `before` of the page that follows.


def page_of(user: User, *, viewer_id: int | None, before: int | None = None, **filters: Any) -> Page:
    """The newest of `user`'s results that the viewer may know of, with their matches, seats and reviews' `summary`."""
    results = Result.objects.filter(user=user, **filters).order_by("-pk")
    if before:
        results = results.filter(pk__lt=before)
    found = [result for visible in _visible(results, user, viewer_id) for result in visible[: PAGE + 1]]
    found.sort(key=lambda result: -result.pk)
    shown = found[:PAGE]
    played = Match.objects.filter(pk__in=[result.match_id for result in shown])
    matches = {match.pk: match for match in with_seats(played.annotate(summary=F("review__summary")))}
    for result in shown:
        result.match = matches[result.match_id]
    return Page(shown, shown[-1].pk if len(found) > PAGE else None)


def tallies_of(user: User) -> dict[str, Tally]:
    return {tally.rule_set: tally for tally in user.tallies.all()}


def best_partners(user: User, most: int) -> list[HeadToHead]:
    """Those with whom `user` has won most often."""
    pairings = user.pairings.filter(together__in=[True]).order_by("-wins", "losses", "pk")
    return list(pairings.select_related("other")[:most])


def pairings_between(user: User, other: User) -> dict[str, HeadToHead]:
    found = user.pairings.filter(other=other)
    return {"together" if one.together else "duels" if one.duel else "against": one for one in found}


def _visible(results: QuerySet[Result], user: User, viewer_id: int | None) -> list[QuerySet[Result]]:
    if viewer_id == user.pk:
        return [results]
    # Django writes `listed=True` as a bare column, for which SQLite would use no index.
    listed, unlisted = (results.filter(listed__in=[value]) for value in (True, False))
    if viewer_id is None:
        return [listed]
    return [listed, unlisted.filter(Exists(Player.objects.filter(match=OuterRef("match"), user=viewer_id)))]
