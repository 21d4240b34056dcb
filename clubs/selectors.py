"""What a club's pages show. Each answer takes a fixed number of queries, however large the club."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from functools import cached_property
from itertools import count
from typing import NamedTuple, TypeAlias, TypeVar

from django.conf import settings
from django.core.cache import cache
from django.db.models import BigIntegerField, Count, F, OuterRef, Prefetch, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import Audience, User
from accounts.selectors.blocks import estranged_ids
from accounts.services.presence import seen_online
from clubs import standings
from clubs.models import Amendment, Club, Game, Membership, Night, Place, Role, Score, Sitting
from games.models import Match
from games.selectors import tables

HERE_FOR = timedelta(seconds=40)  # The club's page asks again every ten.
LISTED, MOST_ROWS = 30, 1000

T = TypeVar("T")
Span: TypeAlias = tuple[datetime | None, datetime | None]


class Standing(NamedTuple):
    place: int
    players: list[User]
    row: standings.Row


class Honours(NamedTuple):
    """Of a night or a month."""

    most_wins: list[Standing]
    best_pair: Standing | None
    climber: Standing


def membership(club: Club, user_id: int | None) -> Membership | None:
    """None for anybody who has not been let in."""
    return club.memberships.admitted().filter(user=user_id).first() if user_id else None


def barring(user_id: int | None) -> QuerySet[Club]:
    """The clubs that have barred this user."""
    return Club.objects.filter(memberships__user=user_id or 0, memberships__role=Role.BARRED)


def people_in(clubs: Iterable[int]) -> QuerySet[User]:
    """Members, and those who ask to be."""
    return User.objects.filter(memberships__club__in=clubs, memberships__role__gte=Role.ASKING)


def clubmate_ids(user_id: int) -> set[int]:
    admitted = Membership.objects.admitted()
    mates = admitted.filter(club__in=admitted.filter(user=user_id).values("club")).exclude(user=user_id)
    return set(mates.values_list("user", flat=True))


def clubs_of(user_id: int | None) -> list[Membership]:
    mine = Membership.objects.admitted().filter(user=user_id).select_related("club").order_by("pk")
    return list(mine) if user_id else []


def listed() -> QuerySet[Club]:
    size = Count("memberships", filter=Q(memberships__role__gte=Role.MEMBER))
    return Club.objects.filter(is_listed=True).annotate(size=size).order_by("-size", "pk")[:LISTED]


def members(club: Club) -> list[Membership]:
    return list(club.memberships.admitted().select_related("user", "user__reach").order_by("-role", "pk"))


def live_tables(club: Club) -> list[Match]:
    return tables.with_seats(Match.objects.live().filter(club_table__club=club, deserted_at=None).order_by("-pk")[:20])


def here_now(everyone: list[Membership], live: list[Match], viewer_id: int) -> list[User]:
    """Those at the club's page or tables, and those elsewhere on the site who let this viewer see it."""
    since = timezone.now() - HERE_FOR
    present = {member.user_id for member in everyone if member.seen_at and member.seen_at > since}
    present |= {player.user_id for match in live for player in match.humans if player.user_id and player.is_present}
    present |= seen_online(viewer_id, [member.user_id for member in everyone])
    present -= estranged_ids(viewer_id)
    return [member.user for member in everyone if member.user_id in present and not _hides(member.user)]


def span_of(month: date) -> Span:
    following = (month + timedelta(days=31)).replace(day=1)
    since, until = (datetime.combine(day, time(), settings.JACKAROO_TIME_ZONE) for day in (month, following))
    return since, until


