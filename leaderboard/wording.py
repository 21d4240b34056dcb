"""Ranked play's values in the reader's words."""

from datetime import datetime

from django.conf import settings
from django.utils.formats import date_format
from django.utils.translation import gettext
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


def site_time() -> str:
    """The name of the clock that pages go by, since the server does not know the reader's."""
    zone = str(settings.JACKAROO_TIME_ZONE)
    if zone == "Asia/Riyadh":
        return gettext("Makkah time")
    return gettext("%(place)s time") % {"place": zone.rpartition("/")[2].replace("_", " ")}


def moment(when: datetime) -> str:
    return f"{date_format(when.astimezone(settings.JACKAROO_TIME_ZONE), 'j F Y H:i')} ({site_time()})"


def until(end: datetime | None) -> str:
    return gettext("until %(moment)s") % {"moment": moment(end)} if end else gettext("No end")
