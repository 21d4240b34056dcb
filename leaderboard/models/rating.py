"""Ratings, and the rows that ladders list. All their figures follow from the ledger."""

from django.conf import settings
from django.db import models
from django.db.models import F, Q

from accounts.models import User
from leaderboard import elo, timing

TROPHY_PLACES = 10


class RatingQuerySet(models.QuerySet["Rating"]):
    def of(self, user_id: int) -> "RatingQuerySet":
        """Alone, and in every pair."""
        return self.filter(Q(user_id=user_id) | Q(partner_id=user_id))

    def lock(self) -> list["Rating"]:
        """Always in one order, so that endings and corrections never deadlock. It covers standings and entries."""
        return list(self.select_for_update(no_key=True).order_by("pk"))


class Rating(models.Model):
    """A player's or a pair's, in one of `GAMES`. It outlives a deleted account, without its name."""

    class Kind(models.TextChoices):
        PLAYER = "players"
        PAIR = "pairs"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PLAYER)
    rule_set = models.CharField(max_length=20)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="ratings")
    partner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    value = models.IntegerField(default=elo.START)
    games = models.PositiveIntegerField(default=0)
    opponents = models.PositiveIntegerField(default=0, db_default=0)  # Different people, in those games.
    peak = models.IntegerField(null=True, blank=True)  # A provisional rating sets none.

    objects = RatingQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["user", "rule_set"], condition=Q(kind="players"), name="one_rating_a_player"
            ),
            models.UniqueConstraint(fields=["user", "partner", "rule_set"], name="one_rating_a_pair"),
            models.CheckConstraint(condition=Q(kind="pairs") | Q(partner=None), name="only_a_pair_has_a_partner"),
            models.CheckConstraint(condition=Q(user__lt=F("partner")), name="a_pair_is_in_order"),
        ]

    def __str__(self) -> str:
        return f"{' & '.join(str(member or '?') for member in self.members)} ({self.rule_set})"

    @property
    def members(self) -> list[User | None]:
        return [self.user, self.partner] if self.kind == self.Kind.PAIR else [self.user]

    @property
    def is_provisional(self) -> bool:
        return self.games < elo.PROVISIONAL_GAMES

    @property
    def skill(self) -> elo.Skill:
        return elo.Skill(self.value, self.games)


class Standing(models.Model):
    """A rating in one season, or in all time. It repeats what a ladder filters by, so that one index answers."""

    rating = models.ForeignKey(Rating, models.CASCADE, related_name="standings", db_index=False)
    season = models.PositiveIntegerField()  # See `leaderboard.quarters`.
    kind = models.CharField(max_length=10, choices=Rating.Kind)
    rule_set = models.CharField(max_length=20)
    country = models.CharField(max_length=2, blank=True)

    value = models.IntegerField(default=elo.START)
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    played_at = models.DateTimeField()
    listed_until = models.DateTimeField(null=True, blank=True)  # With a place. The others come below, with none.
    hidden = models.BooleanField(default=False, db_default=False)  # Banned or deleted, and so on no ladder.
    place = models.PositiveIntegerField(null=True, blank=True)  # In the final table.

    class Meta:
        indexes = [
            models.Index(
                fields=["season", "rule_set", "kind", "-value", "id", "listed_until"],
                condition=Q(listed_until__isnull=False),
                name="ladder",
            ),
            models.Index(
                fields=["country", "season", "rule_set", "kind", "-value", "id", "listed_until"],
                condition=Q(listed_until__isnull=False),
                name="ladder_by_country",
            ),
            models.Index(fields=["season", "rule_set", "kind", "hidden", "-value", "id"], name="whole_ladder"),
        ]
        constraints = [models.UniqueConstraint(fields=["rating", "season"], name="one_standing_a_season")]

    def __str__(self) -> str:
        return f"Standing {self.pk}"

    @property
    def percent_won(self) -> int:
        return round(100 * self.wins / self.games) if self.games else 0

    @property
    def games_to_go(self) -> int:
        return max(0, elo.PLACED_GAMES - self.games)

    @property
    def opponents_to_go(self) -> int:
        return max(0, elo.PLACED_OPPONENTS - self.rating.opponents)

    def list_as(self, country: str, *, hidden: bool) -> None:
        self.country, self.hidden = country, hidden
        is_placed = elo.is_placed(self.games, self.rating.opponents) and not hidden
        self.listed_until = self.played_at + timing.IDLE_AFTER if is_placed else None


class Season(models.Model):
    """A season that has closed. Only one process can insert the row, so it closes once."""

    number = models.PositiveIntegerField(primary_key=True)
    closed_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.number)
