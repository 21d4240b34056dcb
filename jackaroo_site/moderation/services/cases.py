"""Working on a case."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.refusals import BadMessage, Refusal
from accounts.services.notifications import notify
from accounts.text import one_line
from jackaroo_site.moderation import news
from jackaroo_site.moderation.models import Case, Entry, Note, Verb
from jackaroo_site.moderation.selectors.reach import check_power
from jackaroo_site.moderation.services import log

ACTIONS = (Verb.IMPOSE, Verb.VOID, Verb.REFUND)


@transaction.atomic
def claim(actor: User, case_id: int) -> Case:
    """The first step of every action on a case, which it leaves locked."""
    case = _locked(actor, case_id)
    if not case.is_open:
        raise Refusal(_("This case is closed already."))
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
def close(actor: User, case_id: int) -> None:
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
    return Entry.objects.filter(case_number=case.pk, verb__in=ACTIONS).exists()


def written(text: str, longest: int) -> str:
    """What somebody typed, tidied. Nothing is cut off unasked."""
    text = one_line(text)
    if not 0 < len(text) <= longest:
        raise BadMessage(_("Write something, and keep it to %(longest)d characters.") % {"longest": longest})
    return text


def _locked(actor: User, case_id: int) -> Case:
    case = Case.objects.select_for_update().get(pk=case_id)
    check_power(actor, "moderation.change_case", case.subject)
    return case
