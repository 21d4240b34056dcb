"""Settings are read once, so reaching a private site's database takes a process of its own."""

import os
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import partial
from multiprocessing import get_context
from typing import ParamSpec, TypeVar

import django

P = ParamSpec("P")
T = TypeVar("T")


class Backstage(ProcessPoolExecutor):
    def __init__(self, environment: Mapping[str, str]) -> None:
        super().__init__(1, get_context("spawn"), _set_up, (dict(environment),))
        # It must run the site's own checkout, whose models fit its database. So it starts now, with that first on its
        # path and as its working folder, which Celery puts on the path too.
        sys.path.insert(0, root := environment["PYTHONPATH"])
        try:
            with chdir(root):
                self.submit(os.getpid)
        finally:
            del sys.path[0]

    def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return self.submit(_afresh, partial(function, *args, **kwargs)).result()


def _set_up(environment: Mapping[str, str]) -> None:
    os.environ.clear()
    os.environ.update(environment)
    django.setup()
    from django.conf import settings

    settings.DATABASES["default"]["OPTIONS"].pop("pool", None)


def _afresh(call: Callable[[], T]) -> T:
    """The database may have been restarted since the last call."""
    from django.db import connection

    try:
        return call()
    finally:
        connection.close()
