from datetime import datetime, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy

from games import codes, engine
from games.engine.snapshot import load_rules
from games.models import Match

LINE_OPENS = timedelta(minutes=30)  # Before a night's start.
MOST_TABLES = 30  # On the site, at one night.


class Emblem(models.TextChoices):
    STAR = "star", pgettext_lazy("emblem", "Star")
    CUP = "cup", pgettext_lazy("emblem", "Coffee cup")
    TOWER = "tower", pgettext_lazy("emblem", "Tower")
    SAIL = "sail", pgettext_lazy("emblem", "Sail")
    WEAVE = "weave", pgettext_lazy("emblem", "Sadu weave")
    FIRE = "fire", pgettext_lazy("emblem", "Campfire")
    CROWN = "crown", pgettext_lazy("emblem", "Crown")
    MARBLES = "marbles", pgettext_lazy("emblem", "Marbles")

    @property
    def url(self) -> str:
        return static(f"clubs/emblems/{self.value}.svg")


class Club(models.Model):
    code = models.CharField(max_length=codes.LENGTH, unique=True, default=codes.new_code, editable=False)
    # The key of the link to join by. It is apart from the code, so that a link which has got about can be replaced.
    invitation = models.CharField(max_length=codes.LENGTH, unique=True, default=codes.new_code, editable=False)
    name = models.CharField(max_length=40)
    named_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    notice = models.CharField(max_length=200, blank=True, default="")
    notice_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    emblem = models.CharField(max_length=20, choices=Emblem, default=Emblem.STAR)
    rule_fields = models.JSONField()
    turn_seconds = models.FloatField(null=True, blank=True)
    needs_approval = models.BooleanField(default=False)
    is_listed = models.BooleanField(default=False, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.code])

    @property
    def invitation_url(self) -> str:
        return reverse("club_invitation", args=[self.invitation])

    @property
    def emblem_url(self) -> str:
        return Emblem(self.emblem).url

    @cached_property
    def rules(self) -> engine.RuleSet:
        return load_rules(self.rule_fields)


class Role(models.IntegerChoices):
    """Each may do all that those below it may."""

    BARRED = 0, pgettext_lazy("club role", "Barred")
    ASKING = 1, pgettext_lazy("club role", "Asks to join")
    MEMBER = 2, pgettext_lazy("club role", "Member")
    HELPER = 3, pgettext_lazy("club role", "Helper")
    OWNER = 4, pgettext_lazy("club role", "Owner")


class MembershipQuerySet(models.QuerySet["Membership"]):
    def admitted(self) -> "MembershipQuerySet":
        return self.filter(role__gte=Role.MEMBER)


class Membership(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)
    wants_calls = models.BooleanField(default=True)
    joined_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(null=True, blank=True)  # With the club's page open.

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["club", "user"], name="one_membership_a_club"),
            models.UniqueConstraint(fields=["club"], condition=Q(role=Role.OWNER), name="one_owner_a_club"),
        ]

    def __str__(self) -> str:
        return f"Membership {self.pk}"

    @property
    def manages(self) -> bool:
        return self.role >= Role.HELPER

    @property
    def owns(self) -> bool:
        return self.role == Role.OWNER


class ClubTable(models.Model):
    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="club_table")
    club = models.ForeignKey(Club, models.CASCADE, related_name="tables")
    owes_call = models.BooleanField(default=False, db_default=False, db_index=True)  # The members are yet to be told.

    def __str__(self) -> str:
        return f"Club table {self.pk}"


