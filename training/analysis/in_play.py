"""Keeping the coach out of rated and tournament games. docs/training.md says what is caught.

Only marbles are compared. A refusal that depended on the hand would let anybody find out a player's cards.
"""

from django.utils.translation import gettext as _

from accounts.refusals import NotAllowed
from games.engine import Board, RuleSet, SeatView
from games.engine.board import BASES, SAFE_ZONE, TRACK, TRACK_LENGTH, Mask
from games.engine.notation import read_board
from games.engine.snapshot import load_rules
from games.models import Match
from training.analysis.positions import turned

# What a marble adds to the likeness of two boards. Any game has marbles on its bases and in its safe zones.
SAME, NEARBY, COMMONPLACE, UNMATCHED = 4, 3, 1, -3
ENOUGH = 4  # With one table in play. Each doubling adds one, since more tables bring more chance likenesses.
_BASES = sum(1 << base for base in BASES)


def check(view: SeatView, user_id: int | None) -> None:
    strict = Match.objects.live().with_policy("strict_attendance").exclude(status=Match.Status.WAITING)
    if user_id and strict.filter(players__user=user_id).exists():
        raise NotAllowed(_("The coach cannot help you until the game that you are playing is over."))
    rows = strict.values_list("rule_fields", "snapshot__board")
    tables = [(load_rules(rules), read_board(board)) for rules, board in rows if board]
    if is_among(turned(view.rules, view.board, view.seat or 0), tables):
        raise NotAllowed(
            _("This board, or one very like it, is in play at a rated or tournament table. Ask again a little later.")
        )


def is_among(asked: Board, tables: list[tuple[RuleSet, Board]]) -> bool:
    """Whether it is one of these, or very like one, as any of its seats sees it."""
    enough = ENOUGH + len(tables).bit_length() - 1
    boards = (turned(rules, board, seat) for rules, board in tables for seat in rules.seats)
    return any(board == asked or _likeness(board, asked) >= enough for board in boards)


def _likeness(one: Board, other: Board) -> int:
    """The track is compared by team, so that neither a rival's colour nor the number of players hides a board."""
    points = 0
    for team in (0, 1):
        ours, theirs = ((board[team] | board[team + 2]) & TRACK for board in (one, other))
        same = ours & theirs
        points += SAME * (same & ~_BASES).bit_count() + COMMONPLACE * (same & _BASES).bit_count()
        ours, theirs = ours ^ same, theirs ^ same
        nearby = min((ours & _around(theirs)).bit_count(), (theirs & _around(ours)).bit_count())
        points += NEARBY * nearby + UNMATCHED * (max(ours.bit_count(), theirs.bit_count()) - nearby)
    for ours, theirs in zip(one, other, strict=True):
        safe, other_safe, same = ((marbles & SAFE_ZONE).bit_count() for marbles in (ours, theirs, ours & theirs))
        points += COMMONPLACE * same + UNMATCHED * (max(safe, other_safe) - same)
    return points


def _around(marbles: Mask) -> Mask:
    """The cells within two steps of these."""
    laps = marbles | marbles << TRACK_LENGTH | marbles << 2 * TRACK_LENGTH
    return (laps << 2 | laps << 1 | laps >> 1 | laps >> 2) >> TRACK_LENGTH & TRACK
