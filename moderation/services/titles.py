"""The names of clubs and tournaments, and a club's pinned notice. A report on one is a report on whoever wrote it."""

from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.refusals import NotAllowed, Refusal
from clubs.models import Club, Role
from clubs.selectors import membership
from moderation.models import Case, Reason, Verb
from moderation.services import cases, filing, log
from tournaments.models import Tournament
from tournaments.selectors.finding import visible


@transaction.atomic
def report(reporter: User, of: str, key: str, *, address: str) -> None:
    """`key` is whatever let the reporter see the name: a code, or a club's link to join by."""
    named, author = {"club": _club, "notice": _notice}.get(of, _tournament)(reporter, key)
    if author is None or author == reporter:
        raise NotAllowed
    User.objects.lock(reporter.pk)
    evidence = {"name": author.name, "title": named.name, "of": named._meta.model_name, "id": named.pk}
    if isinstance(named, Club) and of == "notice":
        evidence |= {"title": named.notice, "of": of}
    earlier = reporter.reports_made.filter(case__subject=author, case__status=Case.Status.OPEN, reason=Reason.TITLE)
    if evidence not in earlier.values_list("evidence", flat=True):
        filing.spend(reporter, address)
        filing.add(author, Reason.TITLE, evidence, reporter=reporter)


@transaction.atomic
def remove(actor: User, case_id: int, report_id: int) -> None:
    """The name becomes a number. A club's owner can give it another."""
    case = cases.claim(actor, case_id)
    found = case.reports.filter(pk=report_id, reason=Reason.TITLE).values_list("evidence", flat=True).first()
    if not (found and _blank(found)):
        raise Refusal(_("That name is no longer in use."))
    log.record(actor, Verb.REMOVE_TITLE, found["title"], case=case)


def _blank(evidence: dict[str, Any]) -> int:
    pk, title = evidence["id"], evidence["title"]
    if evidence["of"] == "notice":
        return Club.objects.filter(pk=pk, notice=title).update(notice="")
    rows = Club.objects.all() if evidence["of"] == "club" else Tournament.objects.all()
    return rows.filter(pk=pk, name=title).update(name=f"#{pk}")


def _notice(reporter: User, key: str) -> tuple[Club, User | None]:
    club = Club.objects.filter(code=key).exclude(notice="").first()
    if not (club and membership(club, reporter.pk)):
        raise NotAllowed
    return club, club.notice_by


def _club(reporter: User, key: str) -> tuple[Club, User | None]:
    club = Club.objects.filter(Q(code=key) | Q(invitation=key)).first()
    if not (club and (club.is_listed or club.invitation == key or membership(club, reporter.pk))):
        raise NotAllowed
    return club, club.named_by or club.memberships.get(role=Role.OWNER).user


def _tournament(reporter: User, key: str) -> tuple[Tournament, User | None]:
    if not (tournament := visible(key, reporter.pk)):
        raise NotAllowed
    return tournament, tournament.organiser
