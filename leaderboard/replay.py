"""What a rating's figures must be, worked out from its ledger alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from leaderboard import elo, quarters
from leaderboard.models import RatingChange


@dataclass
class Figures:
    value: int
    played_at: datetime
    games: int = 0
    wins: int = 0


@dataclass
class Career:
    value: int = elo.START
    games: int = 0
    peak: int | None = None
    seasons: dict[int, Figures] = field(default_factory=dict)


def replay(rating_id: int, lines: Sequence[RatingChange]) -> Career:
    """`lines` are all of the rating's, and everybody's corrections to its matches, in the order of their ids.

    A match counts as a game for nobody while a void or a refund of it stands, as in the totals on a profile.
    """
    career, results = Career(), {}
    reversed_for: dict[tuple[int, int], set[int]] = defaultdict(set)
    for line in lines:
        is_own = line.rating_id == rating_id
        career.value += line.change if is_own else 0
        for season in (quarters.ALL_TIME, quarters.of(line.at)):
            key = season, line.match_id
            if line.kind == RatingChange.Kind.RESULT:
                results[key] = line
                career.seasons.setdefault(season, Figures(career.value, line.at)).played_at = line.at
            elif line.note == RatingChange.Note.RESTORED:
                reversed_for[key].discard(line.rating_id)
            else:
                reversed_for[key].add(line.rating_id)
            if is_own and season in career.seasons:
                career.seasons[season].value = career.value
    counted = {key: result for key, result in results.items() if not reversed_for[key]}
    for (season, _match), result in counted.items():
        career.seasons[season].games += 1
        career.seasons[season].wins += result.is_win
    games = {match_id for season, match_id in counted if season == quarters.ALL_TIME}
    career.games, career.peak = len(games), _peak([line for line in lines if line.rating_id == rating_id], games)
    return career


def _peak(entries: Sequence[RatingChange], counted: set[int]) -> int | None:
    """As if the voided matches had never been played, so that no peak rests on one."""
    latest = {entry.match_id: entry for entry in entries}
    value, games, heights = elo.START, 0, []
    for entry in entries:
        last = latest[entry.match_id]
        still_holds = entry.kind == RatingChange.Kind.RESULT or (
            entry is last and entry.note == RatingChange.Note.REFUNDED
        )
        if still_holds and last.note != RatingChange.Note.VOIDED:
            value += entry.change
            games += entry.kind == RatingChange.Kind.RESULT and entry.match_id in counted
            if games >= elo.PROVISIONAL_GAMES:
                heights.append(value)
    return max(heights, default=None)
