"""Putting ratings right. The ladder does it with new ledger lines."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.refusals import NotAllowed, Refusal
from games.models import Match
from leaderboard import models as ladder
from leaderboard.services import corrections
from moderation.models import Case, StaffAction, Verb
from moderation.selectors.permissions import check_power, check_table
from moderation.services import cases, log

REFUND_REACHES = timedelta(days=14)


@transaction.atomic
def void_match(actor: User, case_id: int, code: str) -> None:
    case = cases.claim_unless_upheld(actor, case_id)
    check_power(actor, "moderation.correct_ratings", case.subject)
    match = case.matches().filter(code=code).first()
    if match is None:
        raise NotAllowed(_("That is not one of this player's ranked matches."))
    check_table(actor, "moderation.correct_ratings", match)
    lines = corrections.void_match(match.pk)
    if not lines and match.ended_at:
        raise Refusal(_("That match has nothing left to take back."))
    parties = dict.fromkeys(player.user_id for player in match.humans if player.user_id) | changes_in(lines)
    log.record(actor, Verb.VOID, case=case, parties=parties, matches=[match.pk], ledger=[line.pk for line in lines])


@transaction.atomic
def refund_victims(actor: User, case_id: int) -> None:
    case = cases.claim_unless_upheld(actor, case_id)
    check_power(actor, "moderation.correct_ratings", case.subject)
    since = timezone.now() - REFUND_REACHES
    lines = corrections.refund_victims(case.subject, since=since) if case.subject else []
    if not lines:
        raise Refusal(_("Nobody has points to get back from this player."))
    if actor.pk in changes_in(lines) and not actor.is_superuser:
        raise NotAllowed(_("You are one of the victims, so someone else must refund them."))
    _record(actor, Verb.REFUND, lines, case=case)


@transaction.atomic
def undo(actor: User, entry: StaffAction) -> None:
    """Put back the results that this entry's void or refund reversed."""
    check_power(actor, "moderation.correct_ratings", entry.subject)
    case = Case.objects.filter(pk=entry.case_number).first() if entry.case_number else None
    if case and case.is_open:
        cases.claim(actor, case.pk)
    if entry.verb == Verb.VOID:
        check_table(actor, "moderation.correct_ratings", Match.objects.get(pk=entry.trail["matches"][0]))
    elif not actor.is_superuser and entry.parties.filter(user=actor).exists():
        raise NotAllowed(_("You cannot act on yourself or on other staff."))
    _record(actor, Verb.RESTORE, corrections.restore(entry.trail["ledger"]), case=case, undoes=entry)


def refundable(case: Case) -> QuerySet[ladder.RatingChange]:
    if case.subject is None:
        return ladder.RatingChange.objects.none()
    losses = corrections.refundable(case.subject, since=timezone.now() - REFUND_REACHES)
    return losses.select_related("rating").order_by("pk")


def changes_in(lines: Iterable[ladder.RatingChange]) -> dict[int, int]:
    """What these lines come to for each player, by user id. A pair's rating is nobody's own."""
    changes: Counter[int] = Counter()
    for line in lines:
        if line.rating.kind == ladder.Rating.Kind.PLAYER and line.rating.user_id:
            changes[line.rating.user_id] += line.change
    return dict(changes)


def _record(
    actor: User, verb: Verb, lines: list[ladder.RatingChange], case: Case | None, undoes: StaffAction | None = None
) -> None:
    log.record(
        actor,
        verb,
        subject=undoes.subject if undoes else None,
        case=case,
        undoes=undoes,
        parties=changes_in(lines),
        matches=sorted({line.match_id for line in lines}),
        ledger=[line.pk for line in lines],
    )
