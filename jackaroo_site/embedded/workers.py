"""Real Celery workers and beat, in threads of the web process. One that stops is logged and started again."""

import logging
import time
from collections.abc import Callable
from functools import partial
from threading import Lock, Thread, main_thread
from typing import Any

import celery.events  # noqa: F401  # Beat and the workers would each import it late: see `_making`.
from celery.beat import Service
from django.conf import settings
from django.core.signals import request_finished
from django.db import connection, connections

from jackaroo_site.celery import QUEUES, Scheduler, app, new_app
from jackaroo_site.operations import health

logger = logging.getLogger(__name__)

# One helper thinks for the bots. With one thread it would stand idle while each move was read and stored.
THREADS = {"celery": 4, "bots": 3, "coach": 1, "outbox": 4}
RESTART_SECONDS = 2
_making = Lock()  # A new worker imports much of Celery, and two threads that import one package can deadlock.


def start() -> None:
    """The threads die with the process: the database is the only truth, so there is nothing to wind down."""
    if connection.vendor == "sqlite":  # Opening it costs more than a move does.
        settings.DATABASES["default"]["CONN_MAX_AGE"] = None
        request_finished.connect(_close_connections)  # Django sends this on a thread that then ends.
    # A task that was imported while the workers were starting would change the lists that they are going through.
    app.loader.import_default_modules()
    app.finalize()
    for queue in QUEUES:
        keep_running(f"worker:{queue}", partial(_work, queue))
    keep_running("beat", lambda: Service(app, scheduler_cls=Scheduler).start())


def keep_running(part: str, run: Callable[[], object]) -> None:
    def supervise() -> None:
        while main_thread().is_alive():
            health.stopped.discard(part)
            fault = None
            try:
                run()
            except BaseException as error:  # Celery stops a worker with SystemExit.
                fault = error
            health.stopped.add(part)
            if main_thread().is_alive():
                logger.error("%s has stopped, and will be started again", part, exc_info=fault)
                time.sleep(RESTART_SECONDS)

    Thread(target=supervise, name=part, daemon=True).start()


def _work(queue: str) -> None:
    is_main = queue == app.conf.task_default_queue
    # Celery keeps a worker's choice of queues on its app, so each worker needs its own.
    with _making:
        worker = (app if is_main else new_app(set_as_current=False)).WorkController(
            queues=[queue],
            pool_cls="threads",
            concurrency=THREADS[queue],
            timer_precision=0.1 if is_main else 1,  # How often it looks for countdowns. The others have none.
            without_mingle=True,
            without_gossip=True,
        )
    worker.start()


def _close_connections(**_: Any) -> None:
    connections.close_all()
