"""Making the database ready, safely when several processes start together."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection

_LOCK = int.from_bytes(b"jackaroo")


def migrate() -> None:
    with explaining_failure(), alone():
        call_command("migrate", interactive=False, verbosity=0)
        connection.close()


@contextmanager
def explaining_failure() -> Iterator[None]:
    try:
        _connect().close()  # The pool would only time out, and not say why.
        yield
    except (DatabaseError, connection.Database.Error) as error:  # type: ignore[attr-defined]
        where = "DATABASE_URL" if connection.vendor == "postgresql" else connection.settings_dict["NAME"]
        raise CommandError(f"cannot use the database at {where}: {str(error).splitlines()[0]}") from error


@contextmanager
def alone() -> Iterator[None]:
    """Either lock goes with its connection, so a killed process cannot leave it held."""
    if connection.vendor == "postgresql":
        lock, take = _connect(), f"SELECT pg_advisory_lock({_LOCK})"
        lock.autocommit = True
    else:
        lock, take = sqlite3.connect(settings.DATA_DIR / "migrating.lock", timeout=3600), "BEGIN EXCLUSIVE"
    with closing(lock):
        lock.execute(take)
        yield


def _connect() -> Any:
    return connection.Database.connect(**connection.get_connection_params())  # type: ignore[attr-defined]
