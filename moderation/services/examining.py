"""The fair-play checks of finished matches, a deal at a time. They open cases, and never impose anything."""

import logging
import time
from concurrent.futures import BrokenExecutor
from dataclasses import asdict

from django.db import transaction

from games import processes
from games.bots import fairplay
from games.bots.fairplay import Question, Score, Sign
from games.models import Match, Review
from games.services import capacity
from moderation.models import Examination, Finding
from moderation.selectors import suspicions
from moderation.services import filing

logger = logging.getLogger(__name__)

SECONDS_A_RUN = 4  # Then whatever else is on the coach's queue has its turn. Beat starts the next run.
MOST_ATTEMPTS = 5  # A deal that kills its worker must not do so for ever.


def work() -> None:
    until = time.monotonic() + SECONDS_A_RUN
    while time.monotonic() < until and (examination := _next()):
        advance(examination)


def _next() -> Examination | None:
    waiting = Examination.objects.pending().filter(match__record__isnull=False)
    first = waiting.select_related("match__record").order_by("-is_urgent", "asked_at").first()
    if first is None or capacity.is_behind() or (not first.is_urgent and Review.objects.pending().exists()):
        return None
    return first


def advance(examination: Examination) -> None:
    """Examine its next deal. If another worker does so first, the writes here find no row."""
    match, number = examination.match, examination.deals_done
    ours = Examination.objects.pending().filter(pk=match.pk, deals_done=number)
    if examination.attempts >= MOST_ATTEMPTS:
        ours.update(status=Examination.Status.FAILED)
        return
    ours.update(attempts=examination.attempts + 1)
    facts = match.record.facts
    asked = fairplay.questions(sorted({fact["seat"] for fact in facts if fact.get("by") == "player"}))
    scores: list[Score] = []
    try:
        if asked:
            scores = processes.background.run(fairplay.examine_deal, match.rule_fields, facts, asked, number)
    except BrokenExecutor:  # The helper was killed, and the attempt is counted.
        return
    except Exception:
        logger.exception("Could not examine match %s", match.pk)
        ours.update(status=Examination.Status.FAILED)
        return
    if number:
        scores = [Score(**so_far) + score for so_far, score in zip(examination.scores, scores, strict=True)]
    if asked and number + 1 < fairplay.deals_in(facts):
        ours.update(deals_done=number + 1, attempts=0, scores=[asdict(score) for score in scores])
        return
    with transaction.atomic():
        if ours.update(status=Examination.Status.DONE, scores=[]):
            for finding in Finding.objects.bulk_create(_findings(match, dict(zip(asked, scores, strict=True)))):
                _flag_if_enough(finding)


def _findings(match: Match, scores: dict[Question, Score]) -> list[Finding]:
    """Each partner has a copy of the pair's. Nothing is kept about a player whose account has gone.

    At a casual table a seat can change hands, and only a seed shows that its player made all of its moves.
    """
    throughout = (player for player in match.humans if match.policy.strict_attendance or player.seed)
    users = {player.seat: player.user for player in throughout if player.user}
    pairs = [one for one in scores if one.sign == Sign.SHARING]
    mirrored = {Question(one.sign, match.rules.opposite(one.seat), one.seat): scores[one] for one in pairs}
    return [
        Finding(
            match=match,
            user=users[seat],
            other=None if other is None else users[other],
            sign=sign,
            choices=score.choices,
            fitting=score.fitting,
            gain=score.gain,
            moments=score.moments,
        )
        for (sign, seat, other), score in (scores | mirrored).items()
        if score.choices and seat in users and (other is None or other in users)
    ]


def _flag_if_enough(latest: Finding) -> None:
    series = suspicions.unfiled(latest.user).filter(sign=latest.sign, other=latest.other)
    if fairplay.odds(series.values_list("gain", flat=True)) >= fairplay.ENOUGH[Sign(latest.sign)]:
        found = suspicions.summed_up(series)
        series.update(is_filed=True)
        filing.add(latest.user, found["reason"], {"name": latest.user.name, "fair_play": found}, match=latest.match)
