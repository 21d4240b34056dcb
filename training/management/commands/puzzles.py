from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from games.engine import GAMES
from training import collection


class Command(BaseCommand):
    help = "List the puzzles that ship with the package, mine new ones from self-play, or confirm them again."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        action = parser.add_mutually_exclusive_group(required=True)
        action.add_argument("--list", action="store_true", help="as RULESET BOARD SEAT HAND => RANK BOARD")
        action.add_argument("--mine", type=int, metavar="COUNT", help="needs Numba")
        action.add_argument("--confirm", action="store_true", help="write them all, with those that fail withdrawn")
        parser.add_argument("--game", choices=GAMES, default="classic", help="to mine or confirm in")
        parser.add_argument("--seed", type=int, default=1)
        parser.add_argument("--out", type=Path, default=Path("puzzles.tsv"), help="the file to write")

    def handle(self, *args: Any, mine: int | None, game: str, seed: int, out: Path, **options: Any) -> None:
        if options["list"]:
            self.stdout.write("\n".join(f"{one.position} => {one.answer}" for one in collection.shipped().values()))
            return
        if mine is not None and mine < 1:
            raise CommandError("--mine must be 1 or more")
        try:
            from training import mining
        except ModuleNotFoundError as error:
            raise CommandError(f"mining needs {error.name}: pip install '.[train]'") from error
        total = mine or len(collection.ever_shipped())
        puzzles = mining.mine(mine, game, seed) if mine else list(mining.confirmed(game, seed))
        try:
            file = out.open("w", encoding="ascii", buffering=1)
        except OSError as error:
            raise CommandError(f"cannot write to {out}: {error.strerror}") from error
        with file:
            for puzzle in tqdm(puzzles, total=total, unit="puzzle", mininterval=1):
                print(puzzle.row, file=file)
