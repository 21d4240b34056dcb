"""What a report carries. All of it was face up at the table, since a moderator may read it while the match goes on."""

from itertools import islice
from typing import Any

from django.db.models import QuerySet

from accounts.models import User
from games.models import ChatLine, Match, Record
from games.replaying import moments

CHAT_BEFORE, CHAT_AFTER, OWN_LINES = 15, 5, 10
MOVES = 60
_FACE_UP = {"move", "fold"}


def gather(
    subject: User, match: Match | None = None, line: ChatLine | None = None, *, by_onlooker: bool = False
) -> dict[str, Any]:
    """An onlooker's report opens no private chat, or a moderator with a table's link could report it to read it."""
    evidence: dict[str, Any] = {"name": subject.name}
    if match:
        seat = match.player_for(subject.pk)
        evidence |= {
            "seat": seat.seat if seat else None,
            "players": [{"seat": player.seat, "name": player.name} for player in match.seats.values()],
            "chat": _chat(match.chat.filter(overheard=True) if by_onlooker else match.chat.all(), subject, line),
            "moves": _moves(match, line.version if line else match.version),
        }
    return evidence


def _chat(lines: QuerySet[ChatLine], subject: User, reported: ChatLine | None) -> list[dict[str, Any]]:
    """The subject's own last lines are there even if others have talked since."""
    lines = lines.select_related("author")
    before = lines.filter(pk__lte=reported.pk) if reported else lines
    after = lines.filter(pk__gt=reported.pk).order_by("pk")[:CHAT_AFTER] if reported else lines.none()
    own = lines.filter(author=subject).order_by("-pk")[:OWN_LINES]
    return [
        {
            "name": line.author.name if line.author else "",
            "phrase": line.phrase,
            "text": line.text,
            "by_subject": line.author_id == subject.pk,
            "reported": line == reported,
        }
        for line in sorted({*before.order_by("-pk")[: CHAT_BEFORE + 1], *after, *own}, key=lambda line: line.pk)
    ]


def _moves(match: Match, version: int) -> list[dict[str, Any]]:
    if record := Record.objects.filter(match=match).first():
        facts = [fact for moment in islice(moments(record.facts), version) for fact in moment.facts]
    else:
        turns = match.turns.filter(version__lte=version).order_by("-version").values_list("facts", flat=True)[:MOVES]
        facts = [fact for turn in reversed(turns) for fact in turn]
    return [fact for fact in facts if fact["type"] in _FACE_UP][-MOVES:]
