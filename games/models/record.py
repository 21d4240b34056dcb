import json
import zlib
from typing import Any

from django.db import models

from games.models.match import Match


class Turn(models.Model):
    """What one version added to a match in progress. The rows become a `Record` when the match ends."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="turns", db_index=False)
    version = models.PositiveIntegerField()
    facts = models.JSONField()  # Holds the hands that were dealt.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "version"], name="one_turn_a_version")]

    def __str__(self) -> str:
        return f"Turn {self.version}"


class Record(models.Model):
    """Every fact of a match that has ended, as compressed JSON."""

    FORMAT = 1

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="record")
    format = models.PositiveSmallIntegerField(default=FORMAT)
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"Record {self.pk}"

    @staticmethod
    def pack(facts: list[dict[str, Any]]) -> bytes:
        return zlib.compress(json.dumps(facts, separators=(",", ":")).encode(), 9)

    @property
    def facts(self) -> list[dict[str, Any]]:
        facts: list[dict[str, Any]] = json.loads(zlib.decompress(self.packed))
        return facts
