import random
import secrets
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import transaction
from django.utils import timezone
from tqdm import tqdm

from accounts.models import User
from jackaroo_site.devtools.demo import cast, circle, fixtures, matches
from leaderboard import quarters
from leaderboard.services import seasons


class Command(BaseCommand):
    help = "Fill an empty site with simulated players and matches played by bots, so that every page is full."

    def add_arguments(self, parser: CommandParser) -> None:
        sizes = range(4, 97, 4)
        parser.add_argument("--players", type=int, choices=sizes, default=12, metavar="N", help="4, 8, 12 … 96")
        parser.add_argument("--sign-in", action="store_true", help="give the first of them a password, and print it")

    def handle(self, *args: Any, players: int, sign_in: bool, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        if User.objects.filter(is_simulated=False).exists():
            raise CommandError("This site has real players. Set JACKAROO_DATA_DIR to an empty folder for a demo.")
        if User.objects.filter(is_simulated=True).exists():
            self.stdout.write("This site already has its simulated players.")
        else:
            self._fill(players)
        if sign_in:
            first, password = User.objects.filter(is_simulated=True).earliest("pk"), secrets.token_urlsafe(9)
            first.set_password(password)
            first.save(update_fields=["password"])
            self.stdout.write(f"Sign in as {first.username} with the password {password}")

    @transaction.atomic
    def _fill(self, count: int) -> None:
        """All or nothing, so that it can be interrupted and run again."""
        now, chance = timezone.now(), random.Random(1)
        players = cast.make_players(count, fixtures.first_day(now), chance)
        care = {player: chance.random() ** 2 for player in players}
        drawn = fixtures.draw_up(players, now, chance)
        for at, rule_set, seats, pairs in tqdm(drawn, desc="matches", leave=False, disable=None):
            copier = players[-1] if rule_set == "classic_duel" else None  # So that the moderators have a case.
            matches.play(seats, rule_set, pairs=pairs, care=care, ended_at=at, chance=chance, copier=copier)
        seasons.close(quarters.of(fixtures.first_day(now)))
        circle.make_club(players, chance)
        circle.solve_puzzles(players[0])
        circle.review_duels(players[0])
        circle.open_rooms(players)
        self.stdout.write(f"{count} simulated players have played {len(drawn)} matches. Start the site with `serve`.")
