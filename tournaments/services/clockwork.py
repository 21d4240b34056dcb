"""What happens by the clock, so that a tournament needs no organiser awake: starts, last days and the public series."""

import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from clubs.services.play import call_the_missing
from games import engine, timing
from games.engine.snapshot import dump_rules
from games.models import Match
from tournaments import news
from tournaments.models import CHECK_IN, Change, Fixture, Series, Table, Tournament
from tournaments.services import entries, organising
from tournaments.services.advancing import advance, end_called_off

logger = logging.getLogger(__name__)

TOO_FEW_KEPT = timedelta(hours=1)  # So that whoever has its page open can read what happened.
CANCELLED_KEPT = timedelta(days=7)


def tick() -> None:
    """Safe to repeat, and to run twice at once."""
    end_called_off()
    now = timezone.now()
    if not Tournament.objects.live().filter(Q(status=Tournament.Status.RUNNING) | Q(starts_at__lte=now)).exists():
        return
    overdue = Fixture.objects.filter(state=Fixture.State.WAITING, due_at__lte=now).values("tournament")
    due = Q(status=Tournament.Status.OPEN, starts_at__lte=now) | Q(pk__in=overdue, venue="site") | Q(is_behind=True)
    for tournament_id in Tournament.objects.live().filter(due).values_list("pk", flat=True):
        try:
            _attend(tournament_id)
        except Exception:
            logger.exception("Could not attend to tournament %s", tournament_id)
    call_the_missing(Match.objects.filter(tournament_table__fixture__isnull=False))


def plan(series: Series) -> None:
    """Make sure that its next tournament is open for entries."""
    fields = {"rule_fields": dump_rules(engine.GAMES[series.game]), "turn_seconds": timing.turn_seconds("normal")}
    fields |= {"name": series.name, "format": series.format, "is_public": True, "starts_at": next_start(series)}
    series.tournaments.get_or_create(status=Tournament.Status.OPEN, defaults=fields)


def next_start(series: Series) -> datetime:
    zone, soonest = settings.JACKAROO_TIME_ZONE, timezone.now() + CHECK_IN
    starts = (
        datetime.combine(timezone.localdate(soonest, zone) + timedelta(days), series.time, zone) for days in range(8)
    )
    return next(start for start in starts if start > soonest and series.weekday in {None, start.weekday()})


@transaction.atomic
def stop(series: Series) -> None:
    organising.close_all(series.tournaments.filter(status=Tournament.Status.OPEN))
    series.delete()


def tidy() -> None:
    """A tournament that somebody could still start is kept, however old."""
    now, cancelled = timezone.now(), Tournament.objects.filter(status=Tournament.Status.CANCELLED)
    cancelled.filter(is_public=True, started_at=None, ended_at__lt=now - TOO_FEW_KEPT).delete()
    cancelled.filter(started_at=None, ended_at__lt=now - CANCELLED_KEPT).delete()
    with transaction.atomic():
        organising.close_all(Tournament.objects.filter(organiser=None, club=None, starts_at=None, started_at=None))
    Table.objects.filter(fixture=None, match__ended_at__lt=now - TOO_FEW_KEPT).delete()
    for series in Series.objects.all():
        plan(series)


@transaction.atomic
def _attend(tournament_id: int) -> None:
    tournament = Tournament.objects.lock(tournament_id)
    if not tournament.is_open:
        advance(tournament)
    elif tournament.starts_at and tournament.starts_at <= timezone.now():
        try:
            entries.make_the_draw(tournament)
        except entries.TooFew:
            _give_up(tournament)
        if tournament.series:
            plan(tournament.series)


def _give_up(tournament: Tournament) -> None:
    """A public one is called off. Any other waits for its organiser, who may have people on their way."""
    tournament.changes.create(kind=Change.Kind.TOO_FEW)
    if tournament.is_public:
        organising.close(tournament, news.TOO_FEW)
    else:
        tournament.starts_at = None
        tournament.save(update_fields=["starts_at"])
        advance(tournament)
