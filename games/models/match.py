import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from games import codes, engine, timing
from games.engine import shuffle, snapshot
from games.models.player import Player
from games.policy import POLICIES, RATED, TablePolicy, kinds_with


def new_secret() -> bytes:
    return secrets.token_bytes(shuffle.SECRET_BYTES)


class MatchQuerySet(models.QuerySet["Match"]):
    def live(self) -> "MatchQuerySet":
        return self.filter(ended_at=None)

    def with_policy(self, field: str) -> "MatchQuerySet":
        always = kinds_with(field)
        if_rated = [kind for kind in kinds_with(field, RATED) if kind not in always]
        return self.filter(Q(kind__in=always) | Q(kind__in=if_rated, rated=True))

    def lock(self, match_id: int) -> "Match":
        """The first step of every change. The lock also covers the match's players, turns and chat."""
        return self.select_for_update().get(pk=match_id)


class Match(models.Model):
    """A table, and the one match that is played at it."""

    class Kind(models.TextChoices):
        """Where a table came from. How it behaves is its `policy`."""

        PUBLIC = "public"
        BOTS = "bots"
        PRIVATE = "private"
        RANKED = "ranked"
        SOLO = "solo"
        CLUB = "club"
        CLUB_NIGHT = "club_night"
        TOURNAMENT = "tournament"
        PUBLIC_CUP = "public_cup"

    class Status(models.TextChoices):
        WAITING = "waiting"
        STARTING = "starting"  # The seats are fixed, and the browsers are sending their seeds.
        PLAYING = "playing"
        FINISHED = "finished"
        ABANDONED = "abandoned"
        VOID = "void"  # Called off, through no fault of those who came.

    class OpenTo(models.TextChoices):
        """Who sees a waiting room in the lobby."""

        LINK = "link"
        FRIENDS = "friends"  # The host's, and their clubmates.
        EVERYONE = "everyone"

    class Level(models.TextChoices):
        EASY = "easy"
        MEDIUM = "medium"
        HARD = "hard"

    code = models.CharField(max_length=codes.LENGTH, unique=True, default=codes.new_code, editable=False)
    kind = models.CharField(max_length=10, choices=Kind)
    rated = models.BooleanField(default=False, db_default=False)
    rule_fields = models.JSONField()
    turn_seconds = models.FloatField(null=True, blank=True)  # None when the clock is off.
    bot_level = models.CharField(max_length=10, choices=Level, default=Level.MEDIUM)
    rematch_of = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="rematch")
    # While a table waits for strangers: the options that they must have asked for.
    pool = models.CharField(max_length=60, blank=True)
    opened_from = models.CharField(max_length=32, blank=True, editable=False)  # A hash, cleared at the end.

    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    open_to = models.CharField(max_length=10, choices=OpenTo, default=OpenTo.LINK, db_default=OpenTo.LINK)
    allow_spectators = models.BooleanField(default=True)
    removed = models.JSONField(default=list, editable=False)  # Ids of the users whom the host has sent away.
    allow_voice = models.BooleanField(default=True, db_default=True)  # It counts only where the policy has voice.
    silenced = models.JSONField(null=True, editable=False)  # Ids of those whom the host has taken out of the call.
    guests_may_type = models.BooleanField(default=False, db_default=False)
    # A rematch has the same.
    screen_key = models.CharField(max_length=codes.LENGTH, blank=True, default="", db_default="")

    terms = models.TextField(blank=True, editable=False)  # What the secret was committed to: `games.commitment`.
    secret = models.BinaryField(default=new_secret)
    seeds = models.JSONField(default=list, editable=False)
    shuffle_version = models.PositiveSmallIntegerField(default=shuffle.VERSION, editable=False)

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    snapshot = models.JSONField(null=True, editable=False)
    winner = models.PositiveSmallIntegerField(null=True, blank=True)
    resigned = models.BooleanField(default=False)
    # `version` counts changes to the game. `revision` also counts comings and goings, which make no move stale.
    version = models.PositiveIntegerField(default=0)
    revision = models.PositiveIntegerField(default=0)

    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    # When the turn's clock runs out or, before the deal, how long the table waits.
    deadline = models.DateTimeField(null=True, blank=True)
    pause_ends_at = models.DateTimeField(null=True, blank=True)  # When a bot's or a forced move is made.
    paused_at = models.DateTimeField(null=True, blank=True)
    deserted_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True)  # The next moment at which the server must act unasked.

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="match_due"),
            models.Index(fields=["kind", "-created_at"], condition=Q(ended_at=None), name="match_live"),
            models.Index(fields=["opened_from"], condition=Q(ended_at=None), name="match_live_by_address"),
            models.Index(fields=["ended_at"], condition=Q(ended_at__isnull=False), name="match_ended"),
            models.Index(fields=["screen_key"], condition=~Q(screen_key=""), name="match_on_a_screen"),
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
    def seats(self) -> dict[engine.Seat, Player]:
        return {player.seat: player for player in self.players.select_related("user").order_by("seat")}

    @property
    def policy(self) -> TablePolicy:
        return (RATED if self.rated else POLICIES)[self.kind]

    @property
    def has_voice(self) -> bool:
        return self.policy.voice and self.allow_voice

    @property
    def humans(self) -> list[Player]:
        return [player for player in self.seats.values() if not player.is_bot]

    @property
    def is_playing(self) -> bool:
        return self.status == self.Status.PLAYING

    @property
    def is_waiting(self) -> bool:
        return self.status == self.Status.WAITING

    @property
    def is_starting(self) -> bool:
        return self.status == self.Status.STARTING

    @property
    def is_private(self) -> bool:
        return self.kind == self.Kind.PRIVATE

    @property
    def is_ranked(self) -> bool:
        return self.kind == self.Kind.RANKED

    @property
    def is_patient(self) -> bool:
        """A paused or clockless game waits for its players, and hands no seat to a bot unasked."""
        return self.paused_at is not None or self.turn_seconds is None

    @property
    def pace(self) -> str | None:
        """Only somebody who is alone with bots has a say in it."""
        people = self.humans
        return people[0].pace if len(people) == 1 else None

    @property
    def tempo(self) -> float:
        """The bots' pause just now, as a share of the usual. They hurry only for somebody who is there to wait."""
        if self.deserted_at:
            return timing.DESERTED_SLOWDOWN
        if self.snapshot is None or not any(player.socket for player in self.humans):
            return 1
        if not any(self.state.hands[player.seat] for player in self.humans):
            return timing.HURRIED
        return timing.PACES[self.pace or Player.Pace.NORMAL]

    def player_for(self, user_id: int | None) -> Player | None:
        return next((player for player in self.humans if user_id and player.user_id == user_id), None)

    def partner_of(self, seat: engine.Seat) -> Player | None:
        partner = self.rules.partner_of(seat)
        return None if partner is None else self.seats.get(partner)

    def advance(self, state: engine.State, events: Sequence[engine.Event], *, now: datetime) -> None:
        """Take on the next state, and start its turn's clock."""
        self.state = state
        self.snapshot = snapshot.dump_state(state)
        self.version += 1
        self.start_clock(now + timing.settling(events))

    def start_clock(self, begins: datetime) -> None:
        self.deadline = begins + timedelta(seconds=self.turn_seconds) if self.turn_seconds else None
        self.pause_ends_at = begins + timing.bot_pause() * self.tempo
