from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.models import Result


class ProgressManager(models.Manager["Progress"]):
    def of(self, user_id: int | None) -> "Progress":
        """Unsaved, for somebody who has not begun."""
        return (self.filter(user=user_id).first() if user_id else None) or Progress()

    def lock(self, user_id: int) -> "Progress":
        return self.select_for_update().get_or_create(user_id=user_id)[0]


class Progress(models.Model):
    """How far one player has come. Its figures follow from their solo matches and their attempts."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="progress")
    beaten = models.PositiveSmallIntegerField(default=0)  # How many of the characters, from the weakest on.
    solo_rating = models.IntegerField(default=800)
    solo_games = models.PositiveIntegerField(default=0)
    puzzle_rating = models.IntegerField(default=1000)
    puzzles = models.PositiveIntegerField(default=0)
    shows_accuracy = models.BooleanField(default=False, db_default=False)  # On their profile.

    objects = ProgressManager()

    class Meta:
        verbose_name_plural = "progress"

    def __str__(self) -> str:
        return f"Progress of {self.pk}"


class Attempt(models.Model):
    """One player at one puzzle, from their first try."""

    TRIES = 3

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="attempts", db_index=False)
    puzzle = models.CharField(max_length=10)  # A `Puzzle.key`.
    day = models.DateField(null=True, blank=True)  # On which it was the daily puzzle, if it was.
    misses = models.JSONField(default=list)  # The choices that were tried, in the notation of `hint`.
    solved = models.BooleanField(null=True)  # None while there are tries left.
    change = models.SmallIntegerField(default=0)  # To the puzzle rating. Only a first try at a new puzzle moves it.
    begun_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["user", "puzzle"], name="attempt_by_puzzle")]
        constraints = [
            models.UniqueConstraint(fields=["user", "puzzle"], condition=Q(day=None), name="one_attempt_a_puzzle"),
            models.UniqueConstraint(fields=["user", "day"], name="one_attempt_a_day"),
        ]

    def __str__(self) -> str:
        return f"Attempt {self.pk}"

    @property
    def is_over(self) -> bool:
        return self.solved is not None

    @property
    def marks(self) -> str:
        """How it went, without what was played."""
        return "🟥" * len(self.misses) + "🟩" * bool(self.solved) or "⬜"


class Mistake(models.Model):
    """A clear error in one of a player's own games, which comes back as a puzzle until they get it right first time."""

    result = models.ForeignKey(Result, models.CASCADE, related_name="mistakes", db_index=False)
    version = models.PositiveIntegerField()  # The one that the move led to.
    answers = models.JSONField()  # The best choice and any as good, in the notation of `hint`.
    played = models.CharField(max_length=100)
    due_at = models.DateTimeField()
    # Of its latest time round, as for an `Attempt`.
    misses = models.JSONField(default=list)
    solved = models.BooleanField(null=True)
    learnt = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["result", "version"], name="one_mistake_a_move")]

    def __str__(self) -> str:
        return f"Mistake {self.pk}"
