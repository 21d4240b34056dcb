from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.db import migrations
from django.db.models import F, Q
from django.utils import timezone


def count_opponents(apps: Any, schema_editor: Any) -> None:
    """And place the running ladders by today's rule. Ratings, final tables and trophies are left as they are."""
    ratings, lines, stakes, standings, conduct = (
        apps.get_model("leaderboard", name).objects
        for name in ("Rating", "RatingChange", "Stake", "Standing", "Conduct")
    )
    latest_notes = {
        (match, rating): note
        for match, rating, note in lines.order_by("pk").values_list("match", "rating", "note").iterator()
    }
    struck = {match for (match, _rating), note in latest_notes.items() if note in {"voided", "refunded"}}
    sides: dict[tuple[int, int], list[int]] = defaultdict(list)
    met: dict[int, set[int]] = defaultdict(set)
    for match, rating, seat in stakes.filter(rating__kind="players").values_list("match", "rating", "seat").iterator():
        sides[match, seat % 2].append(rating)
    for match, rating, seat in stakes.values_list("match", "rating", "seat").iterator():
        if (match, rating) in latest_notes and match not in struck:
            met[rating].update(sides[match, 1 - seat % 2])
    ratings.bulk_update(
        [ratings.model(pk=pk, opponents=len(others)) for pk, others in met.items()], ["opponents"], batch_size=500
    )

    now = timezone.now()
    running = standings.filter(season__in=[0, now.year * 10 + (now.month + 2) // 3])
    unlisted = conduct.filter(unlisted=True).values("user")
    gone = Q(user=None) | Q(kind="pairs", partner=None) | Q(user__in=unlisted) | Q(partner__in=unlisted)
    running.filter(rating__in=ratings.filter(gone)).update(hidden=True)
    running.update(listed_until=None)
    placed = running.filter(hidden=False, games__gte=10, rating__opponents__gte=5)
    placed.update(listed_until=F("played_at") + timedelta(days=30))


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0008_calls_and_opponents")]
    operations = [migrations.RunPython(count_opponents, migrations.RunPython.noop)]
