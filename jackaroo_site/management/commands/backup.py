from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from jackaroo_site import environment
from jackaroo_site.operations import backups, database


class Command(BaseCommand):
    help = "Copy the whole site into one new file, while it runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.exists():
            raise CommandError(f"{file} already exists: choose another name")
        # Every login depends on the key, and a guest has nothing else. One that the host sets is theirs to keep.
        key = "" if environment.text("JACKAROO_SECRET_KEY") else settings.SECRET_KEY
        try:
            with database.explaining_failure():
                rows = backups.back_up(file, key)
        except OSError as error:
            raise CommandError(f"cannot write {file}: {error.strerror}") from error
        self.stdout.write(f"Wrote {rows:,} rows to {file}. It holds the cards of games in progress: keep it private.")
