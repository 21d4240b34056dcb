"""What moderation tells players."""

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Notification, Sanction
from accounts.notifications import Action, Kind, register
from accounts.selectors.sanctions import quote_reason


def _see_standing(note: Notification) -> list[Action]:
    return [Action(_("See the details"), reverse("standing"), primary=True)]


def _imposed(note: Notification) -> str:
    sanction = Sanction(kind=note.data["sanction"], reason=note.data.get("reason", ""))
    return f"{sanction.effect} {quote_reason(sanction)}" if sanction.reason else sanction.effect


def _answers(note: Notification) -> list[Action]:
    """A warning is read and answered where the player is, which may be a ready check or a table."""
    if note.data["sanction"] == Sanction.Kind.WARN and note.subject and "reason" in note.data:
        return [Action(_("I understand"), reverse("acknowledge", args=[note.subject]), post=True, primary=True)]
    return _see_standing(note)


IMPOSED = register(Kind("sanction", _imposed, _answers))
LIFTED = register(Kind("sanction_lifted", lambda note: _("A moderator has lifted your sanction."), _see_standing))
REFUSED = register(Kind("appeal_refused", lambda note: _("A moderator has answered your appeal."), _see_standing))
ACTED = register(Kind("report_upheld", lambda note: _("We have acted on your report. Thank you.")))
