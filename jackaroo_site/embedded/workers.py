"""A real Celery worker and beat, in threads of the web process."""

from threading import Thread

from celery.beat import EmbeddedService

from jackaroo_site.celery import app

THREADS = 4


def start() -> None:
    """The threads die with the process: the database is the only truth, so there is nothing to wind down."""
    worker = app.WorkController(pool_cls="threads", concurrency=THREADS, without_mingle=True, without_gossip=True)
    Thread(target=worker.start, name="celery-worker", daemon=True).start()
    EmbeddedService(app, thread=True).start()  # type: ignore[union-attr]
