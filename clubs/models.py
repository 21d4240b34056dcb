from functools import cached_property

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
