"""A copy of every table that either database can read: gzipped lines of JSON, a heading and then rows, sealed.

Models are taken as the applied migrations left them, so a later release can restore a backup and migrate it on.
"""

import gzip
import tempfile
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

import msgspec
from django.conf import settings
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from jackaroo_site.operations import disk, sealing

BATCH = 500

Migration = tuple[str, str]


class Heading(msgspec.Struct, tag="jackaroo backup 1"):
    migrations: set[Migration]
    secret_key: str  # An unsealed backup lacks one that the host set.


class Rows(msgspec.Struct, tag="rows"):
    table: str
    columns: list[str]
    values: list[list[Any]]


class End(msgspec.Struct, tag="end"):
    pass


def back_up(path: Path) -> int:
    """Of one instant, while play goes on."""
    encode, packer, count = msgspec.json.Encoder().encode, zlib.compressobj(3, wbits=31), 0  # 31 makes it gzip.

    def packed(applied: set[Migration]) -> Generator[bytes]:
        nonlocal count
        yield packer.compress(encode(Heading(applied, settings.SECRET_KEY)) + b"\n")
        for table, model in _models(applied).items():
            fields = model._meta.local_concrete_fields
            rows = model._base_manager.order_by().values_list(*(field.attname for field in fields)).iterator(BATCH)
            while batch := list(islice(rows, BATCH)):
                yield packer.compress(encode(Rows(table, [str(field.column) for field in fields], batch)) + b"\n")
                count += len(batch)
        yield packer.compress(encode(End()) + b"\n") + packer.flush()

    with _snapshot():
        if not (applied := applied_migrations()):
            raise CommandError("there is no site in this database to back up")
        with closing(packed(applied)) as chunks:  # Its cursor must not outlive the snapshot.
            disk.write_whole(path, sealing.seal(chunks))
    return count


def restore(path: Path, key: bytes) -> tuple[Heading, int]:
    """All or nothing, and never over a site that has players."""
    with tempfile.TemporaryFile(dir=settings.DATA_DIR) as opened:
        opened.writelines(sealing.unseal(path, key))
        opened.seek(0)
        return _load(path, _read(path, opened))


def _load(path: Path, lines: Iterator[Heading | Rows | End]) -> tuple[Heading, int]:
    if not isinstance(heading := next(lines), Heading):
        raise CommandError(f"{path} is not a backup of this site")
    executor, applied = MigrationExecutor(connection), applied_migrations()
    if not heading.migrations <= executor.loader.graph.nodes.keys():
        raise CommandError(f"{path} was made by a later release: upgrade first")
    if not applied <= heading.migrations or _has_players(applied):
        raise CommandError("this database is in use: restore into a new one, or a new JACKAROO_DATA_DIR")
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    wanted = heading.migrations - applied
    executor.migrate([], plan=[step for step in plan if (step[0].app_label, step[0].name) in wanted])
    models = _models(heading.migrations)
    with transaction.atomic(), connection.cursor() as cursor:  # Foreign keys are checked at the commit.
        connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(models)))
        count = sum(_insert(models[rows.table], rows) for rows in lines if isinstance(rows, Rows))
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
    return heading, count


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        connection.cursor().execute("BEGIN DEFERRED")  # `atomic` would take the write lock, and stop every game.
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")


def is_out_of_date() -> bool:
    """Whether this is a site's database, and a migration has yet to change it."""
    executor = MigrationExecutor(connection)
    return bool(applied_migrations() and executor.migration_plan(executor.loader.graph.leaf_nodes()))


def applied_migrations() -> set[Migration]:
    loader = MigrationExecutor(connection).loader
    return set(loader.applied_migrations) & set(loader.graph.nodes)


def _models(migrations: Iterable[Migration]) -> dict[str, type[Model]]:
    apps = MigrationExecutor(connection).loader.project_state(list(migrations)).apps
    models = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def _has_players(applied: set[Migration]) -> bool:
    users = (model for model in _models(applied).values() if model._meta.label == settings.AUTH_USER_MODEL)
    return any(model._base_manager.exists() for model in users)


def _read(path: Path, opened: IO[bytes]) -> Iterator[Heading | Rows | End]:
    decode, line = msgspec.json.Decoder(Heading | Rows | End).decode, None
    try:
        with gzip.open(opened) as lines:
            for text in lines:
                yield (line := decode(text))
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError) as error:
        raise CommandError(f"{path} is damaged, or is not a backup of this site") from error
    if not isinstance(line, End):
        raise CommandError(f"{path} is cut short")


def _insert(model: type[Model], rows: Rows) -> int:
    """Not through `save`, which would stamp new times on the rows."""
    by_column, quote = {field.column: field for field in model._meta.local_concrete_fields}, connection.ops.quote_name
    fields = [by_column[column] for column in rows.columns]
    values = [
        [field.get_db_prep_save(field.to_python(value), connection) for field, value in zip(fields, row, strict=True)]
        for row in rows.values
    ]
    names, places = ", ".join(map(quote, rows.columns)), ", ".join(["%s"] * len(fields))
    connection.cursor().executemany(f"INSERT INTO {quote(rows.table)} ({names}) VALUES ({places})", values)
    return len(values)
