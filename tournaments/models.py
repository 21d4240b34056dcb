from datetime import datetime, timedelta
from functools import cached_property

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext, pgettext_lazy

from clubs.models import Club, Game
from games import codes, engine
from games.engine.snapshot import load_rules
from games.models import Match
from tournaments.formats import Pairing

FEWEST_ENTRIES, MOST_ENTRIES = 3, 128
MOST_IN_A_LEAGUE = {"evening": 16, "weeks": 32}  # Each of them plays all the others.
CHECK_IN = timedelta(minutes=30)  # It opens this long before the start.
READY_FOR = timedelta(minutes=15)  # Over weeks: how long "I am ready" holds.


class Format(models.TextChoices):
    KNOCKOUT = "knockout", pgettext_lazy("format", "Knock-out")
    LEAGUE = "league", pgettext_lazy("format", "League")
    SWISS = "swiss", pgettext_lazy("format", "Swiss")


class Series(models.Model):
    """A public tournament that the host has set to come round again and again."""

    name = models.CharField(max_length=40, blank=True)
    format = models.CharField(max_length=10, choices=Format)
    game = models.CharField(max_length=20)  # A key of `GAMES`.
    weekday = models.PositiveSmallIntegerField(null=True, blank=True)  # Monday is 0. None for every day.
    time = models.TimeField()  # In the site's time zone.

    class Meta:
        verbose_name_plural = "series"

    def __str__(self) -> str:
        return f"Series {self.pk}"


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def live(self) -> "TournamentQuerySet":
        return self.filter(ended_at=None)

    def lock(self, tournament_id: int) -> "Tournament":
        """The first step of every change. A match's lock comes before this one, and never after it."""
        return self.select_for_update(no_key=True).get(pk=tournament_id)


class Tournament(models.Model):
    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("tournament", "Open for entries")
        RUNNING = "running", pgettext_lazy("tournament", "Under way")
        FINISHED = "finished", pgettext_lazy("tournament", "Finished")
        CANCELLED = "cancelled", pgettext_lazy("tournament", "Called off")

    class Pace(models.TextChoices):
        EVENING = "evening"
        WEEKS = "weeks"

    class Venue(models.TextChoices):
        """Where its matches are played. Any one of them can be moved to the other."""

        SITE = "site", pgettext_lazy("venue", "On the site")
        WOODEN = "wooden", pgettext_lazy("outcome", "On the wooden board")

    code = models.CharField(max_length=codes.LENGTH, unique=True, default=codes.new_code, editable=False)
    screen_key = models.CharField(max_length=codes.LENGTH, unique=True, default=codes.new_code, editable=False)
    name = models.CharField(max_length=40, blank=True)
    organiser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="organised"
    )
    club = models.ForeignKey(Club, models.SET_NULL, null=True, blank=True, related_name="tournaments")
    series = models.ForeignKey(Series, models.SET_NULL, null=True, blank=True, related_name="tournaments")
    has_lost_its_club = models.BooleanField(default=False)  # It is then only for those who played in it.
    is_public = models.BooleanField(default=False)

    format = models.CharField(max_length=10, choices=Format)
    rule_fields = models.JSONField()
    turn_seconds = models.FloatField()
    final_rounds = models.PositiveSmallIntegerField(default=0)  # To win a knock-out's final, if that is longer.
    swiss_rounds = models.PositiveSmallIntegerField(default=0)  # As asked for. 0 leaves it to the draw.
    third_place = models.BooleanField(default=False)
    chosen_partners = models.BooleanField(default=False)  # Otherwise every pair is drawn by lot.
    allow_voice = models.BooleanField(default=True)
    starts_at = models.DateTimeField(null=True, blank=True)  # None if it is started by hand.
    pace = models.CharField(max_length=10, choices=Pace, default=Pace.EVENING)
    days_a_round = models.PositiveSmallIntegerField(default=0)  # Over weeks.
    venue = models.CharField(max_length=10, choices=Venue, default=Venue.SITE)
    rated = models.BooleanField(default=False)
    repeats = models.BooleanField(default=False)  # Another like it is opened for its club's next night.
    grace_minutes = models.PositiveSmallIntegerField(default=5)

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    rounds = models.PositiveSmallIntegerField(default=0)  # Of a knock-out or a Swiss. The draw sets it.
    drawn = models.PositiveSmallIntegerField(default=0)  # How many entries were in the draw.
    revision = models.PositiveIntegerField(default=0)  # Its pages are drawn once for each.
    is_behind = models.BooleanField(default=False)  # It has more to do than one transaction should.
    champion = models.ForeignKey("Entry", models.SET_NULL, null=True, blank=True, related_name="won")
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    objects = TournamentQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["starts_at"], condition=Q(ended_at=None), name="tournament_live")]
        constraints = [models.UniqueConstraint(fields=["series"], condition=Q(status="open"), name="one_open_a_series")]

    def __str__(self) -> str:
        return self.name or gettext("The open cup")

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.code])

    @cached_property
    def rules(self) -> engine.RuleSet:
        return load_rules(self.rule_fields)

    @property
    def side_size(self) -> int:
        return self.rules.players // 2

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN

    @property
    def is_running(self) -> bool:
        return self.status == self.Status.RUNNING

    @property
    def is_over_weeks(self) -> bool:
        return self.pace == self.Pace.WEEKS

    @property
    def is_wooden(self) -> bool:
        return self.venue == self.Venue.WOODEN

    @property
    def most_entries(self) -> int:
        return MOST_IN_A_LEAGUE[self.pace] if self.format == Format.LEAGUE else MOST_ENTRIES

    @property
    def check_in_at(self) -> datetime | None:
        return self.starts_at - CHECK_IN if self.starts_at and not self.is_over_weeks else None

    @property
    def is_checking_in(self) -> bool:
        return self.is_open and self.check_in_at is not None and self.check_in_at <= timezone.now()


