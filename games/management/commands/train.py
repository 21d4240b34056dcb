from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

# What the shipped weights were trained with.
GAMES = 200_000
SEED = 1


class Command(BaseCommand):
    help = "Train the hard bot's networks by self-play. The defaults reproduce the shipped weights."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--games", type=int, default=GAMES, help="in all, over the four stages")
        parser.add_argument("--seed", type=int, default=SEED)
        parser.add_argument("--out", type=Path, default=Path("trained"), help="the folder for weights and checkpoints")
        parser.add_argument("--checkpoint-every", type=int, default=10_000, metavar="GAMES")

    def handle(self, *args: Any, games: int, seed: int, out: Path, checkpoint_every: int, **options: Any) -> None:
        if games < 1 or checkpoint_every < 1 or seed < 0:
            raise CommandError("--games and --checkpoint-every must be 1 or more, and --seed 0 or more")
        try:
            from threadpoolctl import threadpool_limits

            from games.bots.training.course import train
        except ModuleNotFoundError as error:
            raise CommandError(f"training needs {error.name}: pip install 'jackaroo[train]'") from error
        try:
            (out / "checkpoints").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CommandError(f"cannot write to {out}: {error.strerror}") from error

        played = 0
        # One thread adds in one order, so that a seed always gives the same weights.
        with threadpool_limits(1), tqdm(total=games, unit="game", desc="compiling", mininterval=1) as bar:
            for lesson in train(games, seed):
                played += lesson.games
                bar.set_description(lesson.stage, refresh=False)
                bar.set_postfix(error=f"{lesson.error:.4f}", turns=round(lesson.turns_per_game), refresh=False)
                bar.update(lesson.games)
                if played % checkpoint_every < lesson.games:
                    lesson.network.save(out / "checkpoints" / f"{played:07}-{lesson.stage}.npz")
                if lesson.stage_ends:
                    lesson.network.save(out / f"{lesson.stage}.npz")
        self.stdout.write(f"Trained on {played:,} games. The weights are in {out}.")
