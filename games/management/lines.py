import io
import json
import sys
from typing import Any, cast

from django.core.management import BaseCommand

from games.engine.notation import NotationError


class LineCommand(BaseCommand):
    """Answers each line of standard input with one line. A bad line gets an error, and the exit status is 1."""

    requires_system_checks = []

    def answer(self, line: str, options: dict[str, Any]) -> str:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        failed = False
        # Windows tools may write UTF-16, which always starts with one of these two marks.
        source = cast(io.BufferedReader, sys.stdin.buffer)
        encoding = "utf-16" if source.peek(2)[:2] in {b"\xff\xfe", b"\xfe\xff"} else "utf-8"
        for line in io.TextIOWrapper(source, encoding, errors="replace"):
            try:
                self.stdout.write(self.answer(line, options))
            except NotationError as error:
                self.stdout.write(json.dumps({"error": str(error)}))
                failed = True
            self.stdout.flush()
        if failed:
            sys.exit(1)
