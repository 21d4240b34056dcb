"""Ending a table that cannot go on."""

import logging

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Sanction, User
from accounts.refusals import Refusal
from games import engine
from games.engine.snapshot import dump_rules, load_rules
from games.models import Match
from games.selectors import messages
from games.services import turns
from moderation.models import Verb
from moderation.selectors.permissions import check_table
from moderation.services import cases, log

logger = logging.getLogger(__name__)


@transaction.atomic
def end(actor: User, match_id: int, reason: str) -> None:
    """It ends as void: nobody wins, loses or is blamed."""
    match = Match.objects.lock(match_id)
    check_table(actor, "moderation.end_table", match)
    reason = cases.written(reason, Sanction.LONGEST_REASON)
    if match.ended_at:
        raise Refusal(_("This table has ended already."))
    parties = dict.fromkeys(player.user_id for player in match.humans if player.user_id)
    try:
        with transaction.atomic():
            messages.announcement(match)  # Its players could not be told of an end that cannot be shown.
            turns.end(match, winner=None, void=True)
    except Exception as error:
        logger.warning("Match %s is broken (%s), and ends without a record", match_id, type(error).__name__)
        turns.end(_emptied(match_id), winner=None, void=True)
    log.record(actor, Verb.END_TABLE, reason, parties=parties, matches=[match_id])


def _emptied(match_id: int) -> Match:
    """As if it had never been dealt."""
    match = Match.objects.get(pk=match_id)
    try:
        load_rules(match.rule_fields)
    except Exception:
        match.rule_fields = dump_rules(engine.CLASSIC)
    match.snapshot = match.started_at = None
    match.save(update_fields=["rule_fields", "snapshot", "started_at"])
    match.turns.all().delete()
    return match
