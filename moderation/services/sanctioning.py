"""Imposing and lifting, for a moderator's button and for the shell alike. No actor means the shell."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Sanction, User
from accounts.refusals import Refusal
from accounts.selectors.sanctions import in_force
from accounts.services import sanctions
from accounts.text import one_line
from moderation.models import Appeal, Case, PendingEnforcement, Verb
from moderation.selectors.permissions import check_power
from moderation.services import cases, log

DOUBLE_TAP = timedelta(seconds=30)


@transaction.atomic
def impose(actor: User | None, subject: User, kind: str, reason: str, *, lasts: timedelta | None = None) -> Sanction:
    """It counts towards the player's open case, if there is one, and so respects a claim on it."""
    check_power(actor, "accounts.add_sanction", subject)
    case = subject.cases.filter(status=Case.Status.OPEN).first()
    if case and actor:
        cases.claim(actor, case.pk)
    recent = in_force(subject.pk, [kind]).filter(reason=one_line(reason), imposed_at__gt=timezone.now() - DOUBLE_TAP)
    for twin in recent:
        if kind in Sanction.DEMANDS or (twin.ends_at and twin.ends_at - twin.imposed_at) == lasts:
            return twin
    return _impose(actor, subject, case, kind, reason, lasts)


@transaction.atomic
def impose_in_case(actor: User, case_id: int, kind: str, reason: str, *, lasts: timedelta | None = None) -> Sanction:
    """If the account has been deleted, the sanction waits for its e-mail address to come back."""
    case = cases.claim(actor, case_id)
    if case.subject:
        return impose(actor, case.subject, kind, reason, lasts=lasts)
    check_power(actor, "accounts.add_sanction")
    if not case.mailbox or kind == Sanction.Kind.RENAME:
        raise Refusal(_("The account is deleted, so that would reach nobody."))
    return _impose(actor, None, case, kind, reason, lasts)


@transaction.atomic
def lift(actor: User | None, sanction: Sanction, reason: str) -> None:
    """It also lifts the copies that other accounts on the same inbox were given, and answers waiting appeals."""
    check_power(actor, "accounts.change_sanction", sanction.user)
    reason = cases.written(reason, Sanction.LONGEST_REASON)
    for each in [sanction, *sanction.copies.order_by("pk")]:
        _lift(actor, each, reason)


@transaction.atomic
def impose_again(actor: User, sanction: Sanction) -> Sanction:
    """Undoes a lifting: a new sanction with the same reason and the same end."""
    if not (sanction.user and can_impose_again(sanction)):
        raise Refusal(_("That has been undone already, or cannot be."))
    lasts = sanction.ends_at - timezone.now() if sanction.ends_at else None
    return impose(actor, sanction.user, sanction.kind, sanction.reason, lasts=lasts)


def can_impose_again(sanction: Sanction) -> bool:
    has_time_left = not sanction.met_at and (sanction.ends_at is None or sanction.ends_at > timezone.now())
    if not (sanction.user_id and sanction.lifted_at and has_time_left):
        return False
    return not in_force(sanction.user_id, [sanction.kind]).filter(reason=sanction.reason).exists()


def _renaming(name: str | None, user: User | None) -> dict[str, Any]:
    """For the log, if the user no longer has that name."""
    return {"before": {"name": name}, "after": {"name": user.name}} if user and user.name != name else {}


def _lift(actor: User | None, sanction: Sanction, reason: str) -> None:
    name = sanction.user.name if sanction.user else None
    if not sanctions.lift(sanction):
        return
    appeal = Appeal.objects.filter(sanction=sanction, status=Appeal.Status.WAITING)
    verb = Verb.GRANT if appeal.update(status=Appeal.Status.GRANTED, answer=reason) else Verb.LIFT
    log.record(actor, verb, reason, subject=sanction.user, sanction=sanction, **_renaming(name, sanction.user))
    PendingEnforcement.objects.create(sanction=sanction, event=PendingEnforcement.Event.LIFTED)


def _impose(
    actor: User | None, subject: User | None, case: Case | None, kind: str, reason: str, lasts: timedelta | None
) -> Sanction:
    name = subject.name if subject else None
    sanction = sanctions.impose(subject, kind, reason, lasts=lasts)
    if case and case.mailbox:
        sanctions.mark([sanction], [case.mailbox])
    log.record(
        actor, Verb.IMPOSE, sanction.reason, subject=subject, case=case, sanction=sanction, **_renaming(name, subject)
    )
    PendingEnforcement.objects.create(sanction=sanction, event=PendingEnforcement.Event.IMPOSED)
    return sanction