class Entry(models.Model):
    """One side: a player, or a pair."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries", db_index=False)
    number = models.PositiveSmallIntegerField(null=True, blank=True)  # From the draw.
    withdrawn = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="one_entry_a_number")]

    def __str__(self) -> str:
        return f"Entry {self.pk}"


class Entrant(models.Model):
    """One person. With no entry they are waiting for the draw or, after it, are a reserve."""

    class Status(models.TextChoices):
        IN = "in"
        LEFT = "left"  # They may come back.
        REMOVED = "removed"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="tournament_places")
    entry = models.ForeignKey(Entry, models.SET_NULL, null=True, blank=True, related_name="entrants")
    status = models.CharField(max_length=10, choices=Status, default=Status.IN, db_column="standing")
    checked_in = models.BooleanField(default=False)
    must_agree = models.BooleanField(default=False)  # Whether it is rated has changed since they entered.
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "user"], name="one_place_a_tournament")]

    def __str__(self) -> str:
        return self.user.name if self.user else gettext("Former player")

    @property
    def is_in(self) -> bool:
        return self.status == self.Status.IN and self.user_id is not None


class Fixture(models.Model):
    """A `Pairing`, and how far it has got. Its result is a `Game`."""

    class State(models.TextChoices):
        WAITING = "waiting"  # For its sides to be free or, over weeks, ready.
        CALLED = "called"  # Its table is waiting for the players.
        PLAYING = "playing"
        WOODEN = "wooden"  # On the wooden board, with no clock.
        DECIDED = "decided"
        BYE = "bye"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="fixtures", db_index=False)
    round = models.PositiveSmallIntegerField()
    slot = models.PositiveSmallIntegerField()
    first = models.PositiveSmallIntegerField()
    second = models.PositiveSmallIntegerField(null=True, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    game = models.OneToOneField(Game, models.RESTRICT, null=True, blank=True, related_name="fixture")
    # Over weeks: the end of its last day, and whether each side has offered to play, which then wins it.
    due_at = models.DateTimeField(null=True, blank=True)
    first_offered = models.BooleanField(default=False)
    second_offered = models.BooleanField(default=False)
    # When each side asked for a table on the site, until one is opened.
    first_ready_at = models.DateTimeField(null=True, blank=True)
    second_ready_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["due_at"], condition=Q(state="waiting", due_at__isnull=False), name="fixture_due")
        ]
        constraints = [models.UniqueConstraint(fields=["tournament", "round", "slot"], name="one_fixture_a_slot")]

    def __str__(self) -> str:
        return f"Fixture {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("tournament_match", args=[self.tournament.code, self.pk])

    @property
    def is_over(self) -> bool:
        return self.state in {"decided", "bye"}

    @property
    def has_table(self) -> bool:
        return self.state in {"called", "playing"}

    @property
    def is_disputed(self) -> bool:
        return self.game is not None and self.game.is_disputed

    @property
    def is_void(self) -> bool:
        return self.game is not None and self.game.status == Game.Status.STRUCK

    @property
    def went_on(self) -> int | None:
        """0 for the first side, 1 for the second. A knock-out's draw rests on it, even once the match is void."""
        return self.game.winner if self.game else 0 if self.state == "bye" else None

    @property
    def winner(self) -> int | None:
        return None if self.is_void else self.went_on

    @property
    def outcome(self) -> str:
        """A `Game.How`, "bye", "void" or "neither". It is empty until the match is over."""
        if self.game:
            return "void" if self.is_void else "neither" if self.game.winner is None else self.game.how
        return "bye" if self.state == "bye" else ""

    @property
    def outcome_in_words(self) -> str:
        if self.is_disputed:
            return pgettext("a result", "Disputed")
        if self.is_void:
            return pgettext("outcome", "Void")
        if self.game:
            return pgettext("outcome", "Neither side played") if self.winner is None else self.game.get_how_display()
        return pgettext("outcome", "Bye") if self.is_over else ""

    @property
    def pairing(self) -> Pairing:
        return Pairing(self.round, self.slot, self.first, self.second)

    @property
    def numbers(self) -> list[int]:
        return [self.first] if self.second is None else [self.first, self.second]

    @property
    def ready(self) -> list[bool]:
        since = timezone.now() - READY_FOR
        return [at is not None and at > since for at in (self.first_ready_at, self.second_ready_at)]