class Results:
    """All that is worked out from a club's games. It is done once for each change to them, whoever asks."""

    def __init__(self, club: Club) -> None:
        self.club = club
        totals = club.games.exclude(status=Game.Status.PLAYING).aggregate(Count("pk"), Sum("revision"))
        self.version = "{pk__count}-{revision__sum}".format(**totals)

    def months(self) -> list[date]:
        """Those in which something was played, the latest first."""
        zone = settings.JACKAROO_TIME_ZONE
        return self._kept(
            "months", lambda: sorted({one.at.astimezone(zone).date().replace(day=1) for one in self._played})[::-1]
        )

    def table(self, span: Span = (None, None), *, pairs: bool = False, most: int = MOST_ROWS) -> list[Standing]:
        name = "-".join(str(moment and moment.timestamp()) for moment in span)
        rows = self._kept(f"{name}-{pairs}", lambda: standings.table(self._played, *span, pairs=pairs))[:most]
        users = User.objects.in_bulk({pk for row in rows for pk in row.who})
        table: list[Standing] = []
        for row in (row for row in rows if all(pk in users for pk in row.who)):
            place = table[-1].place if table and table[-1].row.elo == row.elo else len(table) + 1
            table.append(Standing(place, [users[pk] for pk in row.who], row))
        return table

    def against(self, user_id: int) -> dict[int, tuple[int, int]]:
        """For each opponent, the games between them that this player won, and lost."""
        own = Score.objects.filter(user=user_id, game__in=self._counted)
        theirs = Score.objects.filter(game__in=own.values("game")).exclude(
            side=Subquery(Score.objects.filter(game=OuterRef("game"), user=user_id).values("side"))
        )
        lost = Q(side=F("game__winner"))
        rows = (
            theirs.order_by().values_list("user").annotate(won=Count("pk", filter=~lost), lost=Count("pk", filter=lost))
        )
        return {pk: (won, lost) for pk, won, lost in rows}

    @property
    def _counted(self) -> QuerySet[Game]:
        return self.club.games.filter(status=Game.Status.COUNTED).exclude(how=Game.How.WALKOVER)

    @cached_property
    def _played(self) -> list[standings.Played]:
        sides: dict[tuple[int, int], list[int]] = defaultdict(list)
        person = Coalesce("user", -F("former"), -F("pk"), output_field=BigIntegerField())
        games = list(self._counted.order_by("played_at", "pk").values_list("pk", "played_at", "winner"))
        for game, side, who in Score.objects.filter(game__club=self.club).values_list("game", "side", person):
            sides[game, side].append(who)
        return [
            standings.Played(at, tuple(sorted(sides[pk, winner])), tuple(sorted(sides[pk, 1 - winner])))
            for pk, at, winner in games
            if winner is not None and sides[pk, 0] and sides[pk, 1]
        ]

    def _kept(self, name: str, work_out: Callable[[], list[T]]) -> list[T]:
        return cache.get_or_set(f"standings:{self.club.code}:{self.version}:{name}", work_out, 3600) or []


def games_of(club: Club) -> QuerySet[Game]:
    """The latest first, with those that no longer count."""
    games = club.games.exclude(status=Game.Status.PLAYING).exclude(how=Game.How.WALKOVER)
    return with_players(games.select_related("entered_by", "fixture__tournament")).order_by("-played_at", "-pk")


def with_players(games: QuerySet[Game]) -> QuerySet[Game]:
    return games.prefetch_related(
        Prefetch("scores", Score.objects.select_related("user")),
        Prefetch("amendments", Amendment.objects.select_related("by")),
    )


def group_of(club_id: int) -> str:
    return f"club.{club_id}"


def calls(club_id: int) -> dict[int, dict[str, str | int]]:
    """What the club's socket tells each person in tonight's line, by their id: a `table`, a `board` or a `place`."""
    places = Place.objects.filter(
        night__in=Night.objects.current().filter(club=club_id), state__in=["waiting", "seated"]
    )
    rows, ahead = places.values_list("user", "state", "sitting__match__code", "sitting__number"), count(1)
    return {
        user_id: {"place": next(ahead)} if state == "waiting" else {"table": code} if code else {"board": number}
        for user_id, state, code, number in rows
    }


def sittings_of(night: Night) -> QuerySet[Sitting]:
    seated = Prefetch("places", Place.objects.filter(state=Place.State.SEATED).select_related("user"))
    live = night.sittings.filter(state__in=Sitting.LIVE).select_related("match").prefetch_related(seated)
    return live.order_by("number", "match")


def tally(table: list[Standing]) -> list[Standing]:
    """A period's standings by its own wins and losses."""
    ranked = sorted(table, key=lambda one: (-one.row.wins, one.row.losses))
    records = [(one.row.wins, one.row.losses) for one in ranked]
    return [one._replace(place=records.index(record) + 1) for one, record in zip(ranked, records, strict=True)]


def honours(played: Results, span: Span) -> Honours | None:
    if not (table := tally(played.table(span))):
        return None
    pairs = [one for one in tally(played.table(span, pairs=True)) if one.row.wins]
    best = [one for one in table if one.row.wins == table[0].row.wins]
    return Honours(best, pairs[0] if pairs else None, max(table, key=lambda one: (max(one.row.climb, 0), one.row.gain)))


def _hides(user: User) -> bool:
    return hasattr(user, "reach") and user.reach.seen_by == Audience.NOBODY
