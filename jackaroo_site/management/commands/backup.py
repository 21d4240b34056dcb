from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from jackaroo_site.operations import backups, database, disk, sealing


class Command(BaseCommand):
    help = "Copy the whole site into one new, sealed file, while it runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            if file.exists():
                raise CommandError(f"{file} already exists: choose another name")
            with database.explaining_failure():
                rows = backups.back_up(file)
        except OSError as error:
            advice = "Make room, or name a file on another disk" if disk.is_full(error) else "Choose another folder"
            raise CommandError(f"cannot write {file}: {error.strerror}. {advice}.") from error
        self.stdout.write(f"Wrote {rows:,} rows to {file}.")
        if reminder := sealing.reminder(at_a_terminal=self.stdout.isatty()):
            self.stdout.write(reminder)
