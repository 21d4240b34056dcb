from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from leaderboard.models import Rating
from leaderboard.services.rebuilding import rebuild


class Command(BaseCommand):
    help = "Work out every rating afresh from the ledger, put right what differs, and report it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="change nothing, and fail if anything differs")

    def handle(self, *args: Any, check: bool, **options: Any) -> None:
        rating_ids, wrong = list(Rating.objects.order_by("pk").values_list("pk", flat=True)), 0
        for rating_id in tqdm(rating_ids, desc="ratings", leave=False, disable=None):
            if differences := rebuild(rating_id, save=not check):
                wrong += 1
                rating = Rating.objects.get(pk=rating_id)
                for where, stored, ledger in differences:
                    self.stdout.write(f"{rating}: {where} was {stored}, and the ledger gives {ledger}")
        summary = f"{wrong} of {len(rating_ids)} ratings differed from the ledger."
        if wrong and check:
            raise CommandError(summary)
        self.stdout.write(summary)
