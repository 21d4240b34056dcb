from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Sanction, User
from accounts.refusals import NotAllowed, Refusal
from accounts.services.notifications import notify
from moderation import news
from moderation.models import Appeal, Verb
from moderation.selectors.permissions import check_power
from moderation.services import cases, log, sanctioning


@transaction.atomic
def appeal(user: User, sanction_id: int, text: str) -> Appeal:
    """One that has run out may be appealed too, since it stays on the player's record."""
    sanction = user.sanctions.select_for_update().filter(pk=sanction_id, lifted_at=None).first()
    if sanction is None:
        raise NotAllowed(_("There is no such sanction to appeal."))
    if Appeal.objects.filter(sanction=sanction).exists():
        raise Refusal(_("A sanction can be appealed only once."))
    return Appeal.objects.create(sanction=sanction, text=cases.written(text, Appeal.LONGEST))


@transaction.atomic
def decide(actor: User, appeal_id: int, answer: str, *, granted: bool) -> None:
    sanction = Sanction.objects.select_for_update(of=["self"]).get(appeal=appeal_id)
    check_power(actor, "moderation.change_appeal", sanction.user)
    found = Appeal.objects.get(pk=appeal_id)
    if not found.is_waiting:
        raise Refusal(_("This appeal has been answered already."))
    if granted:
        sanctioning.lift(actor, sanction, answer)
        return
    found.status, found.answer = Appeal.Status.REFUSED, cases.written(answer, Sanction.LONGEST_REASON)
    found.save(update_fields=["status", "answer"])
    log.record(actor, Verb.REFUSE, found.answer, subject=sanction.user, sanction=sanction)
    if sanction.user:
        notify(sanction.user, news.REFUSED)


@transaction.atomic
def reopen(actor: User, appeal_id: int) -> None:
    """One that was turned down waits for an answer again. One that was granted is undone by imposing again."""
    sanction = Sanction.objects.select_for_update(of=["self"]).get(appeal=appeal_id)
    check_power(actor, "moderation.change_appeal", sanction.user)
    found = Appeal.objects.get(pk=appeal_id)
    if found.status != Appeal.Status.REFUSED or sanction.lifted_at:
        raise Refusal(_("That has been undone already, or cannot be."))
    log.record(actor, Verb.REOPEN_APPEAL, subject=sanction.user, sanction=sanction, before={"answer": found.answer})
    found.status, found.answer = Appeal.Status.WAITING, ""
    found.save(update_fields=["status", "answer"])
