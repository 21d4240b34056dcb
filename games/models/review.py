import json
import zlib
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.models.match import Match


class ReviewQuerySet(models.QuerySet["Review"]):
    def pending(self) -> "ReviewQuerySet":
        return self.filter(status=Review.Status.PENDING)


class Review(models.Model):
    """The coach's review of a match that has ended, from when it is asked for or begun. It holds no names."""

    class Status(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        FAILED = "failed"

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="review")
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    asked = models.BooleanField(default=True, db_default=True)  # Otherwise the coach had time for it.
    asked_at = models.DateTimeField(default=timezone.now)
    # A worker keeps pushing this on. Once it has passed, the worker is taken for dead, and another may start afresh.
    held_until = models.DateTimeField(null=True, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(default=0)
    packed = models.BinaryField(default=b"")
    # What lists of matches need of the findings, by seat: see `summarise`. The first method's reviews have none.
    summary = models.JSONField(null=True, editable=False)

    objects = ReviewQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["asked_at"], condition=Q(status="pending"), name="review_pending")]
        constraints = [
            models.CheckConstraint(
                condition=(Q(status="done") & ~Q(packed=b"")) | (~Q(status="done") & Q(packed=b"")),
                name="only_a_done_review_has_findings",
            )
        ]

    def __str__(self) -> str:
        return f"Review {self.pk}"

    @staticmethod
    def pack(findings: dict[str, Any]) -> bytes:
        return zlib.compress(json.dumps(findings, separators=(",", ":")).encode(), 9)

    @staticmethod
    def summarise(findings: dict[str, Any]) -> list[dict[str, Any]]:
        """`cards` and `skill` are the points that each moved the seat's team, and `costs` its errors' by theme."""
        seats = []
        for seat, player in enumerate(findings["players"]):
            costs: dict[str, float] = {}
            for error in findings["errors"]:
                if error["seat"] == seat and (theme := error["remark"]["theme"]):
                    costs[theme] = round(costs.get(theme, 0) + error["weighed"], 1)
            cards, skill = (findings["luck"][part] * (-1 if seat % 2 else 1) for part in ("cards", "choices"))
            own = {"accuracy": player["accuracy"], "choices": player["choices"], "costs": costs}
            seats.append(own | {"cards": cards, "skill": skill})
        return seats

    @property
    def findings(self) -> dict[str, Any]:
        findings: dict[str, Any] = json.loads(zlib.decompress(self.packed))
        return findings
