"""How long a player must wait, in the reader's words. Django's `timeuntil` gets Arabic's dual wrong."""

from datetime import timedelta
from math import ceil

from django.utils.translation import ngettext


def wait_in_words(length: timedelta) -> str:
    """Rounded up, so that whoever comes back after this long is not turned away again."""
    minutes, hours, days = (ceil(length / timedelta(**{unit: 1})) for unit in ("minutes", "hours", "days"))
    if minutes < 120:
        return ngettext("%(count)d minute", "%(count)d minutes", minutes) % {"count": minutes}
    if hours < 72 and hours != 48:
        return ngettext("%(count)d hour", "%(count)d hours", hours) % {"count": hours}
    return ngettext("%(count)d day", "%(count)d days", days) % {"count": days}