class Game(models.Model):
    """A result: who played, who won, how that is known and who said so. All standings are worked out from these."""

    class How(models.TextChoices):
        PLAYED = "played", pgettext_lazy("outcome", "Played")
        FORFEIT = "forfeit", pgettext_lazy("outcome", "The host removed an opponent")
        WOODEN = "wooden", pgettext_lazy("outcome", "On the wooden board")
        WALKOVER = "walkover", pgettext_lazy("outcome", "Walkover")
        CORRECTED = "corrected", pgettext_lazy("outcome", "Corrected")

    class Status(models.TextChoices):
        PLAYING = "playing"  # It has been dealt, so it is known who plays.
        COUNTED = "counted"
        DISPUTED = "disputed"
        STRUCK = "struck"

    # None for a match of a tournament that has no club.
    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="games", db_index=False)
    match = models.OneToOneField(Match, models.SET_NULL, null=True, blank=True, related_name="+")
    how = models.CharField(max_length=10, choices=How, default=How.PLAYED)
    status = models.CharField(max_length=10, choices=Status, default=Status.COUNTED)
    winner = models.PositiveSmallIntegerField(null=True, blank=True)  # A side, 0 or 1, unless neither won.
    entered_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    played_at = models.DateTimeField(default=timezone.now)
    revision = models.PositiveIntegerField(default=1)  # Every change to it or to its scores adds one.

    class Meta:
        indexes = [models.Index(fields=["club", "id"], name="game_by_club")]

    def __str__(self) -> str:
        return f"Game {self.pk}"

    def get_absolute_url(self) -> str:
        """A tournament's result is shown, and changed, in its tournament."""
        if fixture := getattr(self, "fixture", None):
            return str(fixture.get_absolute_url())
        assert self.club
        return reverse("club_game", args=[self.club.code, self.pk])

    @property
    def sides(self) -> list[list["Score"]]:
        return [[score for score in self.scores.all() if score.side == side] for side in (0, 1)]

    @property
    def winners(self) -> list["Score"]:
        return [score for score in self.scores.all() if score.side == self.winner]

    @property
    def losers(self) -> list["Score"]:
        return [score for score in self.scores.all() if score.side != self.winner]

    @property
    def is_disputed(self) -> bool:
        return self.status == self.Status.DISPUTED


class Score(models.Model):
    """One person's part in a game. Leaving, removal and substitution change none."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="scores", db_index=False)
    side = models.PositiveSmallIntegerField(default=0)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="club_scores")
    # The same number in all the scores of a deleted account, so that nobody's ELO moves when it goes.
    former = models.PositiveBigIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["game", "user"], name="one_score_a_player")]

    def __str__(self) -> str:
        return self.user.name if self.user else gettext("Former player")


class Amendment(models.Model):
    """Something that was done to a game after it was recorded. Everybody who can see the game can read it."""

    class Kind(models.TextChoices):
        DISPUTED = "disputed", pgettext_lazy("a result", "Disputed")
        UPHELD = "upheld", pgettext_lazy("a result", "Confirmed")
        CORRECTED = "corrected", pgettext_lazy("a result", "Given to the other side")
        STRUCK = "struck", pgettext_lazy("a result", "Taken out")

    game = models.ForeignKey(Game, models.CASCADE, related_name="amendments")
    kind = models.CharField(max_length=10, choices=Kind)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.kind


class NightQuerySet(models.QuerySet["Night"]):
    def current(self) -> "NightQuerySet":
        """A club has one at most."""
        return self.filter(status__in=["planned", "open", "closing"])

    def lock(self, night_id: int) -> "Night":
        """The first step of every change. A match's lock and the club's come before it, and never after it."""
        return self.select_for_update(no_key=True).get(pk=night_id)


class Night(models.Model):
    class Status(models.TextChoices):
        PLANNED = "planned"
        OPEN = "open"
        CLOSING = "closing"  # The last games are being played out.
        OVER = "over"
        CANCELLED = "cancelled"

    club = models.ForeignKey(Club, models.CASCADE, related_name="nights")
    code = models.CharField(max_length=codes.LENGTH, unique=True, default=codes.new_code, editable=False)
    screen_key = models.CharField(max_length=codes.LENGTH, unique=True, default=codes.new_code, editable=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.PLANNED)

    starts_at = models.DateTimeField()
    zone = models.CharField(max_length=60)  # A weekly night keeps its hour there when the clocks change.
    weekly = models.BooleanField(default=False)
    winners_stay = models.BooleanField(default=True)  # Otherwise everybody goes to the back of the line.
    boards = models.PositiveSmallIntegerField(default=0)  # Wooden ones.
    most_tables = models.PositiveSmallIntegerField(default=MOST_TABLES)
    revision = models.PositiveIntegerField(default=0)  # Of its time, for calendars.

    opened_at = models.DateTimeField(null=True, blank=True)
    active_at = models.DateTimeField(default=timezone.now)  # When its line last moved.
    ended_at = models.DateTimeField(null=True, blank=True)

    objects = NightQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["club"], condition=Q(status__in=["planned", "open", "closing"]), name="one_current_night"
            )
        ]

    def __str__(self) -> str:
        return f"Night {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("club_night", args=[self.club.code, self.code])

    @property
    def is_planned(self) -> bool:
        return self.status == self.Status.PLANNED

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN

    @property
    def is_on(self) -> bool:
        return self.status in {self.Status.OPEN, self.Status.CLOSING}

    @property
    def local_start(self) -> datetime:
        return self.starts_at.astimezone(ZoneInfo(self.zone))

    @property
    def span(self) -> tuple[datetime, datetime | None]:
        """Every game of the club that ends in it is in the night's tally."""
        return self.opened_at or self.starts_at, self.ended_at and self.ended_at + timedelta(microseconds=1)


