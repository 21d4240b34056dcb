"""How the history and a profile bear a long career, and the room that a finished round takes."""

import json
import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from jackaroo_site.benchmarks.arguments import positive
from jackaroo_site.cluster.stores import PostgreSQL

_MEASURE = "import django; django.setup(); from jackaroo_site.benchmarks.careers import main; main()"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--few", type=positive, default=100, help="matches in the short career")
    parser.add_argument("--many", type=positive, default=10_000, help="matches in the long career")
    parser.add_argument("--requests", type=positive, default=30, help="for each page and career")
    parser.add_argument("--rounds", type=positive, default=90, help="played in full, to be weighed")
    parser.add_argument("--postgresql", action="store_true", help="on a private PostgreSQL, and not on SQLite")


def run(options: dict[str, Any], say: Callable[[str], None]) -> dict[str, float]:
    measured = _on_a_throwaway_database(options)
    figures: dict[str, float] = {"bytes_per_round": measured["bytes_per_round"]}
    say(f"{'':26}{options['few']:>10,}{options['many']:>10,} matches")
    for page, (few, many) in measured["milliseconds"].items():
        figures[f"{page}_ms"], figures[f"{page}_ratio"] = round(many, 1), round(many / few, 2)
        say(f"{page.replace('_', ' '):26}{few:7.1f} ms{many:7.1f} ms   {many / few:.2f} times")
    figures["worst_ratio"] = max(figures[f"{page}_ratio"] for page in measured["milliseconds"])
    say(f"A finished round takes {measured['bytes_per_round']:,} bytes, indexes included.")
    return figures


def _on_a_throwaway_database(options: dict[str, Any]) -> Any:
    """Settings are read once, so it takes another process to be sure of touching none of the host's data."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="jackaroo-bench-")))
        environment = {
            name: value for name, value in os.environ.items() if not (name.startswith("JACKAROO_") or "_URL" in name)
        }
        environment |= {
            "JACKAROO_DATA_DIR": str(folder / "data"),
            "DJANGO_SETTINGS_MODULE": "jackaroo_site.settings",
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        if options["postgresql"]:
            folder.chmod(0o711)
            server = PostgreSQL(folder / "postgresql", durable=False)
            server.start()
            stack.callback(server.stop)
            environment["DATABASE_URL"] = server.url
        sizes = [str(options[name]) for name in ("few", "many", "requests", "rounds")]
        command = [sys.executable, "-c", _MEASURE, *sizes]
        return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)
