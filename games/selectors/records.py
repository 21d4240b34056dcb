"""A finished match as the public, versioned record. See docs/records.md."""

from typing import Any

from games.models import Match


def record_of(match: Match) -> dict[str, Any]:
    """Names are added as the record is read, so that none outlives its account."""
    assert match.ended_at
    assert match.started_at
    return {
        "format": match.record.format,
        "code": match.code,
        "kind": match.kind,
        "rules": match.rule_fields,
        "turn_seconds": match.turn_seconds,
        "started_at": match.started_at.isoformat(timespec="seconds"),
        "ended_at": match.ended_at.isoformat(timespec="seconds"),
        "status": match.status,
        "winner": match.winner,
        "score": list(match.state.score),
        "seats": [{"name": player.name, "bot": player.is_bot} for player in match.seats.values()],
        "shuffle": {"version": match.shuffle_version, "secret": bytes(match.secret).hex(), "seeds": match.seeds},
        "events": match.record.facts,
    }
