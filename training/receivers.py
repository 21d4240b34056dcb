from typing import Any

from django.db.models import F
from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from games.models import Match
from games.signals import match_finished, match_reviewed
from training.models import Mistake, Progress
from training.services import mistakes, solo, solving


@receiver(match_finished)
def rate_solo_game(match: Match, **kwargs: Any) -> None:
    if match.policy.solo:
        solo.settle(match)


@receiver(match_reviewed)
def note_mistakes(match: Match, findings: dict[str, Any], **kwargs: Any) -> None:
    """They belong to a player's results, and so follow those to an account, and go with them."""
    mistakes.note(match, findings)


@receiver(signals.guest_merging)
def keep_progress(guest: User, user: User, **kwargs: Any) -> None:
    """Both ratings are worked out again, as if one person had played everything in its order."""
    if not Progress.objects.filter(user=guest).exists():
        return
    progress = Progress.objects.lock(user.pk)
    solo.recount(progress, [guest.pk, user.pk])
    solving.hand_over(guest, user, progress)
    progress.save()


@receiver(signals.data_requested)
def export(user: User, **kwargs: Any) -> dict[str, Any]:
    fields = ("beaten", "solo_rating", "solo_games", "puzzle_rating", "puzzles", "shows_accuracy")
    attempts = user.attempts.order_by("pk").values("puzzle", "day", "misses", "solved", "change", "begun_at")
    own = Mistake.objects.filter(result__user=user).order_by("pk")
    results = user.results.order_by("pk")
    return {
        "training": Progress.objects.filter(user=user).values(*fields).first(),
        "puzzle_attempts": list(attempts),
        "accuracy": [
            {"table": code, **summary[seat]}
            for code, seat, summary in results.values_list("match__code", "seat", "match__review__summary")
            if summary
        ],
        "mistakes": list(own.values("version", "played", "due_at", "learnt", table=F("result__match__code"))),
    }
