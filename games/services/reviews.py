"""Asking the coach for a review, and the work that answers. The table of reviews is the queue; see docs/coach.md."""

import logging
import threading
import time
from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from celery import current_app
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.quotas import Quota
from accounts.refusals import NotAllowed, TooFast
from games.engine.facts import Fact
from games.models import Match
from games.models.review import Review
from games.selectors.schedule import By

if TYPE_CHECKING:
    from games.bots import coach

logger = logging.getLogger(__name__)

QUEUE = "coach"
BY_ONE = Quota("reviews", 20, timedelta(hours=1))
BY_AN_ADDRESS = Quota("reviews-by-address", 120, timedelta(hours=1))  # A campus or a mobile network shares one.
LONGEST_QUEUE = 60
HOLD = timedelta(seconds=20)
MOST_ATTEMPTS = 3  # A match that kills its worker must not do so for ever.
REPORT_SECONDS = 0.4


class _Superseded(Exception):
    """This worker was taken for dead, or its match has been deleted."""


def ask(match: Match, user_id: int | None, address: str) -> None:
    """Queue a review, unless the match has one that is made or on its way. Only new work is rationed."""
    if not (match.ended_at and match.started_at):
        raise NotAllowed(_("A match can be reviewed once it has ended."))
    reviews = Review.objects.filter(match=match)
    if reviews.exclude(status=Review.Status.FAILED).exists():
        return
    if Review.objects.pending().count() >= LONGEST_QUEUE:
        raise TooFast(_("The coach has too many matches waiting. Try again in a few minutes."))
    if not (BY_ONE.spend(user_id or address) and BY_AN_ADDRESS.spend(address)):
        raise TooFast(_("You have asked for many reviews. Try again within the hour."))
    reviews.filter(status=Review.Status.FAILED).delete()
    Review.objects.get_or_create(match=match)
    # If this is lost, beat sends another.
    transaction.on_commit(_wake, robust=True)


def work() -> None:
    """Make reviews, oldest first, until none is waiting."""
    while review := _take_next():
        # Another attempt may have begun if this one stalls, and then this one's writes must find no row.
        ours = Review.objects.pending().filter(pk=review.pk, asked_at=review.asked_at, attempts=review.attempts)
        try:
            packed = Review.pack(_analyse(review.match, _Progress(ours)))
        except _Superseded:
            continue
        except Exception:
            logger.exception("Could not review match %s", review.pk)
            ours.update(status=Review.Status.FAILED, held_until=None)
        else:
            ours.update(status=Review.Status.DONE, packed=packed, percent=100, held_until=None)


def _wake() -> None:
    current_app.send_task("games.review", queue=QUEUE, retry=False, ignore_result=True)


def _take_next() -> Review | None:
    free = Review.objects.pending().filter(Q(held_until=None) | Q(held_until__lt=timezone.now()))
    while review := free.order_by("asked_at").first():
        untouched = free.filter(pk=review.pk, attempts=review.attempts)
        review.attempts += 1
        if review.attempts > MOST_ATTEMPTS:
            untouched.update(status=Review.Status.FAILED, held_until=None)
        elif untouched.update(attempts=review.attempts, percent=0, held_until=timezone.now() + HOLD):
            return review
    return None


class _Progress:
    """Called after each turn: says how far the work has got, and so that its worker lives."""

    def __init__(self, ours: QuerySet[Review]) -> None:
        self.ours = ours
        self.reported_at = self.resumed_at = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if now - self.reported_at >= REPORT_SECONDS:
            self.reported_at = now
            if not self.ours.update(percent=99 * done // total, held_until=timezone.now() + HOLD):
                raise _Superseded
        # A worker in a thread shares the interpreter with every table, so it rests for as long as it has worked.
        if threading.current_thread() is not threading.main_thread():
            time.sleep(min(now - self.resumed_at, REPORT_SECONDS))
        self.resumed_at = time.monotonic()


def _analyse(match: Match, progress: _Progress) -> dict[str, Any]:
    from games.bots import coach  # It loads NumPy, which a web process can do without.

    facts = match.record.facts
    return _worth_keeping(coach.review_match(match.rules, facts, progress), facts)


def _worth_keeping(review: "coach.Review", facts: Sequence[Fact]) -> dict[str, Any]:
    """Every other option is kept only for a graded move. What a bot played for a person is not that person's error."""
    people = {fact["seat"] for fact in facts if fact.get("by") == By.PLAYER.value}
    own = [one for one in review["decisions"] if one["by"] == By.PLAYER.value or one["seat"] not in people]
    return {
        "method": review["version"],
        "chances": [point["match"] for point in review["graph"]],
        "losses": {one["version"]: one["lost"] for one in own},
        "errors": [one for one in own if one["grade"]],
        "players": review["players"],
        "luck": review["luck"],
    }
