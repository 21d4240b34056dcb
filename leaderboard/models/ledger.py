from typing import Any, NoReturn

from django.db import models
from django.db.models import Exists, OuterRef, Q

from games.models import Match
from leaderboard.models.rating import Rating


class Stake(models.Model):
    """What a match can win or lose for a rating. It is fixed before the deal, so the result is what was shown."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="stakes", db_index=False)
    rating = models.ForeignKey(Rating, models.PROTECT, related_name="stakes")
    seat = models.PositiveSmallIntegerField()  # For a pair, the first of its two.
    win = models.SmallIntegerField()
    loss = models.SmallIntegerField()
    chose_partner = models.BooleanField()
    waited = models.FloatField(default=0)  # Seconds in the queue.
    damped = models.BooleanField(
        default=False, db_default=False
    )  # Less than usual, since these people have met lately.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "rating"], name="one_stake_a_rating")]

    def __str__(self) -> str:
        return f"{self.win:+}/{self.loss:+}"


class AppendOnly(TypeError):
    def __init__(self) -> None:
        super().__init__("The ledger is append-only: add a correction instead.")


class RatingChangeQuerySet(models.QuerySet["RatingChange"]):
    def reversals(self) -> "RatingChangeQuerySet":
        """The voids and refunds that have not been undone."""
        later = RatingChange.objects.filter(match=OuterRef("match"), rating=OuterRef("rating"), pk__gt=OuterRef("pk"))
        return self.filter(~Exists(later), note__in=[RatingChange.Note.VOIDED, RatingChange.Note.REFUNDED])

    def update(self, **kwargs: Any) -> NoReturn:
        raise AppendOnly

    def delete(self) -> NoReturn:
        raise AppendOnly


class RatingChange(models.Model):
    """One line of the ledger. A rating's entries are written under its lock, so their ids are in order."""

    class Kind(models.TextChoices):
        RESULT = "result"
        CORRECTION = "correction"

    class Note(models.TextChoices):
        ABANDONED = "abandoned"  # A full loss, whatever the result.
        HALVED = "halved"  # The partner abandoned.
        VOIDED = "voided"  # The game no longer counts at all.
        REFUNDED = "refunded"  # The points lost to a cheat are given back.
        RESTORED = "restored"  # The void or refund before this line was a mistake.

    rating = models.ForeignKey(Rating, models.PROTECT, related_name="entries", db_index=False)
    match = models.ForeignKey(Match, models.PROTECT, related_name="entries", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    note = models.CharField(max_length=10, choices=Note, blank=True)
    change = models.SmallIntegerField()
    after = models.IntegerField()
    at = models.DateTimeField()

    objects = RatingChangeQuerySet.as_manager()

    class Meta:
        db_table = "leaderboard_entry"
        indexes = [
            models.Index(fields=["rating", "id"], name="entry_by_rating"),
            models.Index(fields=["match", "rating"], name="entry_by_match"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["match", "rating"], condition=Q(kind="result"), name="one_result_a_rating")
        ]

    def __str__(self) -> str:
        return f"{self.change:+} to {self.after}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise AppendOnly
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise AppendOnly

    @property
    def is_win(self) -> bool:
        return self.kind == self.Kind.RESULT and self.change >= 0 and not self.note
