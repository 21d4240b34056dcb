"""What a tournament tells its people."""

import json

from django.db.models import F
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Topic
from accounts.notifications import Action, Kind, naming_sender, register
from accounts.sockets.publishing import publish_on_commit
from tournaments.models import Tournament

OPPONENT_READY = register(
    Kind(
        "opponent_ready",
        text=lambda note: naming_sender(_("%(name)s is ready to play your tournament match."), note),
        actions=lambda note: [
            Action(_("Go to the tournament"), reverse("tournament", args=[note.data["code"]]), primary=True)
        ],
        topic=Topic.MATCHES,
    )
)
TERMS_CHANGED = register(
    Kind(
        "tournament_terms",
        text=lambda note: _(
            "A tournament that you entered has changed whether it is rated. Say if you still want to play."
        ),
        actions=OPPONENT_READY.actions,
        topic=Topic.MATCHES,
    )
)
MATCH_UNRATED = register(
    Kind(
        "cup_match_unrated",
        text=lambda note: _(
            "Your tournament match is not rated: one of its players cannot play a rated game just now."
        ),
    )
)
CALLED_OFF = register(
    Kind("tournament_cancelled", text=lambda note: _("A tournament that you entered was called off."))
)
TOO_FEW = register(
    Kind(
        "tournament_too_few",
        text=lambda note: _("Too few came to the open cup this time, so it was called off. Thank you for entering."),
        actions=lambda note: [Action(_("The next one"), reverse("tournaments"))],
    )
)


def group_of(tournament_id: int) -> str:
    return f"tournament.{tournament_id}"


def announce(tournament_id: int, tables: dict[str, str | None] | None = None) -> None:
    """That something has changed. `tables`, if given, holds the table of each player who has one, by user id."""
    Tournament.objects.filter(pk=tournament_id).update(revision=F("revision") + 1)
    calls = None if tables is None else {user_id: {"table": code} for user_id, code in tables.items()}
    publish_on_commit(group_of(tournament_id), {"type": "page.changed", "calls": json.dumps(calls)})