class Reply(models.Model):
    night = models.ForeignKey(Night, models.CASCADE, related_name="replies", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="night_replies")
    is_coming = models.BooleanField()
    is_reminded = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "replies"
        constraints = [models.UniqueConstraint(fields=["night", "user"], name="one_reply_a_night")]

    def __str__(self) -> str:
        return f"Reply {self.pk}"


class Sitting(models.Model):
    """One game of a night, at a table on the site or at a wooden board."""

    class State(models.TextChoices):
        CALLED = "called"  # Its table is waiting for the players.
        PLAYING = "playing"
        WOODEN = "wooden"
        ENDED = "ended"
        CALLED_OFF = "called_off"

    LIVE = [State.CALLED, State.PLAYING, State.WOODEN]

    night = models.ForeignKey(Night, models.CASCADE, related_name="sittings")
    state = models.CharField(max_length=10, choices=State, db_index=True)
    number = models.PositiveSmallIntegerField()  # Tables and boards are each counted from 1.
    match = models.OneToOneField(Match, models.CASCADE, null=True, blank=True, related_name="sitting")

    def __str__(self) -> str:
        name = gettext("Table %(number)d") if self.match_id else gettext("Wooden board %(number)d")
        return name % {"number": self.number}

    @property
    def sides(self) -> list[list["Place"]]:
        return [[place for place in self.places.all() if place.side == side] for side in (0, 1)]


class Place(models.Model):
    """Somebody's place in a night's line."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SEATED = "seated"
        LEFT = "left"
        MISSED = "missed"  # They did not come to their table, or did not stay at it.

    night = models.ForeignKey(Night, models.CASCADE, related_name="places", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="night_places")
    state = models.CharField(max_length=10, choices=State, default=State.LEFT)
    ticket = models.PositiveIntegerField(default=0)  # The lowest is first in line.
    partner = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    was_passed = models.BooleanField(default=False)  # Somebody behind them has been seated first.
    stays_on = models.BooleanField(default=False)  # They won at their last sitting.
    is_leaving = models.BooleanField(default=False)  # After this game.
    sitting = models.ForeignKey(Sitting, models.SET_NULL, null=True, blank=True, related_name="places")  # The latest.
    side = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["ticket", "pk"]
        constraints = [models.UniqueConstraint(fields=["night", "user"], name="one_place_a_night")]

    def __str__(self) -> str:
        return self.user.name

    @property
    def is_in(self) -> bool:
        return self.state in {self.State.WAITING, self.State.SEATED}
