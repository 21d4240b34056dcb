"""Reading a ladder. A page is found by its neighbour's key and never by an offset, and equal ratings share a place."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from leaderboard import quarters
from leaderboard.models import Rating, Standing

PAGE = 25
NEIGHBOURS = 5
MANY_STANDINGS, KEPT_SECONDS = 2000, 300  # So many are not counted afresh for every visitor.


class Key(NamedTuple):
    value: int
    id: int

    @property
    def text(self) -> str:
        return f"{self.value}_{self.id}"

    @classmethod
    def of(cls, standing: Standing) -> "Key":
        return cls(standing.value, standing.pk)


class Row(NamedTuple):
    place: int
    standing: Standing


class Page(NamedTuple):
    rows: list[Row]
    higher: Key | None = None  # The keys from which the pages on either side are found, if there are any.
    lower: Key | None = None


@dataclass(frozen=True)
class Ladder:
    rule_set: str
    kind: str = Rating.Kind.PLAYER
    season: int = quarters.ALL_TIME
    country: str = ""
    among: Collection[int] | None = None  # Only these users, and the pairs that any of them is in.

    @property
    def moment(self) -> datetime:
        """A past season is seen as it stood at its last instant."""
        now = timezone.now()
        return min(now, quarters.end(self.season)) if self.season else now

    def listed(self) -> QuerySet[Standing]:
        """Those with a place."""
        return self._standings().filter(listed_until__gt=self.moment)

    def everybody(self) -> QuerySet[Standing]:
        # Django writes `hidden=False` as a bare column, for which SQLite would use no index.
        return self._standings().filter(hidden__in=[False], games__gt=0)

    def unplaced(self, *, after: Key | None = None) -> tuple[list[Standing], Key | None]:
        """A page of those who have played and have no place, and the key of the next."""
        found = _below(self.everybody().exclude(listed_until__gt=self.moment), after, 2 * PAGE + 1)
        return found[: 2 * PAGE], Key.of(found[-2]) if len(found) > 2 * PAGE else None

    def _standings(self) -> QuerySet[Standing]:
        found = Standing.objects.filter(season=self.season, rule_set=self.rule_set, kind=self.kind)
        if self.among is not None:
            # Fetched first: given the choice, SQLite walks the whole ladder to save sorting a few friends.
            theirs = Rating.objects.filter(Q(user__in=self.among) | Q(partner__in=self.among))
            ids = Standing.objects.filter(rating__in=theirs, season=self.season).values_list("pk", flat=True)
            found = found.filter(pk__in=list(ids))
        return found.filter(country=self.country) if self.country else found

    def page(self, *, after: Key | None = None, before: Key | None = None) -> Page:
        listed = self.listed()
        if before and len(above := _above(listed, before, PAGE)) == PAGE:
            return _page(listed, above, more=True)
        found = _below(listed, after, PAGE + 1)
        return _page(listed, found[:PAGE], more=len(found) > PAGE)

    def around(self, standing: Standing) -> Page:
        listed, key = self.listed(), Key.of(standing)
        below = _below(listed, key, NEIGHBOURS + 1)
        found = [*_above(listed, key, NEIGHBOURS), standing, *below[:NEIGHBOURS]]
        return _page(listed, found, more=len(below) > NEIGHBOURS)

    def own(self, user_id: int) -> Standing | None:
        """The user's standing, listed or not. Of their pairs, the best that is listed, or else the most played."""
        ratings = Rating.objects.of(user_id).filter(rule_set=self.rule_set, kind=self.kind)
        found = _with_names(Standing.objects.filter(rating__in=ratings, season=self.season))
        return max(found, key=lambda one: (True, one.value) if self.lists(one) else (False, one.games), default=None)

    def lists(self, standing: Standing) -> bool:
        is_listed = standing.listed_until is not None and standing.listed_until > self.moment
        return is_listed and self.country in {"", standing.country}

    def place_of(self, standing: Standing) -> int:
        return self.listed().filter(value__gt=standing.value).count() + 1


def in_play(seasons: Collection[int]) -> list[Ladder]:
    """The ladders of these seasons that have somebody on them, those with most play first."""
    key = "ladders-in-play:" + ",".join(map(str, sorted(seasons)))
    if (rows := cache.get(key)) is None:
        standings = Standing.objects.filter(season__in=seasons, hidden=False, games__gt=0)
        running = [quarters.ALL_TIME, quarters.of(timezone.now())]
        standings = standings.filter(
            Q(season__in=running) | Q(listed_until__isnull=False)
        )  # A final table has only places.
        totals = standings.values_list("rule_set", "kind", "season").annotate(play=Sum("games"), size=Count("pk"))
        rows = list(totals.order_by("-play", "-season", "-kind", "rule_set"))
        if sum(row[-1] for row in rows) > MANY_STANDINGS:
            cache.set(key, rows, KEPT_SECONDS)
    return [Ladder(*row[:3]) for row in rows]


def places(values: Sequence[int], *, higher: int = 0, tied: int = 0) -> Iterator[int]:
    """For falling values, the first of which has so many others `higher` than it, and `tied` with it but not here."""
    place = higher + 1
    for index, value in enumerate(values):
        if index and value != values[index - 1]:
            place = higher + tied + index + 1
        yield place


def _page(listed: QuerySet[Standing], found: list[Standing], *, more: bool) -> Page:
    if not found:
        return Page([])
    first = Key.of(found[0])
    higher = listed.filter(value__gt=first.value).count()
    tied = listed.filter(value=first.value, id__lt=first.id).count()
    rows = list(map(Row, places([standing.value for standing in found], higher=higher, tied=tied), found))
    return Page(rows, first if higher or tied else None, Key.of(found[-1]) if more else None)


def _below(listed: QuerySet[Standing], key: Key | None, most: int) -> list[Standing]:
    if key:
        listed = listed.filter(value__lte=key.value).exclude(value=key.value, id__lte=key.id)
    return list(_with_names(listed).order_by("-value", "id")[:most])


def _above(listed: QuerySet[Standing], key: Key, most: int) -> list[Standing]:
    listed = listed.filter(value__gte=key.value).exclude(value=key.value, id__gte=key.id)
    return list(_with_names(listed).order_by("value", "-id")[:most])[::-1]


def _with_names(standings: QuerySet[Standing]) -> QuerySet[Standing]:
    return standings.select_related("rating__user", "rating__partner")
