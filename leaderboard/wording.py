"""Ranked play's values in the reader's words."""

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
