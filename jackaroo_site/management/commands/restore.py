import sys
from getpass import getpass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from jackaroo_site import environment
from jackaroo_site.operations import backups, database, disk, doctor, sealing


class Command(BaseCommand):
    help = "Load a backup into a new database, SQLite or PostgreSQL, whichever it was made from."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if doctor.is_serving():  # It would go on with its own secret key, and know none of the restored logins.
            raise CommandError("the site is running: stop it first, as with `systemctl stop jackaroo`")
        typed = settings.JACKAROO_BACKUP_KEY
        while True:
            try:
                with database.explaining_failure(), database.alone():
                    heading, rows = backups.restore(file, sealing.read_key(typed) if typed else sealing.own_key())
                break
            except OSError as error:
                raise CommandError(f"cannot restore {file}: {error.strerror}") from error
            except sealing.WrongKey:
                typed = self.ask_for_key(file, has_tried=bool(typed))
        self.restore_key(heading.secret_key)
        database.migrate(back_up=False)
        self.stdout.write(f"Restored {rows:,} rows from {file}.")

    def ask_for_key(self, file: Path, *, has_tried: bool) -> str:
        problem = f"that key is not the one that {file} was sealed with" if has_tried else f"{file} needs its key"
        if sys.stdin.isatty() and (typed := getpass(f"{problem}. Paste the backup key, or press Enter: ")):
            return typed
        raise CommandError(
            f"{problem}, so nothing was restored. Set JACKAROO_BACKUP_KEY to the key that you were given at set-up. "
            "If you have lost it, run `jackaroo backup_key` on the old server, or set JACKAROO_SECRET_KEY as it was "
            "there (it is in the data folder's secret_key). Without one of these, nobody can open the file."
        )

    def restore_key(self, key: str) -> None:
        """Every login, and the keys of push, the relay and backups, follow from it."""
        is_given, path = bool(environment.text("JACKAROO_SECRET_KEY")), settings.DATA_DIR / "secret_key"
        if key and key != settings.SECRET_KEY:
            disk.write_whole(path, [key.encode()])
            if is_given:
                self.stderr.write(f"Set JACKAROO_SECRET_KEY to the key in {path}, or everyone will be signed out.")
        elif not (key or is_given):
            self.stderr.write("Set JACKAROO_SECRET_KEY as it was on the old site, or everyone will be signed out.")
