import json
from typing import Any

from django.core.management import BaseCommand, CommandParser

from jackaroo_site.benchmarks import engine

BENCHMARKS = {"engine": engine}


class Command(BaseCommand):
    help = "Run a benchmark. The last line of its report is one JSON object of figures."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        choices = parser.add_subparsers(dest="benchmark", required=True)
        for name, module in BENCHMARKS.items():
            module.add_arguments(choices.add_parser(name, help=module.__doc__))

    def handle(self, *args: Any, benchmark: str, **options: Any) -> None:
        figures = BENCHMARKS[benchmark].run(options, self.stdout.write)
        self.stdout.write(json.dumps(figures))
