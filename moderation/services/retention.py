"""How long each thing is kept. The privacy page reads these figures."""

from datetime import timedelta

from django.utils import timezone

from accounts.services import sanctions
from leaderboard.models import FormerConduct
from leaderboard.services import conduct
from moderation.models import Case, Examination, Finding, QueueAddress, StaffAction

CASES = timedelta(days=180)  # From when a case is closed or, if it never is, from its last report.
LOG = timedelta(days=730)
ADDRESSES = timedelta(days=7)
UNEXAMINED = timedelta(days=14)  # A site that has had no time for a match in so long gives up on it.


def forget_old() -> None:
    now = timezone.now()
    Case.objects.filter(closed_at__lt=now - CASES).delete()
    Case.objects.filter(closed_at=None, opened_at__lt=now - CASES).exclude(reports__made_at__gte=now - CASES).delete()
    StaffAction.objects.filter(at__lt=now - LOG).delete()
    QueueAddress.objects.filter(at__lt=now - ADDRESSES).delete()
    Examination.objects.pending().filter(asked_at__lt=now - UNEXAMINED).delete()
    for model in (Examination, Finding):
        model.objects.filter(match__ended_at__lt=now - Examination.KEPT).delete()
    sanctions.forget_old()
    conduct.forget_faded()


def in_days() -> dict[str, int]:
    kept = {"cases": CASES, "log": LOG, "addresses": ADDRESSES, "sanctions": sanctions.KEPT_AFTER_END}
    kept |= {"marks": FormerConduct.KEPT, "findings": Examination.KEPT}
    return {name: period.days for name, period in kept.items()}
