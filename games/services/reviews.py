"""Asking the coach for a review, and the work that answers. The table of reviews is the queue.

With nobody waiting and the site quiet, the coach reviews a recent match unasked.
"""

import logging
import time
from concurrent.futures import BrokenExecutor
from datetime import timedelta
from functools import partial
from typing import Any

from celery import current_app
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.rate_limits import Quota
from accounts.refusals import NotAllowed, TooFast
from games import thinking
from games.bots import COACH_VERSION
from games.models import Match, Result, Review
from games.services import capacity
from games.signals import match_reviewed

logger = logging.getLogger(__name__)

QUEUE = "coach"
BY_ONE = Quota("reviews", 20, timedelta(hours=1))
BY_AN_ADDRESS = Quota("reviews-by-address", 120, timedelta(hours=1))  # A campus or a mobile network shares one.
LONGEST_QUEUE = 60
HOLD = timedelta(seconds=20)
MOST_ATTEMPTS = 3  # A match that kills its worker must not do so for ever.
GIVE_WAY_SECONDS = 2  # At each report, while people are waiting for bots.
QUIET_TABLES = 25  # With more than this in play, nothing is reviewed unasked.
RECENT_MATCHES = 200  # One that more than this have ended after is skipped.


class _Superseded(Exception):
    """This worker was taken for dead, or its match has been deleted, or it has given way."""


def ask(match: Match, user_id: int | None, address: str, *, afresh: bool = False) -> None:
    """Queue a review, unless the match has one that is made or on its way. Only new work is rationed.

    With `afresh`, one that an older method made gives way to a new one.
    """
    if not (match.ended_at and match.started_at):
        raise NotAllowed(_("A match can be reviewed once it has ended."))
    Review.objects.pending().filter(match=match, asked=False).update(asked=True)
    old = Review.objects.filter(match=match).first()
    is_outdated = afresh and old and old.status == Review.Status.DONE and old.findings["method"] < COACH_VERSION
    if old and not (old.status == Review.Status.FAILED or is_outdated):
        return
    if Review.objects.pending().count() >= LONGEST_QUEUE:
        raise TooFast(_("The coach has too many matches waiting. Try again in a few minutes."))
    if not (BY_ONE.spend(user_id or address) and BY_AN_ADDRESS.spend(address)):
        raise TooFast(_("You have asked for many reviews. Try again within the hour."))
    if old:
        Review.objects.filter(match=match, asked_at=old.asked_at).delete()
    Review.objects.get_or_create(match=match)
    # If this is lost, beat sends another.
    transaction.on_commit(_wake, robust=True)


def work() -> None:
    """Make reviews, oldest first, until none is waiting. If none was, make one unasked."""
    if not Review.objects.pending().exists() and _is_quiet() and (match_id := _unreviewed()):
        Review.objects.get_or_create(match_id=match_id, defaults={"asked": False})
    while review := _take_next():
        # Another attempt may have begun if this one stalls, and then this one's writes must find no row.
        ours = Review.objects.pending().filter(pk=review.pk, asked_at=review.asked_at, attempts=review.attempts)
        try:
            report = partial(_report, ours, asked=review.asked)
            findings = thinking.review(review.match.rule_fields, review.match.record.facts, report)
            _keep(ours, review.match, findings)
        except _Superseded:
            continue
        except BrokenExecutor:  # The helper was killed. Once the hold lapses, this counts as one attempt.
            continue
        except Exception:
            logger.exception("Could not review match %s", review.pk)
            ours.update(status=Review.Status.FAILED, held_until=None)


@transaction.atomic
def _keep(ours: QuerySet[Review], match: Match, findings: dict[str, Any]) -> None:
    packed, summary = Review.pack(findings), Review.summarise(findings)
    if ours.update(status=Review.Status.DONE, packed=packed, summary=summary, percent=100, held_until=None):
        match_reviewed.send(Match, match=match, findings=findings)


def _is_quiet() -> bool:
    playing = Match.objects.live().filter(due_at__isnull=False, deserted_at=None, turn_seconds__isnull=False)
    return not capacity.was_full() and playing.count() <= QUIET_TABLES and not capacity.is_behind()


def _unreviewed() -> int | None:
    """The latest such match of an account, or of a guest who has played another."""
    recent = Match.objects.filter(ended_at__isnull=False).order_by("-ended_at").values("pk")[:RECENT_MATCHES]
    others = Result.objects.filter(user=OuterRef("user")).exclude(pk=OuterRef("pk"))
    results = Result.objects.filter(match__in=recent, match__winner__isnull=False, match__review=None)
    wanted = results.filter(Q(user__nickname="") | Exists(others), user__is_simulated=False)
    return wanted.order_by("-match__ended_at").values_list("match", flat=True).first()


def _wake() -> None:
    current_app.send_task("games.review", queue=QUEUE, retry=False, ignore_result=True)


def _take_next() -> Review | None:
    free = Review.objects.pending().filter(Q(held_until=None) | Q(held_until__lt=timezone.now()))
    while review := free.order_by("-asked", "asked_at").first():
        untouched = free.filter(pk=review.pk, attempts=review.attempts)
        review.attempts += 1
        if review.attempts > MOST_ATTEMPTS:
            untouched.update(status=Review.Status.FAILED, held_until=None)
        elif untouched.update(attempts=review.attempts, percent=0, held_until=timezone.now() + HOLD):
            return review
    return None


def _report(ours: QuerySet[Review], percent: int, *, asked: bool) -> None:
    """Say how far the work has got, and so that its worker lives. An unasked one is dropped if it is in the way."""
    if not asked and (Review.objects.pending().filter(asked=True).exists() or not _is_quiet()):
        ours.filter(asked=False).delete()
    if not ours.update(percent=percent, held_until=timezone.now() + HOLD):
        raise _Superseded
    if capacity.is_behind():
        time.sleep(GIVE_WAY_SECONDS)
