"""What moderation tells players."""

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Notification
from accounts.models.sanction import Sanction
from accounts.notifications import Action, Kind, register


def _see_standing(note: Notification) -> list[Action]:
    return [Action(_("See the details"), reverse("standing"), primary=True)]


IMPOSED = register(Kind("sanction", lambda note: Sanction(kind=note.data["sanction"]).effect, _see_standing))
LIFTED = register(Kind("sanction_lifted", lambda note: _("A moderator has lifted your sanction."), _see_standing))
REFUSED = register(Kind("appeal_refused", lambda note: _("A moderator has answered your appeal."), _see_standing))
ACTED = register(Kind("report_upheld", lambda note: _("We have acted on your report. Thank you.")))
