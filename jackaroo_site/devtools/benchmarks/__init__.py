"""What `manage.py bench` runs. Each module has `add_arguments(parser)`, and `run(options, say)` for its figures."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

Figures = dict[str, Any]
Say = Callable[[str], None]

progress_bar = partial(tqdm, leave=False, disable=None)


def positive(text: str) -> int:
    if (value := int(text)) < 1:
        raise ArgumentTypeError(f"must be 1 or more, not {value}")
    return value


def checkout(text: str) -> Path:
    if not (Path(text) / "manage.py").exists():
        raise ArgumentTypeError(f"{text} is not a checkout of Jackaroo")
    return Path(text).resolve()
