from typing import Any

from django.dispatch import receiver

from games.models import Match
from games.signals import match_finished
from leaderboard.services import results


@receiver(match_finished)
def settle_ranked_match(match: Match, **kwargs: Any) -> None:
    if match.is_ranked:
        results.settle(match)
