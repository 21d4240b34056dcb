from typing import Any

from django.core.management import BaseCommand

from jackaroo_site.operations import sealing


class Command(BaseCommand):
    help = "Show the key that opens this site's backups."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(sealing.hand_over())
