import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from games import codes, engine, timing, wording
from games.engine import shuffle, snapshot


def new_secret() -> bytes:
    return secrets.token_bytes(shuffle.SECRET_BYTES)


class MatchQuerySet(models.QuerySet["Match"]):
    def live(self) -> "MatchQuerySet":
        return self.filter(ended_at=None)

    def lock(self, match_id: int) -> "Match":
        """The first step of every change. The lock also covers the match's players, turns and chat."""
        return self.select_for_update().get(pk=match_id)


class Match(models.Model):
    """A table, and the one match that is played at it."""

    class Kind(models.TextChoices):
        PUBLIC = "public"
        BOTS = "bots"

    class Status(models.TextChoices):
        WAITING = "waiting"
        PLAYING = "playing"
        FINISHED = "finished"
        ABANDONED = "abandoned"

    code = models.CharField(max_length=codes.LENGTH, unique=True, default=codes.new_code, editable=False)
    kind = models.CharField(max_length=10, choices=Kind)
    rule_fields = models.JSONField()
    turn_seconds = models.FloatField()
    rematch_of = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="rematch")
    # While a table waits for strangers: the options that they must have asked for.
    pool = models.CharField(max_length=60, blank=True)
    opened_from = models.CharField(max_length=32, blank=True, editable=False)  # A hash, cleared at the end.

    secret = models.BinaryField(default=new_secret)
    seeds = models.JSONField(default=list, editable=False)
    shuffle_version = models.PositiveSmallIntegerField(default=shuffle.VERSION, editable=False)

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    snapshot = models.JSONField(null=True, editable=False)
    winner = models.PositiveSmallIntegerField(null=True, blank=True)
    # `version` counts changes to the game. `revision` also counts comings and goings, which make no move stale.
    version = models.PositiveIntegerField(default=0)
    revision = models.PositiveIntegerField(default=0)

    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    # When the turn's clock runs out or, before the start, when bots fill the table.
    deadline = models.DateTimeField(null=True, blank=True)
    pause_ends_at = models.DateTimeField(null=True, blank=True)  # When a bot's or a forced move is made.
    deserted_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True)  # The next moment at which the server must act unasked.

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="match_due"),
            models.Index(fields=["kind", "-created_at"], condition=Q(ended_at=None), name="match_live"),
            models.Index(fields=["opened_from"], condition=Q(ended_at=None), name="match_live_by_address"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["pool"], condition=~Q(pool=""), name="one_waiting_table_a_pool"),
            models.CheckConstraint(
                condition=Q(status="finished", winner__in=[0, 1], winner__isnull=False)
                | (~Q(status="finished") & Q(winner=None)),
                name="finished_match_has_a_winner",
            ),
        ]

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.code])

    @cached_property
    def rules(self) -> engine.RuleSet:
        return snapshot.load_rules(self.rule_fields)

    @cached_property
    def shuffler(self) -> engine.Shuffler:
        return engine.Shuffler(bytes(self.secret), tuple(map(bytes.fromhex, self.seeds)), self.shuffle_version)

    @cached_property
    def state(self) -> engine.State:
        assert self.snapshot is not None
        return snapshot.load_state(self.snapshot, self.rules, self.shuffler)

    @cached_property
    def seats(self) -> dict[engine.Seat, "Player"]:
        return {player.seat: player for player in self.players.select_related("user").order_by("seat")}

    @property
    def humans(self) -> list["Player"]:
        return [player for player in self.seats.values() if not player.is_bot]

    @property
    def is_playing(self) -> bool:
        return self.status == self.Status.PLAYING

    @property
    def is_waiting(self) -> bool:
        return self.status == self.Status.WAITING

    def player_for(self, user_id: int | None) -> "Player | None":
        return next((player for player in self.humans if user_id and player.user_id == user_id), None)

    def advance(self, state: engine.State, events: Sequence[engine.Event], *, now: datetime) -> None:
        """Take on the next state, and start its turn's clock."""
        self.state = state
        self.snapshot = snapshot.dump_state(state)
        self.version += 1
        begins = now + timing.settling(events)
        self.deadline = begins + timedelta(seconds=self.turn_seconds)
        self.pause_ends_at = begins + timing.bot_pause() * (timing.DESERTED_SLOWDOWN if self.deserted_at else 1)


class Player(models.Model):
    """Whoever has a seat in a match."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="players", db_index=False)
    seat = models.PositiveSmallIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="seats")
    is_bot = models.BooleanField(default=False)

    held = models.BooleanField(default=False)  # A bot stands in until the owner returns.
    timeouts = models.PositiveSmallIntegerField(default=0)  # In a row.
    # The socket that last spoke for this seat. Unlike a count of sockets, it is not left wrong by a killed process.
    socket = models.CharField(max_length=100, blank=True)
    gone_at = models.DateTimeField(null=True, blank=True)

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
    def name(self) -> str:
        if self.is_bot:
            return str(wording.BOT_NAMES[self.seat])
        return self.user.name if self.user else _("Former player")
