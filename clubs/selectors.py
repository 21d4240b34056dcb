"""What a club's pages show. Each answer takes a fixed number of queries, however large the club."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, F, Prefetch, Q, QuerySet
from django.utils import timezone

from accounts.models import Audience, User
from accounts.selectors.blocks import estranged_ids
from accounts.services.presence import seen_online
from clubs.models import Club, Game, Membership, Role, Score
from games.models import Match
from games.selectors import tables

HERE_FOR = timedelta(seconds=40)  # The club's page asks again every ten.
RECENT_GAMES, LISTED = 10, 30


class ClubRow(NamedTuple):
    place: int
    players: list[User]
    wins: int
    losses: int
    # All-time games between this player and the reader: those that the reader won, and lost.
    between: tuple[int, int] | None

    @property
    def percent(self) -> int:
        return round(100 * self.wins / (self.wins + self.losses))


def membership(club: Club, user_id: int | None) -> Membership | None:
    """None for anybody who has not been let in."""
    return club.memberships.admitted().filter(user=user_id).first() if user_id else None


def barring(user_id: int | None) -> QuerySet[Club]:
    """The clubs that have barred this user."""
    return Club.objects.filter(memberships__user=user_id or 0, memberships__role=Role.BARRED)


def people_in(clubs: Iterable[int]) -> QuerySet[User]:
    """Members, and those who ask to be."""
    return User.objects.filter(memberships__club__in=clubs, memberships__role__gte=Role.ASKING)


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


def this_month() -> date:
    return timezone.localdate(timezone=settings.JACKAROO_TIME_ZONE).replace(day=1)


def months(club: Club) -> list[date]:
    return sorted({this_month(), *club.scores.values_list("month", flat=True).distinct()}, reverse=True)


def standings(
    club: Club, everyone: list[Membership], viewer_id: int, month: date | None, *, pairs: bool
) -> list[ClubRow]:
    """Most wins first, and then fewest losses. With no `month`, for all time."""
    users = {member.user_id: member.user for member in everyone}
    scores = club.scores.filter(month=month) if month else club.scores.all()
    keys = ["user", "partner"] if pairs else ["user"]
    counted = (scores.filter(user__lt=F("partner")) if pairs else scores).values(*keys)
    rows = counted.annotate(wins=Count("pk", filter=Q(won=True)), losses=Count("pk", filter=Q(won=False)))
    beat, lost_to = (Counter[int]() if pairs else _opponents(club, viewer_id, won=won) for won in (True, False))
    table: list[ClubRow] = []
    for *ids, wins, losses in rows.order_by("-wins", "losses", *keys).values_list(*keys, "wins", "losses"):
        if all(pk in users for pk in ids):
            is_level = table and (table[-1].wins, table[-1].losses) == (wins, losses)
            between = (beat[ids[0]], lost_to[ids[0]])
            place = table[-1].place if is_level else len(table) + 1
            table.append(ClubRow(place, [users[pk] for pk in ids], wins, losses, between if any(between) else None))
    return table


def recent_games(club: Club) -> QuerySet[Game]:
    scores = Prefetch("scores", Score.objects.select_related("user").order_by("pk"))
    games = club.games.select_related("entered_by").annotate(code=F("match__code")).prefetch_related(scores)
    return games.order_by("-pk")[:RECENT_GAMES]


def _opponents(club: Club, user_id: int, *, won: bool) -> Counter[int]:
    own = Score.objects.filter(user=user_id, club=club, won=won).values("game")
    theirs = Score.objects.filter(game__in=own, won=not won).values_list("user").annotate(Count("pk"))
    return Counter(dict(theirs))


def _hides(user: User) -> bool:
    return hasattr(user, "reach") and user.reach.seen_by == Audience.NOBODY
