"""Where moderation hears of accounts, ranked matches, chat and new names."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from allauth.account.signals import email_confirmed, user_signed_up
from celery import current_app
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts import signals
from accounts.models import User
from accounts.models.sanction import Sanction
from accounts.rate_limits import Quota
from accounts.refusals import NotAllowed
from accounts.selectors import mailboxes
from accounts.selectors.sanctions import NO_CHAT, check, in_force
from accounts.services import sanctions
from games.models import Match
from games.signals import about_to_chat, match_finished
from leaderboard.signals import match_made
from moderation import middleware
from moderation.models import (
    Appeal,
    Case,
    Examination,
    Finding,
    Party,
    PendingEnforcement,
    QueueAddress,
    StaffAction,
    Word,
)
from moderation.selectors.words import any_stops, words_in
from moderation.services import filing, flags


@receiver(signals.guest_merging)
def keep_cases(guest: User, user: User, **kwargs: Any) -> None:
    for case in guest.cases.filter(status=Case.Status.OPEN):
        _hand_over(case, user)
    guest.cases.update(subject=user)
    guest.reports_made.update(reporter=user)
    StaffAction.objects.filter(subject=guest).update(subject=user)
    Party.objects.filter(user=guest).update(user=user)
    guest.findings.exclude(other=user).update(user=user)
    Finding.objects.filter(other=guest).exclude(user=user).update(other=user)
    # The account may have sockets open elsewhere. Either receiver may have run first.
    _announce(in_force(guest.pk, Sanction.LOCKOUTS) | in_force(user.pk, Sanction.LOCKOUTS))


@receiver(signals.account_deleting)
def remember_open_case(user: User, **kwargs: Any) -> None:
    """Otherwise deleting the account before a moderator looks would be a way out."""
    if hashes := mailboxes.left_by(user):
        user.cases.filter(status=Case.Status.OPEN, mailbox="").update(mailbox=hashes[0])


@receiver(user_signed_up)
def recognise_newcomer(user: User, **kwargs: Any) -> None:
    _recognise(user)


@receiver(email_confirmed)
def recognise_address(email_address: Any, **kwargs: Any) -> None:
    _recognise(email_address.user)


@receiver(signals.entering)
def turn_away(request: HttpRequest, user: User | None, **kwargs: Any) -> None:
    """Signing in is always allowed, to read why and to appeal. So is a guest's sign-up, which the sanction follows."""
    if user is None and not hasattr(request, "guest") and middleware.is_marked(request):
        raise NotAllowed(_("A suspended or banned account has used this browser, so it cannot start a new one."))


@receiver(signals.data_requested)
def export(user: User, **kwargs: Any) -> dict[str, Any]:
    """Reports about the user are left out: they would show who made them. So are the fair-play scores, and the casual
    matches that were checked, since only a report has one checked.
    """
    checked = Match.objects.with_policy("strict_attendance").filter(pk__in=user.findings.values("match"))
    reports = [
        {"reason": made.reason, "made_at": made.made_at, "player": made.case.subject and made.case.subject.name}
        for made in user.reports_made.select_related("case__subject").order_by("pk")
    ]
    appeals = Appeal.objects.filter(sanction__user=user).order_by("pk").values("text", "made_at", "status", "answer")
    addresses = QueueAddress.objects.filter(user=user).order_by("pk").values("at", hashed_address=F("address"))
    touched = Party.objects.filter(user=user).values("change", at=F("entry__at"), action=F("entry__verb"))
    return {
        "reports_made": reports,
        "appeals": list(appeals),
        "ranked_addresses": list(addresses),
        "matches_checked": sorted(checked.values_list("code", flat=True)),
        "moderators_corrections": list(touched),
    }


@transaction.atomic
def _recognise(user: User) -> None:
    _announce(sanctions.inherit(user))
    for case in Case.objects.filter(subject=None, mailbox__in=mailboxes.owned_by(user)):
        _hand_over(case, user)


def _hand_over(case: Case, user: User) -> None:
    """A player has one open case, so two become one. It keeps its hash, since the new account may be a decoy."""
    if own := user.cases.select_for_update().filter(status=Case.Status.OPEN).first():
        case.reports.update(case=own)
        case.notes.update(case=own)
        user.cases.filter(pk=own.pk, mailbox="").update(mailbox=case.mailbox)
        StaffAction.objects.filter(case_number=case.pk).update(case_number=own.pk)
        case.delete()
        filing.weigh(own)
    else:
        Case.objects.filter(pk=case.pk).update(subject=user)


def _announce(found: Iterable[Sanction]) -> None:
    PendingEnforcement.objects.bulk_create(
        PendingEnforcement(sanction=sanction, event=PendingEnforcement.Event.IMPOSED) for sanction in found
    )


@receiver(match_made)
def note_addresses(match: Match, addresses: dict[int, str], **kwargs: Any) -> None:
    seen = [QueueAddress(match=match, user_id=user, address=address) for user, address in addresses.items() if address]
    QueueAddress.objects.bulk_create(seen)


@receiver(match_finished)
def have_it_examined(match: Match, **kwargs: Any) -> None:
    """The work comes afterwards, so that no fault here can hold up a result."""
    if match.policy.strict_attendance and match.started_at:
        Examination.objects.ask([match.pk])
    if match.policy.rated and match.winner is not None:
        transaction.on_commit(
            lambda: current_app.send_task("moderation.examine", (match.pk,), retry=False), robust=True
        )


FLAGS = Quota("word-flags", 5, timedelta(minutes=1))  # A line that is stopped counts towards no other limit.


class Filtered(NotAllowed):
    code = "filtered"
    message = _("That message was not sent: it has a word that is not allowed here.")


@receiver(about_to_chat)
def screen_line(author: User, match: Match, text: str, **kwargs: Any) -> None:
    check(author.pk, NO_CHAT)
    if not (text and (words := words_in(text, Word.Place.CHAT))):
        return
    if FLAGS.spend(author.pk):
        # A task, and at once: the refusal rolls back whatever is written here.
        found = (author.pk, match.pk, text, [word.text for word in words], any_stops(words))
        current_app.send_task("moderation.flag_words", found, retry=False)
    if any_stops(words):
        raise Filtered


@receiver(signals.name_proposed)
def screen_name(name: str, **kwargs: Any) -> None:
    if any_stops(words_in(name, Word.Place.NAMES)):
        raise ValidationError(_("That name is not allowed here. Choose another."), code="forbidden")


@receiver([user_signed_up, signals.name_chosen])
def flag_new_name(user: User, **kwargs: Any) -> None:
    flags.flag_name(user)
