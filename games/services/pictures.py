"""Pictures to share. Each is drawn when it is first asked for, in a process of its own so that no move waits for it."""

import hashlib
import subprocess
import sys
from collections.abc import Callable, Iterable
from datetime import timedelta
from threading import Lock
from typing import Any

from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from accounts.rate_limits import Quota
from accounts.refusals import TooFast
from games.lettering import TAJAWAL
from games.models import Picture
from games.refusals import SiteFull
from games.reviewing import NICENESS
from games.services import capacity

KEPT = timedelta(days=14)
BY_AN_ADDRESS = Quota("pictures", 120, timedelta(hours=1))
PATIENCE_SECONDS = 10
DESIGN = 2  # Raising it has every picture drawn again, under a new address.
_DRAW = f"""
import os, sys, resvg_py
if hasattr(os, "nice"):
    os.nice({NICENESS})
svg = sys.stdin.buffer.read().decode()
sys.stdout.buffer.write(bytes(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_dirs=sys.argv[1:])))
"""
_one_at_a_time = Lock()


class Busy(SiteFull):
    message = _("The site is too busy to draw the picture just now. Try again in a moment.")


def digest_of(names: Iterable[str]) -> str:
    return hashlib.sha256(repr([DESIGN, *names]).encode()).hexdigest()[:16]


def png_of(subject: str, names: Iterable[str], svg: Callable[[], str], *, address: str) -> bytes:
    """In the active language. A change in `names` has it drawn again."""
    key: dict[str, Any] = {"subject": subject, "language": get_language()}
    digest = digest_of(names)
    kept = Picture.objects.filter(**key, digest=digest).values_list("png", flat=True)
    if png := kept.first():
        return bytes(png)
    if not BY_AN_ADDRESS.spend(address):
        raise TooFast
    if capacity.is_behind() or not _one_at_a_time.acquire(timeout=PATIENCE_SECONDS):
        raise Busy
    try:
        if not (png := kept.first()):  # A whole group's apps ask for a preview at once.
            png = _draw(svg())
            Picture.objects.update_or_create(**key, defaults={"digest": digest, "png": png, "drawn_at": timezone.now()})
        return bytes(png)
    finally:
        _one_at_a_time.release()


def forget(subjects: Iterable[Any]) -> None:
    Picture.objects.filter(subject__in=subjects).delete()


def forget_old() -> None:
    Picture.objects.filter(drawn_at__lt=timezone.now() - KEPT).delete()


def _draw(svg: str) -> bytes:
    command = [sys.executable, "-c", _DRAW, str(TAJAWAL)]
    try:
        return subprocess.run(command, input=svg.encode(), stdout=subprocess.PIPE, check=True, timeout=30).stdout
    except subprocess.TimeoutExpired as error:
        raise Busy from error
