import json
from argparse import REMAINDER
from importlib import import_module
from typing import Any

from django.core.management import BaseCommand, CommandParser

from jackaroo_site.devtools import benchmarks

# Each is a module of that package. Only the one that is run gets imported.
BENCHMARKS = ("accuracy", "bots", "engine", "fairplay", "ladder", "networks", "page", "tables")


class Command(BaseCommand):
    help = "Run a benchmark. The last line of its report is one JSON object of figures."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("benchmark", choices=BENCHMARKS)
        parser.add_argument("arguments", nargs=REMAINDER, help="the benchmark's own: see `bench NAME --help`")
        self.from_shell = parser.called_from_command_line

    def handle(self, *args: Any, benchmark: str, arguments: list[str], **options: Any) -> None:
        module = import_module(f"{benchmarks.__name__}.{benchmark}")
        parser = CommandParser(
            prog=f"bench {benchmark}", description=module.__doc__, called_from_command_line=self.from_shell
        )
        module.add_arguments(parser)
        figures = module.run(options | vars(parser.parse_args(arguments)), self.stdout.write)
        self.stdout.write(json.dumps(figures))
