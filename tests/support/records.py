"""The sample records: matches stored in format 1, which every later release must still read. Never remake them."""

import json
from pathlib import Path

from accounts.models import User
from games.models import Match, Player, Record
from games.services.results import note_results

FOLDER = Path(__file__).parents[1] / "games" / "records"
ENDS = json.loads((FOLDER / "ends.json").read_text())  # Each match's version and state, as the engine left them.
SAMPLES = list(ENDS)


def sample(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def store_sample(name):
    """Put a sample into the database as it was stored, unless it is there, and return its code."""
    record = sample(name)
    copied = ["kind", "turn_seconds", "started_at", "ended_at", "status", "winner", "resigned"]
    shuffle = record["shuffle"]
    match, is_new = Match.objects.get_or_create(
        code=record["code"],
        defaults={
            **{field: record[field] for field in copied},
            **ENDS[name],
            "rule_fields": record["rules"],
            "secret": bytes.fromhex(shuffle["secret"]),
            "seeds": shuffle["seeds"],
            "terms": shuffle["terms"],
            "shuffle_version": shuffle["version"],
        },
    )
    if is_new:
        for seat, player in enumerate(record["seats"]):
            user = None if player["bot"] else User.objects.get_or_create(username=player["name"])[0]
            Player.objects.create(match=match, seat=seat, user=user, is_bot=player["bot"])
        Record.objects.create(match=match, format=record["format"], packed=(FOLDER / f"{name}.packed").read_bytes())
        note_results(match)
    return match.code
