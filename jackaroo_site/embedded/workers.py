"""Real Celery workers and beat, in threads of the web process."""

from threading import Thread

from celery.beat import EmbeddedService

from jackaroo_site.celery import QUEUES, app, new_app

THREADS = 4  # For moves and clocks. Every other queue gets one: more would only share out the same core.


def start() -> None:
    """The threads die with the process: the database is the only truth, so there is nothing to wind down."""
    for queue in QUEUES:
        is_main = queue == app.conf.task_default_queue
        # Celery keeps a worker's choice of queues on its app, so each worker needs its own.
        worker = (app if is_main else new_app(set_as_current=False)).WorkController(
            queues=[queue],
            pool_cls="threads",
            concurrency=THREADS if is_main else 1,
            without_mingle=True,
            without_gossip=True,
        )
        Thread(target=worker.start, name=f"worker-{queue}", daemon=True).start()
    EmbeddedService(app, thread=True).start()  # type: ignore[union-attr]
