"""A club's tables, and the call to its members."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from celery import current_app
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Topic, User
from accounts.notifications import Action, Kind, naming, register
from accounts.rate_limits import Quota
from accounts.selectors.blocks import estranged_ids
from accounts.services import push
from accounts.services.notifications import notify, withdraw
from clubs import selectors
from clubs.models import Club, ClubTable, Role
from clubs.services.members import lock_as
from games.models import Match, Player
from games.models.match import MatchQuerySet
from games.refusals import SeatTaken
from games.services import rooms, seating
from games.services.rated import check_player

CALL_LASTS = timedelta(minutes=30)
CALL_TAKES = timedelta(seconds=30)
AT_THE_SAME_MOMENT = timedelta(seconds=15)  # The club's page asks for its tables every ten.
CALLS = Quota("club-calls", 6, timedelta(hours=1))  # For a club. Later tables open, and tell nobody.

CALLED = register(
    Kind(
        "club_table",
        text=lambda note: naming(
            _("%(name)s has opened a table in %(club)s, and wants players."),
            name=note.sender or "",
            club=note.data["club"],
        ),
        actions=lambda note: [Action(_("Join"), reverse("table", args=[note.data["code"]]), primary=True)],
        topic=Topic.CLUBS,
    )
)


@transaction.atomic
def open_table(club: Club, user: User, *, address: str = "", rated: bool = False) -> tuple[Match, bool]:
    """Gives the table, and whether the members are being told of it.

    A second tap goes back to the same one. So does a tap by somebody whose page cannot yet have shown it.
    """
    seating.lock_user(user)
    lock_as(club.pk, user, Role.MEMBER)
    if rated:
        check_player(user)
    now, waiting = timezone.now(), Match.objects.live().filter(club_table__club=club, status=Match.Status.WAITING)
    waiting = waiting.filter(rated=rated)
    if own := waiting.filter(host=user, created_at__gt=now - CALL_LASTS).last():
        return own, False
    estranged = estranged_ids(user.pk)
    for other in waiting.filter(created_at__gt=now - AT_THE_SAME_MOMENT).order_by("pk"):
        seated = {player.user_id for player in other.humans}
        has_room = len(other.seats) < other.rules.players and user.pk not in other.removed
        if user.pk in seated or (has_room and estranged.isdisjoint(seated)):
            return other, False
    options: dict[str, Any] = {"address": address, "level": Match.Level.MEDIUM, "kind": Match.Kind.CLUB}
    match = rooms.open_another_room(user, club.rules, club.turn_seconds, rated=rated, **options)
    club.tables.create(match=match, owes_call=(is_called := CALLS.spend(club.pk)))
    if is_called:
        call_later(match)
    return match, is_called


def sit_down(match: Match, user: User) -> None:
    """In the first free seat, at a table that `open_table` gave. If that has just gone, the room shows the others."""
    free = [seat for seat in match.rules.seats if seat not in match.seats]
    if free and not match.player_for(user.pk):
        with suppress(SeatTaken):
            rooms.take_seat(match.pk, user, free[0], as_rated=match.rated)


def call_later(match: Match) -> None:
    """Telling 500 members takes seconds, for which no lock may be held."""
    transaction.on_commit(lambda: current_app.send_task("clubs.call", (match.pk,), retry=False), robust=True)


def call_owed() -> None:
    """Those whose task was lost, or died half way. Nobody is told twice."""
    owed = ClubTable.objects.filter(owes_call=True, match__created_at__lt=timezone.now() - CALL_TAKES)
    for match_id in owed.values_list("pk", flat=True):
        call(match_id)


def call(match_id: int) -> None:
    """Tell the members that a table wants players or, once it no longer does, take that back."""
    table = ClubTable.objects.filter(match=match_id).select_related("club", "match__host").first()
    if table is None:
        return
    club, match = table.club, table.match
    if table.owes_call and match.is_waiting and match.host:
        looking = timezone.now() - selectors.HERE_FOR
        away = club.memberships.admitted().filter(wants_calls=True).exclude(seen_at__gt=looking)
        about: dict[str, Any] = {"subject": match.code, "lasts": CALL_LASTS, "code": match.code, "club": club.name}
        for member in away.exclude(user=match.host).select_related("user"):
            notify(member.user, CALLED, sender=match.host, **about)
    ClubTable.objects.filter(match=match_id).update(owes_call=False)
    if not Match.objects.filter(pk=match_id, status=Match.Status.WAITING).exists():
        withdraw(CALLED, match.code)


def call_the_missing(appointed: MatchQuerySet) -> None:
    """At each tick, so that whoever leaves before the deal is called too. Nobody is called twice to one table."""
    waiting = appointed.live().filter(status=Match.Status.STARTING)
    missing: dict[str, list[int]] = {}
    for code, user_id in Player.objects.filter(match__in=waiting, socket="").values_list("match__code", "user"):
        missing.setdefault(code, []).append(user_id)
    for code, user_ids in missing.items():
        url, lasts = reverse("table", args=[code]), CALL_LASTS
        push.send(user_ids, Topic.MATCHES, lambda: _("Your match is ready"), url, lasts=lasts, once=code)
