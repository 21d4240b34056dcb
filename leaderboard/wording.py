"""Ranked play's values in the reader's words."""

from datetime import timedelta

from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

OFFENCES = {
    "abandoned": _("You left a ranked match before its end."),
    "no_show": _("You did not come to a ranked match that you had accepted."),
    "dodged": _("You did not accept a match that was found for you."),
}
DROPS = {
    "partner_left": _("Your partner left the ranked queue, so the search has ended."),
    "partner_unready": _("Your partner did not accept the match, so the search has ended."),
    "declined": _("Your friend cannot play a ranked match just now."),
    "unanswered": _("Your friend did not answer the invitation in time."),
    "unready": _("The match was not accepted in time, so you have left the ranked queue."),
}


def season_name(season: int) -> str:
    year, quarter = divmod(season, 10)
    return gettext("Season %(quarter)d of %(year)d") % {"quarter": quarter, "year": year}


def duration(length: timedelta) -> str:
    """Rounded up, so that whoever comes back after this long is not turned away again."""
    minutes = -(-length // timedelta(minutes=1))
    hours = -(-minutes // 60)
    if minutes < 120:
        return ngettext("%(count)d minute", "%(count)d minutes", minutes) % {"count": minutes}
    if hours < 48 or hours % 24:
        return ngettext("%(count)d hour", "%(count)d hours", hours) % {"count": hours}
    return ngettext("%(count)d day", "%(count)d days", hours // 24) % {"count": hours // 24}
