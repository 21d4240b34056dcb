"""Setting ratings and standings to what the ledger says."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import NamedTuple

from django.db import transaction
from django.db.models import Model

from leaderboard import elo
from leaderboard.models import Rating, RatingChange
from leaderboard.replay import replay
from leaderboard.selectors import opponents
from leaderboard.services import listing
from leaderboard.services.results import new_standing


class Difference(NamedTuple):
    where: str
    stored: object
    ledger: object


@transaction.atomic
def rebuild(rating_id: int, *, save: bool = True) -> list[Difference]:
    """One rating at a time, so that the site goes on meanwhile."""
    [rating] = Rating.objects.filter(pk=rating_id).lock()
    entries = list(rating.entries.order_by("pk"))
    corrections = RatingChange.objects.filter(
        match__in=rating.entries.values("match"), kind=RatingChange.Kind.CORRECTION
    )
    career = replay(rating_id, sorted({*entries, *corrections}, key=lambda line: line.pk))
    differences = _correct(rating, "", value=career.value, games=career.games, peak=career.peak)
    differences += _correct(rating, "", opponents=opponents.ever_met(rating_id))
    standings = {standing.season: standing for standing in rating.standings.all()}
    changed = []
    for season, figures in career.seasons.items():
        standing = standings.pop(season, None) or new_standing(rating, season)
        if found := _correct(standing, f"season {season or 'all'}: ", **asdict(figures)):
            differences += found
            changed.append(standing)
    differences += [Difference(f"season {season}", "a standing", "no games") for season in standings]
    if save and differences:
        rating.save()
        rating.standings.filter(season__in=standings).delete()
        listing.save_listed(rating, changed)
        listing.save_listed(rating, listing.running(rating))  # Their places hang on the rating's opponents too.
    return differences + list(_broken_sums(entries))


def _correct(row: Model, prefix: str, **figures: object) -> list[Difference]:
    found = [Difference(prefix + name, getattr(row, name), right) for name, right in figures.items()]
    for name, right in figures.items():
        setattr(row, name, right)
    return [difference for difference in found if difference.stored != difference.ledger]


def _broken_sums(entries: list[RatingChange]) -> Iterator[Difference]:
    """Each line also holds the balance, so one that was altered or removed behind the site's back shows."""
    balance = elo.START
    for entry in entries:
        if balance + entry.change != entry.after:
            yield Difference(f"balance after entry {entry.pk}", entry.after, balance + entry.change)
        balance = entry.after
