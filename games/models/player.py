from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext as _

from games import wording
from games.personas import PERSONAS


class Player(models.Model):
    """Whoever has a seat in a match."""

    class Abandoned(models.TextChoices):
        """How a player gave up a ranked match."""

        NO_SHOW = "no_show"
        AWAY = "away"
        IDLE = "idle"
        RESIGNED = "resigned"

    class Pace(models.TextChoices):
        SLOW = "slow"
        NORMAL = "normal"
        QUICK = "quick"

    match = models.ForeignKey("games.Match", models.CASCADE, related_name="players", db_index=False)
    seat = models.PositiveSmallIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="seats")
    is_bot = models.BooleanField(default=False)
    is_substitute = models.BooleanField(default=False, db_default=False)  # A bot in the seat of a removed player.

    # A bot's key in `CHARACTERS`, if it has one.
    character = models.CharField(max_length=20, blank=True, default="", db_default="")
    took_hint = models.BooleanField(default=False, db_default=False)  # A solo win then counts for nothing.
    pace = models.CharField(max_length=6, choices=Pace, default=Pace.NORMAL, db_default=Pace.NORMAL)  # Of the bots.
    held = models.BooleanField(default=False)  # A bot stands in until the owner returns.
    timeouts = models.PositiveSmallIntegerField(default=0)  # In a row.
    # The socket that last spoke for this seat. Unlike a count of sockets, it is not left wrong by a killed process.
    socket = models.CharField(max_length=100, blank=True)
    gone_at = models.DateTimeField(null=True, blank=True)
    seed = models.CharField(max_length=32, blank=True, editable=False)  # This browser's share in the shuffles.
    seed_settled = models.BooleanField(default=False)  # It has sent one, or will not.

    # Rated play
    must_agree = models.BooleanField(default=False, db_default=False)  # The terms have changed since they sat down.
    choices_missed = models.PositiveSmallIntegerField(default=0)  # Real choices in a row that were made for them.
    offers_resignation = models.BooleanField(default=False)
    abandoned = models.CharField(max_length=10, choices=Abandoned, blank=True)
    has_walkover = models.BooleanField(default=False, db_default=False)  # Their side went through without playing.
    # The ladder writes what is at stake and then what changed. The table shows it, and does not read it.
    rating = models.JSONField(null=True, blank=True, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["match", "seat"], name="one_player_a_seat"),
            models.UniqueConstraint(fields=["match", "user"], name="one_seat_a_user"),
            models.CheckConstraint(condition=Q(seat__lt=4), name="four_seats"),
            models.CheckConstraint(condition=Q(is_bot=False) | Q(user=None), name="a_bot_has_no_user"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_present(self) -> bool:
        return self.user_id is not None and not (self.held or self.gone_at)

    @property
    def name(self) -> str:
        if persona := PERSONAS.get(self.character):
            return str(persona.twin if self.seat == 3 else persona.name)
        if self.is_bot:
            return str(wording.BOT_NAMES[self.seat])
        return self.user.name if self.user else _("Former player")
