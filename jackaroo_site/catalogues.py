"""Compiling the translations with Babel, so that a host needs no gettext tools."""

import gettext
import hashlib
import tempfile
from pathlib import Path

from django.conf import settings
from django.utils.translation import trans_real

SOURCES = Path(__file__).resolve().parent / "locale"


def compile_catalogues() -> None:
    """Compile into the data folder each catalogue that has changed since it was last compiled there."""
    for source in SOURCES.glob("*/LC_MESSAGES/*.po"):
        target = Path(settings.LOCALE_PATHS[0]) / source.relative_to(SOURCES).with_suffix(".mo")
        stamp, digest = target.with_suffix(".sha256"), hashlib.sha256(source.read_bytes()).hexdigest()
        if not (target.exists() and stamp.exists() and stamp.read_text() == digest):
            _compile(source, target)
            stamp.write_text(digest)
    # Loading the models has already read whatever was there, perhaps before another process compiled it.
    gettext._translations.clear()  # type: ignore[attr-defined]
    trans_real._translations.clear()  # type: ignore[attr-defined]
    trans_real._default = None  # type: ignore[attr-defined]


def _compile(source: Path, target: Path) -> None:
    from babel.messages import mofile, pofile  # Slow to import, and seldom needed.

    target.parent.mkdir(parents=True, exist_ok=True)
    with source.open("rb") as text, tempfile.NamedTemporaryFile(dir=target.parent, delete=False) as draft:
        mofile.write_mo(draft, pofile.read_po(text))
    Path(draft.name).replace(target)
