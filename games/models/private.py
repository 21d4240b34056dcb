from django.conf import settings
from django.db import models
from django.utils import timezone

from games import codes
from games.models.match import Match


class ShortCode(models.Model):
    """A few digits that stand for a private table's link for a while."""

    digits = models.CharField(max_length=codes.SHORT_LENGTH, unique=True, default=codes.new_short_code)
    match = models.OneToOneField(Match, models.CASCADE, related_name="short_code")
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        half = codes.SHORT_LENGTH // 2
        return f"{self.digits[:half]} {self.digits[half:]}"


class Challenge(models.Model):
    """Whom a room's host has asked to a duel, and what has come of it."""

    class State(models.TextChoices):
        ASKED = "asked"  # Accepting begins the duel.
        CHANGED = "changed"  # The game is no longer the one that was offered, so the host must start it.
        DECLINED = "declined"
        ACCEPTED = "accepted"

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="challenge")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.ASKED)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Challenge {self.pk}"

    @property
    def awaits_answer(self) -> bool:
        return self.state in {self.State.ASKED, self.State.CHANGED} and self.expires_at > timezone.now()


class SavedRules(models.Model):
    """A host's house rules, kept under a name."""

    MOST = 10

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="saved_rules", db_index=False)
    name = models.CharField(max_length=30)
    rule_fields = models.JSONField()

    class Meta:
        verbose_name_plural = "saved rules"
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_set_of_rules_a_name")]

    def __str__(self) -> str:
        return self.name


class ScreenCode(models.Model):
    """A few digits to type on a television, which lead it to a table's or a tournament's big screen."""

    digits = models.CharField(max_length=codes.SHORT_LENGTH, unique=True, default=codes.new_short_code)
    path = models.CharField(max_length=100, unique=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        half = codes.SHORT_LENGTH // 2
        return f"{self.digits[:half]} {self.digits[half:]}"
