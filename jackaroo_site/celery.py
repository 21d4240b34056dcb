import os
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jackaroo_site.settings")

app = Celery("jackaroo")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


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
