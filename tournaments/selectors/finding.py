"""Finding tournaments, and who may see or run one."""

from django.db.models import Count, Prefetch, Q, QuerySet

from accounts.models import User
from clubs.models import Membership
from clubs.selectors import barring, membership
from games import codes
from tournaments.models import Entrant, Table, Tournament


def visible(code: str, user_id: int | None) -> Tournament | None:
    """The link is the key. A club's tournament is also kept to its members, and its players unless barred."""
    tournament = Tournament.objects.filter(code=codes.in_address(code)).select_related("club").first()
    return tournament if tournament and may_see(tournament, user_id) else None


def may_see(tournament: Tournament, user_id: int | None) -> bool:
    if membership(tournament.club, user_id) if tournament.club else not tournament.has_lost_its_club:
        return True
    if barring(user_id).filter(tournaments=tournament).exists():
        return False
    return tournament.entrants.filter(user=user_id or 0, status=Entrant.Status.IN).exclude(entry=None).exists()


def may_run(tournament: Tournament, user: object) -> bool:
    """A club's helpers can stand in for its organiser, and the site's staff run its public ones."""
    if not isinstance(user, User):
        return False
    if tournament.club:
        member = membership(tournament.club, user.pk)
        return bool(member and (member.manages or tournament.organiser_id == user.pk))
    return tournament.organiser_id == user.pk or (tournament.is_public and user.is_staff)


def for_a_list(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    size = Count("entrants", filter=Q(entrants__status=Entrant.Status.IN), distinct=True)
    winners = Prefetch("champion__entrants", Entrant.objects.select_related("user").order_by("pk"))
    return tournaments.annotate(size=size).select_related("champion").prefetch_related(winners)


def concerning(user_id: int) -> QuerySet[Tournament]:
    """Those that the player runs or has entered, and those of their clubs."""
    clubs = Membership.objects.admitted().filter(user=user_id).values("club")
    entered = Entrant.objects.filter(user=user_id).exclude(status=Entrant.Status.REMOVED).values("tournament")
    return Tournament.objects.filter(Q(club__in=clubs) | Q(club=None) & (Q(organiser=user_id) | Q(pk__in=entered)))


def table_of(user_id: int | None, tournament_id: int) -> str | None:
    """The code of the table at which the player is wanted now."""
    live = Table.objects.filter(tournament=tournament_id, match__ended_at=None).exclude(fixture=None)
    seat = Q(match__players__user=user_id, match__players__abandoned="")
    return live.filter(seat).values_list("match__code", flat=True).first() if user_id else None
