"""Pictures to share. Each is drawn when it is first asked for, one at a time: see `request_limits.LANES`."""

import hashlib
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any

import resvg_py
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from accounts.rate_limits import Quota
from accounts.refusals import TooFast
from games import processes
from games.lettering import TAJAWAL
from games.models import Picture
from games.refusals import SiteFull
from games.services import capacity

KEPT = timedelta(days=14)
BY_AN_ADDRESS = Quota("pictures", 120, timedelta(hours=1))
DESIGN = 2  # Raising it has every picture drawn again, under a new address.


class Busy(SiteFull):
    message = _("The site is too busy to draw the picture just now. Try again in a moment.")


def digest_of(names: Iterable[str]) -> str:
    return hashlib.sha256(repr([DESIGN, *names]).encode()).hexdigest()[:16]


def png_of(subject: str, names: Iterable[str], svg: Callable[[], str], *, address: str) -> bytes:
    """In the active language. A change in `names` has it drawn again."""
    key: dict[str, Any] = {"subject": subject, "language": get_language()}
    digest = digest_of(names)
    if kept := Picture.objects.filter(**key, digest=digest).values_list("png", flat=True).first():
        return bytes(kept)
    if not BY_AN_ADDRESS.spend(address):
        raise TooFast
    if capacity.is_behind():
        raise Busy
    png = processes.background.run(
        resvg_py.svg_to_bytes, svg_string=svg(), skip_system_fonts=True, font_dirs=[str(TAJAWAL)]
    )
    Picture.objects.update_or_create(**key, defaults={"digest": digest, "png": png, "drawn_at": timezone.now()})
    return png


def forget(subjects: Iterable[Any]) -> None:
    Picture.objects.filter(subject__in=subjects).delete()


def forget_old() -> None:
    Picture.objects.filter(drawn_at__lt=timezone.now() - KEPT).delete()
