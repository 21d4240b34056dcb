import os
from typing import Any

import billiard.pool
from celery import Celery, beat, signals
from celery.app.amqp import AMQP
from django.conf import settings
from django.db import close_old_connections
from kombu import Connection, Queue

from games import processes

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jackaroo_site.settings")

# Work that thinks, or waits for another server, has queues of its own, and never stands in front of a move or a clock.
QUEUES = ("celery", "bots", "coach", "outbox")
PULSE_SECONDS = 5


class _HardyConnection(Connection):
    def collect(self, socket_timeout: Any = None) -> None:
        """Kombu would hand waiting countdowns back over the line that it has lost, and the error ends the worker.

        This guards the promise that games go on by themselves when Redis comes back.
        """
        if channel := getattr(self, "_default_channel", None):
            channel.do_restore = False
        super().collect(socket_timeout)

    def ensure_connection(self, *args: Any, **options: Any) -> Any:
        """Celery would wait longer and longer, up to half a minute, before it noticed that Redis was back."""
        return super().ensure_connection(*args, **options | {"interval_start": 1, "interval_step": 0})


class Scheduler(beat.Scheduler):
    """Every job is safe to repeat, so beat keeps no file."""

    def adjust(self, n: float, drift: float = 0.001) -> float:
        """Celery's own wakes 10 ms before each job, and spins until it is due."""
        return float(super().adjust(n, drift))  # type: ignore[arg-type]


class _Messaging(AMQP):
    Connection = _HardyConnection


def new_app(*, set_as_current: bool) -> Celery:
    made = Celery("jackaroo", amqp=_Messaging, set_as_current=set_as_current)
    made.config_from_object("django.conf:settings", namespace="CELERY")
    made.conf.task_queues = [Queue(name, routing_key=name) for name in QUEUES]
    made.autodiscover_tasks()
    return made


app = new_app(set_as_current=True)
app.set_default()  # For every thread, not only this one.


@app.on_after_finalize.connect
def take_pulses(sender: Celery, **_: Any) -> None:
    """A queue whose pulse stops has no worker, which `operations.health` shows."""
    for queue in QUEUES:
        pulse = sender.signature("site.pulse", (queue,), queue=queue, expires=60)
        sender.add_periodic_task(PULSE_SECONDS, pulse, name=f"pulse of {queue}")


@signals.setup_logging.connect
def keep_our_logging(**_: Any) -> None:
    """Celery sets up handlers of its own, which scrub nothing, unless somebody listens for this."""


@signals.celeryd_init.connect
def keep_one_connection(**_: Any) -> None:
    """Celery closes a prefork worker's pool after every task, so a worker of its own goes without one."""
    database: dict[str, Any] = settings.DATABASES["default"]
    database["OPTIONS"].pop("pool", None)
    database |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


@signals.celeryd_init.connect
def stop_promptly(**_: Any) -> None:
    """A stopping worker never reads the result of a task that it had only just handed to a child.

    The child would wait 300 tenths of a second for that, with no bot or clock running. We use no results.
    """
    billiard.pool.GUARANTEE_MESSAGE_CONSUMPTION_RETRY_LIMIT = 5


@signals.celeryd_init.connect
def give_way(options: dict[str, Any], **_: Any) -> None:
    """A worker of the coach's queue alone does the work of the background helper, and so at its priority."""
    if options["queues"] == ["coach"]:
        os.nice(processes.background.niceness)


@signals.celeryd_init.connect
def limit_waits(**_: Any) -> None:
    from jackaroo_site.operations import database

    database.limit_waits()


@signals.task_postrun.connect
def release_connection(**_: Any) -> None:
    """As after a request: return a pooled connection, and drop a broken one."""
    close_old_connections()
