"""Adding reports and flags to a player's case."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.rate_limits import Quota
from accounts.refusals import NotAllowed, TooFast
from games.models import ChatLine, Match
from games.selectors import tables
from moderation.models import Case, Examination, Reason, Report
from moderation.selectors.evidence import gather

MOST_REPORTS = {timedelta(hours=1): 6, timedelta(days=1): 15}
GUEST_REPORTS = Quota("guest-reports", 30, timedelta(hours=1))  # From one address, since guests cost nothing.
FLAG_WEIGHT = 0.5
GUEST_SHARE = 0.5
MATCHES_EXAMINED = 20  # At once, of a player who is reported for cheating.
SEVERITY: dict[str, int] = {
    Reason.ABUSE: Case.Severity.HIGH,
    Reason.VOICE: Case.Severity.HIGH,
    Reason.TITLE: Case.Severity.MEDIUM,
    Reason.CHEATING: Case.Severity.HIGH,
    Reason.SHARING: Case.Severity.HIGH,
    Reason.PEEKING: Case.Severity.HIGH,
    Reason.ASSISTED: Case.Severity.HIGH,
    Reason.NAME: Case.Severity.MEDIUM,
    Reason.MEETINGS: Case.Severity.MEDIUM,
    Reason.RESIGNATIONS: Case.Severity.MEDIUM,
}


@transaction.atomic
def report(
    reporter: User,
    subject: User,
    reason: str,
    *,
    match: Match | None = None,
    line_id: int | None = None,
    address: str = "",
) -> Report:
    """With no match it comes from a profile, and the last match that the two shared is the evidence."""
    if reporter == subject:
        raise NotAllowed(_("You cannot report yourself."))
    User.objects.lock(reporter.pk)  # Makes the limits hold across tabs.
    if reason == Reason.VOICE and not (match and match.policy.voice and match.player_for(reporter.pk)):
        raise NotAllowed
    line = _witnessed(reporter, subject, match, line_id)
    match = match or _last_shared(reporter, subject)
    same = reporter.reports_made.filter(case__subject=subject, case__status=Case.Status.OPEN, reason=reason)
    for earlier in same.filter(match=match):
        if earlier.evidence.get("line") == (line and line.pk):
            return earlier
    spend(reporter, address)
    if reason == Reason.CHEATING:
        _have_examined(subject, match)
    by_onlooker = not (match and match.player_for(reporter.pk))
    evidence = gather(subject, match, line, by_onlooker=by_onlooker) | {"line": line and line.pk}
    version = line.version if line else match.version if match else None
    return add(subject, reason, evidence, reporter=reporter, match=match, version=version)


@transaction.atomic
def add(subject: User, reason: str, evidence: dict[str, Any], **fields: Any) -> Report:
    case, _is_new = Case.objects.select_for_update().get_or_create(
        subject=subject, status=Case.Status.OPEN, defaults={"subject_name": subject.name}
    )
    made = case.reports.create(reason=reason, evidence=evidence, **fields)
    weigh(case)
    return made


def weigh(case: Case) -> None:
    """Each separate reporter adds their chance of being right, and each kind of flag a fixed amount."""
    reports = list(case.reports.only("case", "reason", "reporter").order_by("pk"))
    reporters = {each.reporter_id for each in reports if not each.is_flag}
    flags = {each.reason for each in reports if each.is_flag}
    case.reasons = list(dict.fromkeys(each.reason for each in reports))
    case.severity = max((SEVERITY.get(reason, Case.Severity.LOW) for reason in case.reasons), default=Case.Severity.LOW)
    case.reporters = len(reporters)
    case.weight = sum(map(_trust, _with_records(reporters))) + FLAG_WEIGHT * len(flags)
    case.save(update_fields=["reasons", "severity", "reporters", "weight"])


def _with_records(user_ids: set[int | None]) -> list[tuple[str, int, int]]:
    def cases(status: str) -> Count:
        return Count("reports_made__case", filter=Q(reports_made__case__status=status), distinct=True)

    users = User.objects.filter(pk__in=[pk for pk in user_ids if pk]).values("pk", "nickname")
    counted = users.annotate(right=cases(Case.Status.UPHELD), wrong=cases(Case.Status.DISMISSED))
    return list(counted.values_list("nickname", "right", "wrong"))


def _trust(record: tuple[str, int, int]) -> float:
    """A newcomer starts at a half, as if once right and once wrong."""
    is_guest, right, wrong = record
    return (right + 1) / (right + wrong + 2) * (GUEST_SHARE if is_guest else 1)


def _witnessed(reporter: User, subject: User, match: Match | None, line_id: int | None) -> ChatLine | None:
    """Both must have been at the table, and a line must be the subject's own."""
    if match is None:
        if subject.is_guest:  # Who has no profile to be reported from.
            raise NotAllowed
        return None
    said = match.chat.filter(author=subject)
    if not (match.player_for(reporter.pk) or tables.is_open(match)):
        raise NotAllowed
    if not (match.player_for(subject.pk) or said.exists()):
        raise NotAllowed(_("That player was not at this table."))
    return said.filter(pk=line_id).first() if line_id else None


def _have_examined(subject: User, reported: Match | None) -> None:
    """The reported match may be of any kind that offers no hints. If it is still going on, it waits for its end."""
    theirs = Match.objects.filter(players__user=subject).exclude(ended_at__lt=timezone.now() - Examination.KEPT)
    recent = theirs.with_policy("strict_attendance").exclude(started_at=None).order_by("-pk")[:MATCHES_EXAMINED]
    chosen = theirs.filter(pk=reported.pk) if reported and not reported.policy.hints else theirs.none()
    Examination.objects.ask([*chosen.values_list("pk", flat=True), *recent.values_list("pk", flat=True)], urgent=True)


def _last_shared(reporter: User, subject: User) -> Match | None:
    shared = Match.objects.filter(players__user=reporter).filter(players__user=subject)
    return shared.exclude(started_at=None).order_by("-pk").first()


def spend(reporter: User, address: str) -> None:
    now, made = timezone.now(), reporter.reports_made
    is_spent = any(made.filter(made_at__gt=now - period).count() >= most for period, most in MOST_REPORTS.items())
    if is_spent or (reporter.is_guest and not GUEST_REPORTS.spend(address)):
        raise TooFast(_("You have sent many reports, and we have them all. Try again later."))
