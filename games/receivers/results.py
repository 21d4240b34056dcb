from typing import Any

from django.dispatch import receiver

from accounts.hooks import data_requested, guest_merging
from accounts.models import User
from games.models import Match
from games.services.results import merge_results, note_results
from games.signals import match_finished


@receiver(match_finished)
def keep_results(match: Match, **kwargs: Any) -> None:
    note_results(match)


@receiver(guest_merging)
def move_results(guest: User, user: User, **kwargs: Any) -> None:
    merge_results(guest, user)


@receiver(data_requested)
def export_statistics(user: User, **kwargs: Any) -> dict[str, Any]:
    tallies = user.tallies.order_by("rule_set").values(
        "rule_set", "wins", "losses", "kills", "deaths", "streak", "best_streak"
    )
    pairings = user.pairings.select_related("other").order_by("pk")
    return {
        "statistics": {tally.pop("rule_set") or "all": tally for tally in map(dict, tallies)},
        "played_with": [
            {"name": row.other.name, "partner": row.together, "wins": row.wins, "losses": row.losses}
            for row in pairings
        ],
    }
