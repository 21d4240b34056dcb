"""Working on a case."""

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.refusals import BadMessage, Refusal
from accounts.services.notifications import notify, withdraw
from accounts.text import one_line
from moderation import news
from moderation.models import Case, Note, StaffAction, Verb
from moderation.selectors.permissions import check_power
from moderation.services import filing, log

ACTIONS = (Verb.IMPOSE, Verb.VOID, Verb.REFUND, Verb.REMOVE_TITLE)


@transaction.atomic
def open_for(actor: User, subject: User) -> Case:
    """The player's open case. If nobody has reported them, a new one, which the moderator holds."""
    check_power(actor, "moderation.change_case", subject)
    case, is_new = subject.cases.get_or_create(status=Case.Status.OPEN, defaults={"subject_name": subject.name})
    if is_new:
        log.record(actor, Verb.OPEN, case=case)
        claim(actor, case.pk)
    return case


@transaction.atomic
def reopen(actor: User, case_id: int) -> None:
    """Whatever was imposed stays in force. Its reporters are again told only that it is with the moderators."""
    case = _locked(actor, case_id)
    if case.is_open:
        raise Refusal(_("This case is open already."))
    was = case.status
    case.status, case.opened_at, case.closed_at = Case.Status.OPEN, timezone.now(), None
    case.claimed_by, case.claimed_at = actor, timezone.now()
    try:
        with transaction.atomic():
            case.save()
    except IntegrityError as error:
        raise Refusal(_("This player has a newer case that is open. Carry on there.")) from error
    filing.weigh(case)
    withdraw(news.ACTED, str(case.pk))
    log.record(actor, Verb.REOPEN, case=case, before={"status": was})


def claim_unless_upheld(actor: User, case_id: int) -> Case:
    """Ratings can still be put right after a case has been closed with action."""
    case = _locked(actor, case_id)
    return case if case.status == Case.Status.UPHELD else claim(actor, case_id)


@transaction.atomic
def claim(actor: User | None, case_id: int) -> Case:
    """The first step of every action on a case, which it leaves locked. The shell, with no actor, needs no claim."""
    case = _locked(actor, case_id)
    if not case.is_open:
        raise Refusal(_("This case is closed already."))
    if actor is None:
        return case
    if case.holder and case.holder != actor:
        raise Refusal(_("Another moderator is working on this case."))
    if not case.holder:
        log.record(actor, Verb.CLAIM, case=case)
    case.claimed_by, case.claimed_at = actor, timezone.now()
    case.save(update_fields=["claimed_by", "claimed_at"])
    return case


@transaction.atomic
def release(actor: User, case_id: int) -> None:
    case = _locked(actor, case_id)
    if case.holder == actor:
        case.claimed_by = case.claimed_at = None
        case.save(update_fields=["claimed_by", "claimed_at"])
        log.record(actor, Verb.RELEASE, case=case)


@transaction.atomic
def add_note(actor: User, case_id: int, text: str) -> None:
    """A note needs no claim, so that one moderator can advise another."""
    case = _locked(actor, case_id)
    case.notes.create(author=actor, text=written(text, Note.LONGEST))
    log.record(actor, Verb.NOTE, case=case)


@transaction.atomic
def close(actor: User | None, case_id: int) -> None:
    """As upheld if anything was done since it was opened, whether here, on the player's page or from the shell."""
    case = claim(actor, case_id)
    is_upheld = has_action(case)
    case.status = Case.Status.UPHELD if is_upheld else Case.Status.DISMISSED
    case.closed_at, case.mailbox = timezone.now(), ""
    case.save(update_fields=["status", "closed_at", "mailbox"])
    log.record(actor, Verb.UPHOLD if is_upheld else Verb.DISMISS, case=case)
    if is_upheld:
        for reporter in User.objects.filter(pk__in=case.reports.values("reporter")):
            notify(reporter, news.ACTED, subject=str(case.pk))


def has_action(case: Case) -> bool:
    """Not counting what has since been undone or lifted."""
    return StaffAction.objects.filter(
        case_number=case.pk, verb__in=ACTIONS, undone_by=None, sanction__lifted_at=None
    ).exists()


def written(text: str, longest: int) -> str:
    """What somebody typed, tidied. Nothing is cut off unasked."""
    text = one_line(text)
    if not 0 < len(text) <= longest:
        raise BadMessage(_("Write something, and keep it to %(longest)d characters.") % {"longest": longest})
    return text


def _locked(actor: User | None, case_id: int) -> Case:
    case = Case.objects.select_for_update().get(pk=case_id)
    is_peer = actor is not None and actor.is_superuser and actor != case.subject
    check_power(actor, "moderation.change_case", None if is_peer else case.subject)
    return case
