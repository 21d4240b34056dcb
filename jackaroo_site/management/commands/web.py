import os
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from jackaroo_site.embedded import network
from jackaroo_site.operations import database


class Command(BaseCommand):
    help = "Migrate, and run one Daphne of a cluster, with the site's limits. Celery runs apart."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8001)
        parser.add_argument("--core", type=int, help="keep to this core, counted round those available (Linux only)")

    def handle(self, *args: Any, host: str, port: int, core: int | None, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("a cluster needs REDIS_URL; to run the whole site in one process, use `serve`")
        if core is not None:
            _keep_to(core)
        database.migrate()

        from jackaroo_site.asgi import application
        from jackaroo_site.operations.server import Server

        listener = network.listen(host, port)  # Last, so that until now nginx is refused at once, and tries another.
        Server(application, listener, lambda: None).run()


def _keep_to(core: int) -> None:
    """Python runs one thread at a time, and handing over between cores costs a fifth of a move's time."""
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, {cores[core % len(cores)]})  # Threads that start later inherit it.
