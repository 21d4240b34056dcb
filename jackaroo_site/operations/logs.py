"""Logs that a host can send anywhere: no secret, card, address of a person, or link that is a key.

Whatever is written passes through here, so it holds for the messages of libraries too.
"""

import json
import logging
import re
import traceback
from datetime import UTC, datetime

_MASKS = [
    (re.compile(pattern), mask)
    for pattern, mask in [
        (r"(?<=://)[^/\s@]*@", "*@"),  # A password in an address.
        (r"""(https?://[^/\s'">]+/)[^\s'">]+""", r"\1*"),  # A link, but for its host.
        (r"(?<![\w.])(?!127\.)(?:\d{1,3}\.){3}\d{1,3}\b", "[address]"),
        (r"(?<![\w:])[23f][0-9a-f]{3}:[0-9a-f]*:[0-9a-f:]+", "[address]"),
        (r"""(?<![\w/.:>])(/[\w.-]+/)[^\s'">]+""", r"\1*"),  # A path, but for its first part.
        (r"""\bb(['"]).*?(?<!\\)\1""", "[bytes]"),
        (r"[\w.+-]+@[\w-]+\.[\w.-]+", "[e-mail]"),
        (r"(?<![A-Za-z0-9])(?:[2-9a-hjkmnp-z]{16}|(?=[A-Za-z]*\d)[A-Za-z0-9]{20,})(?![A-Za-z0-9])", "[key]"),
        (r"\b(?:(?:10|[2-9AJQK])[SHDC]|X[12])\b", "[card]"),
    ]
]


def scrub(text: str) -> str:
    """Only the first line: on the next, PostgreSQL quotes the row that it refused."""
    text = text.strip().partition("\n")[0][:1000]
    for pattern, mask in _MASKS:
        text = pattern.sub(mask, text)
    return text


def _trace(error: BaseException, depth: int = 0) -> str:
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    before = f"{_trace(cause, depth + 1)}\nwhich led to:\n" if cause and depth < 5 else ""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{before}Traceback (most recent call last):\n{frames}{type(error).__name__}: {scrub(str(error))}"


def _fields(record: logging.LogRecord) -> dict[str, object]:
    fields: dict[str, object] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "process": record.process,
        "message": scrub(record.getMessage()),
    }
    if record.exc_info and (error := record.exc_info[1]):
        error = getattr(error, "exc", error)  # Celery wraps a task's.
        fields["error"] = _trace(error)
    return fields


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields(record))


class Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        return "{time} {level} {logger}: {message}\n{error}".format_map({"error": "", **fields}).rstrip()


class NotBusy(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        return getattr(record, "status_code", None) != 503
