import io
import json
import os
import sys
from collections.abc import Iterable, Iterator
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
        try:
            for line in _without_blank_ending(_input()):
                try:
                    self.stdout.write(self.answer(line, options))
                except NotationError as error:
                    self.stdout.write(json.dumps({"error": str(error)}))
                    failed = True
                self.stdout.flush()
        except BrokenPipeError:
            # The reader has gone, as `head` does. Python flushes once more on exit, which must not fail too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            failed = True
        if failed:
            sys.exit(1)


def _input() -> Iterable[str]:
    # Windows tools may write UTF-16, which always starts with one of these two marks.
    source = cast(io.BufferedReader, sys.stdin.buffer)
    encoding = "utf-16" if source.peek(2)[:2] in {b"\xff\xfe", b"\xfe\xff"} else "utf-8-sig"
    return io.TextIOWrapper(source, encoding, errors="replace")


def _without_blank_ending(lines: Iterable[str]) -> Iterator[str]:
    """Editors leave blank lines at the end. Any other is a bad line, so that answers keep their line numbers."""
    blanks = 0
    for line in lines:
        if line.isspace():
            blanks += 1
        else:
            yield from [""] * blanks
            yield line
            blanks = 0
