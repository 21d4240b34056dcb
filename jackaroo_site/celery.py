import os
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections
from kombu import Queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jackaroo_site.settings")

# Work that takes thought has queues of its own, so that it never stands in front of a move or a clock.
QUEUES = ("celery", "bots", "coach")


def new_app(*, set_as_current: bool) -> Celery:
    made = Celery("jackaroo", set_as_current=set_as_current)
    made.config_from_object("django.conf:settings", namespace="CELERY")
    made.conf.task_queues = [Queue(name, routing_key=name) for name in QUEUES]
    made.autodiscover_tasks()
    return made


app = new_app(set_as_current=True)
app.set_default()  # For every thread, not only this one.


@signals.celeryd_init.connect
def keep_one_connection(**_: Any) -> None:
    """Celery closes a prefork worker's pool after every task, so a worker of its own goes without one."""
    database: dict[str, Any] = settings.DATABASES["default"]
    database["OPTIONS"].pop("pool", None)
    database["CONN_MAX_AGE"] = 600


@signals.task_postrun.connect
def release_connection(**_: Any) -> None:
    """As after a request: return a pooled connection, and drop a broken one."""
    close_old_connections()
