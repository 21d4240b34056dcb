"""Putting ratings right. The ladder does it with new ledger lines, and reverses no result twice."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.refusals import NotAllowed, Refusal
from jackaroo_site.moderation.models import Verb
from jackaroo_site.moderation.selectors.reach import check_power, check_table
from jackaroo_site.moderation.services import cases, log
from leaderboard.models import Rating
from leaderboard.services import corrections

REFUND_REACHES = timedelta(days=14)


@transaction.atomic
def void_match(actor: User, case_id: int, code: str) -> None:
    case = cases.claim(actor, case_id)
    match = case.matches().filter(code=code).first()
    if match is None:
        raise NotAllowed(_("That is not one of this player's ranked matches."))
    check_table(actor, "moderation.correct_ratings", match)
    if not corrections.void_match(match.pk) and match.ended_at:
        raise Refusal(_("That match has nothing left to take back."))
    log.record(actor, Verb.VOID, f"#{match.pk}", case=case)


@transaction.atomic
def refund_victims(actor: User, case_id: int) -> None:
    case = cases.claim(actor, case_id)
    check_power(actor, "moderation.correct_ratings")
    since = timezone.now() - REFUND_REACHES
    lines = corrections.refund_victims(case.subject, since=since) if case.subject else []
    if not lines:
        raise Refusal(_("Nobody has points to get back from this player."))
    players = [line for line in lines if line.rating.kind == Rating.Kind.PLAYER]
    if any(line.rating.user_id == actor.pk for line in players) and not actor.is_superuser:
        raise NotAllowed(_("You are one of the victims, so someone else must refund them."))
    log.record(actor, Verb.REFUND, ", ".join(f"{line.rating.user} {line.change:+d}" for line in players), case=case)
