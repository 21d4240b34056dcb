from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.models.match import Match


class ChatLine(models.Model):
    LONGEST = 200

    match = models.ForeignKey(Match, models.CASCADE, related_name="chat")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False)
    seat = models.PositiveSmallIntegerField(null=True, blank=True)  # None for a spectator.
    phrase = models.CharField(max_length=20, blank=True)  # A key of `games.phrases`.
    text = models.CharField(max_length=LONGEST, blank=True)
    version = models.PositiveIntegerField()  # The moment of the match at which it was said.
    said_at = models.DateTimeField(default=timezone.now)
    # Who could hear it then: the ids of the seated `Player`s (None for them all), and whether spectators could.
    heard_by = models.JSONField(null=True, editable=False)
    overheard = models.BooleanField(default=False, db_default=False)

    class Meta:
        indexes = [models.Index(fields=["author", "said_at"], name="chat_by_author")]
        constraints = [models.CheckConstraint(condition=Q(phrase="") ^ Q(text=""), name="a_phrase_or_text")]

    def __str__(self) -> str:
        return self.text or self.phrase
