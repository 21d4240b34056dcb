from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from games import engine

STAGES = ("shared", *engine.GAMES)


class Command(BaseCommand):
    help = "Train the hard bot's networks by self-play. docs/bots.md says how the shipped ones were made."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--games", type=int, help="in all the stages together, which keep their proportions")
        parser.add_argument("--seed", type=int, default=1)
        parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES, help="the others start from shared")
        parser.add_argument(
            "--start", type=Path, metavar="FOLDER", help="of each rule set's weights, in place of shared"
        )
        parser.add_argument("--after", type=int, default=0, metavar="GAMES", help="go on from that far into each stage")
        parser.add_argument("--out", type=Path, default=Path("trained"), help="the folder for weights and checkpoints")
        parser.add_argument("--checkpoint-every", type=int, default=10_000, metavar="GAMES")

    def handle(self, *args: Any, games: int | None, seed: int, out: Path, checkpoint_every: int, **more: Any) -> None:
        if (games is not None and games < 1) or checkpoint_every < 1 or seed < 0:
            raise CommandError("--games and --checkpoint-every must be 1 or more, and --seed 0 or more")
        try:
            from games.bots.reinforcement.course import GAMES, SHARED, scaled, study
            from games.bots.value.network import Network
        except ModuleNotFoundError as error:
            raise CommandError(f"training needs {error.name}: pip install '.[train]'") from error
        games, shared = games or GAMES, out / f"{SHARED}.npz"
        stages = [name for name in STAGES if name in more["stages"] and not (more["start"] and name == SHARED)]
        starts = {name: _weights(more["start"], name) if more["start"] else shared for name in stages}
        after = more["after"]
        if not all(0 <= after < scaled(name, games).games for name in stages):
            raise CommandError("--after must be 0 or more, and less than each stage's games")
        if more["start"] and (missing := [path for path in starts.values() if not path.exists()]):
            raise CommandError(f"there is no {missing[0]}")
        if not (more["start"] or SHARED in stages or shared.exists()):
            raise CommandError(f"there is no {shared}: train the shared stage first")
        try:
            (out / "checkpoints").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CommandError(f"cannot write to {out}: {error.strerror}") from error

        for name in stages:
            played, total = after, scaled(name, games).games
            start = None if name == SHARED else Network.load(starts[name])
            # One thread adds in one order, so that a seed always gives the same weights.
            with threadpool_limits(1), tqdm(total=total, initial=after, unit="game", desc=name, mininterval=1) as bar:
                for lesson in study(name, games, seed, start, after):
                    played += lesson.games
                    bar.set_postfix(error=f"{lesson.error:.4f}", turns=round(lesson.turns_per_game), refresh=False)
                    bar.update(lesson.games)
                    if played % checkpoint_every < lesson.games:
                        lesson.network.save(out / "checkpoints" / f"{name}-{played:07}.npz")
            lesson.network.save(out / f"{name}.npz")
            self.stdout.write(f"Trained {out / name}.npz on {played:,} games.")


def _weights(folder: Path, game: str) -> Path:
    """A duel that has no weights of its own starts from its rule set's."""
    own = folder / f"{game}.npz"
    return own if own.exists() else folder / f"{engine.GAMES[game].name}.npz"
