from typing import Any, NoReturn

from django.db import models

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

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "rating"], name="one_stake_a_rating")]

    def __str__(self) -> str:
        return f"{self.win:+}/{self.loss:+}"


class AppendOnly(TypeError):
    def __init__(self) -> None:
        super().__init__("The ledger is append-only: add a correction instead.")


class EntryQuerySet(models.QuerySet["Entry"]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise AppendOnly

    def delete(self) -> NoReturn:
        raise AppendOnly


class Entry(models.Model):
    """One line of the ledger. A rating's entries are written under its lock, so their ids are in order."""

    class Kind(models.TextChoices):
        RESULT = "result"
        CORRECTION = "correction"

    class Note(models.TextChoices):
        ABANDONED = "abandoned"  # A full loss, whatever the result.
        HALVED = "halved"  # The partner abandoned.
        VOIDED = "voided"  # The game no longer counts at all.
        REFUNDED = "refunded"  # The points lost to a cheat are given back.

    rating = models.ForeignKey(Rating, models.PROTECT, related_name="entries", db_index=False)
    match = models.ForeignKey(Match, models.PROTECT, related_name="entries", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    note = models.CharField(max_length=10, choices=Note, blank=True)
    change = models.SmallIntegerField()
    after = models.IntegerField()
    at = models.DateTimeField()

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "entries"
        indexes = [models.Index(fields=["rating", "id"], name="entry_by_rating")]
        constraints = [models.UniqueConstraint(fields=["match", "rating", "kind"], name="one_entry_of_a_kind")]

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
        return self.kind == self.Kind.RESULT and self.change > 0