class Table(models.Model):
    """A match that was opened for a fixture. One that is called off is ended afterwards, and counts for nothing."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="tournament_table")
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="tables")
    fixture = models.OneToOneField(Fixture, models.SET_NULL, null=True, related_name="table")  # None once called off.
    walkover = models.PositiveSmallIntegerField(null=True, blank=True)  # The side that it was called off for, if any.

    def __str__(self) -> str:
        return f"Table {self.pk}"


class Change(models.Model):
    """Something that an organiser did, or that was done in their absence. Everybody can read these."""

    class Kind(models.TextChoices):
        STARTED = "started"
        MOVED = "moved"
        TOO_FEW = "too_few"
        MORE_TIME = "more_time"
        WALKOVER = "walkover"
        WOODEN = "wooden"
        CORRECTED = "corrected"
        NEITHER = "neither"
        AGAIN = "again"
        DISPUTED = "disputed"
        UPHELD = "upheld"
        TO_WOOD = "to_wood"
        TO_SITE = "to_site"
        NOBODY_CAME = "nobody_came"
        RATED = "rated"
        UNRATED = "unrated"
        MATCH_UNRATED = "match_unrated"
        VOIDED = "voided"
        RESTORED = "restored"
        ADMITTED = "admitted"
        SUBSTITUTED = "substituted"
        REMOVED = "removed"
        CANCELLED = "cancelled"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="changes")
    kind = models.CharField(max_length=20, choices=Kind)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    # The people whom it concerns, or the numbers of the entries: the winner's first.
    who = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    other = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    numbers = models.JSONField(default=list)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.kind
