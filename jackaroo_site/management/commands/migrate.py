from typing import Any

from django.conf import settings
from django.core.management.commands import migrate

from jackaroo_site.operations import database, nightly


class Command(migrate.Command):
    """Django's own. Typed by a host, it says which site it changes, waits for any other, and backs up first."""

    def run_from_argv(self, argv: list[str]) -> None:
        self.is_typed = True
        super().run_from_argv(argv)

    def handle(self, *args: Any, **options: Any) -> None:
        if not getattr(self, "is_typed", False) or options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
            return
        self.stdout.write(f"The site in {settings.DATA_DIR}")
        with database.explaining_failure(), database.alone():
            nightly.back_up_before_upgrade()
            super().handle(*args, **options)
