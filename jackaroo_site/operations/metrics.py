"""Prometheus metrics for the whole site. Each process leaves its figures in the database, so any can give them all."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import accumulate

from django.db.models import Avg, Count, Min
from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from redis import RedisError

from games import timing
from games.models import Match, Process, Sweep
from games.services import capacity
from games.services.heartbeat import MOVE_BUCKETS
from jackaroo_site.operations import health
from leaderboard.models import Contender, Rating, Stake

LATE = timedelta(seconds=2)  # The sweep may take a second to find a turn, and a bot must think.


class Site(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _processes()
        yield from _tables()
        yield from _ranked_queue()
        yield from _parts()
        with suppress(RedisError):  # `jackaroo_up` shows that.
            yield from _load()


def exposition() -> bytes:
    return generate_latest(Site())


def _processes() -> Iterator[Metric]:
    about = "From a tap's arrival until its move is stored"
    moves = HistogramMetricFamily("jackaroo_move_seconds", about, labels=["process"])
    sockets = GaugeMetricFamily("jackaroo_sockets", "Open sockets", labels=["process", "kind"])
    serving = Process.objects.filter(seen_at__gt=timezone.now() - timing.OUTAGE)
    for process in serving:
        buckets = zip([*map(str, MOVE_BUCKETS), "+Inf"], accumulate(process.figures["moves"]), strict=False)
        moves.add_metric([process.name], list(buckets), process.figures["move_seconds"])
        for kind, count in process.figures["sockets"].items():
            sockets.add_metric([process.name, kind], count)
    yield from (moves, sockets, GaugeMetricFamily("jackaroo_web_processes", "Daphnes at work", len(serving)))


def _tables() -> Iterator[Metric]:
    tables = GaugeMetricFamily("jackaroo_tables", "Tables that have not ended", labels=["kind"])
    counts = dict(Match.objects.live().values_list("kind").annotate(Count("pk")))
    for kind in Match.Kind.values:
        tables.add_metric([kind], counts.get(kind, 0))
    yield tables
    overdue = Match.objects.filter(due_at__lt=timezone.now() - LATE).count()
    yield GaugeMetricFamily("jackaroo_overdue_turns", "Tables at which the server is over 2 seconds late", overdue)


def _load() -> Iterator[Metric]:
    late = GaugeMetricFamily("jackaroo_lateness_seconds", "How late bots' moves are", labels=["queue"])
    for queue, seconds in ({"celery": 0.0, "bots": 0.0} | capacity.lateness()).items():
        late.add_metric([queue], seconds)
    yield late
    yield GaugeMetricFamily("jackaroo_full", "Whether tables were turned away in the last minute", capacity.was_full())


def _ranked_queue() -> Iterator[Metric]:
    searching = Contender.objects.filter(ticket__isnull=False, ticket__invited=None)
    queue = searching.aggregate(players=Count("pk"), since=Min("ticket__since"))
    longest = (timezone.now() - queue["since"]).total_seconds() if queue["since"] else 0
    waited = Stake.objects.filter(match__ended_at=None, rating__kind=Rating.Kind.PLAYER).aggregate(mean=Avg("waited"))
    yield GaugeMetricFamily("jackaroo_queue_players", "Players in the ranked queue", queue["players"])
    yield GaugeMetricFamily("jackaroo_queue_longest_wait_seconds", "The longest wait among them so far", longest)
    about = "The mean wait of those who are now in ranked matches"
    yield GaugeMetricFamily("jackaroo_queue_wait_seconds", about, waited["mean"] or 0)


def _parts() -> Iterator[Metric]:
    up = GaugeMetricFamily("jackaroo_up", "Whether a part is working", labels=["part"])
    for part, is_up in health.parts().items():
        up.add_metric([part], is_up)
    yield up
    yield GaugeMetricFamily("jackaroo_sweep_age_seconds", "Since the last sweep", health.sweep_age())
    if recovered_at := Sweep.objects.values_list("recovered_at", flat=True).first():
        about = "When clocks last started afresh after an outage"
        yield GaugeMetricFamily("jackaroo_recovered_timestamp_seconds", about, recovered_at.timestamp())
