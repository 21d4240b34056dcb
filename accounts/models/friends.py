import secrets

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Greatest, Least
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


def new_link_token() -> str:
    return secrets.token_hex(10)


class FriendshipQuerySet(models.QuerySet["Friendship"]):
    def of(self, user_id: int) -> "FriendshipQuerySet":
        return self.filter(Q(asker_id=user_id) | Q(asked_id=user_id))

    def between(self, one_id: int, other_id: int) -> "FriendshipQuerySet":
        return self.filter(Q(asker_id=one_id, asked_id=other_id) | Q(asker_id=other_id, asked_id=one_id))

    def accepted(self) -> "FriendshipQuerySet":
        return self.filter(accepted_at__isnull=False)

    def pending(self) -> "FriendshipQuerySet":
        return self.filter(accepted_at=None)


class Friendship(models.Model):
    """A request until it is accepted. Two players share one row, whichever of them asked."""

    asker = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    asked = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    accepted_at = models.DateTimeField(null=True, blank=True)

    objects = FriendshipQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(Least("asker", "asked"), Greatest("asker", "asked"), name="one_friendship_a_pair"),
            models.CheckConstraint(condition=~Q(asker=F("asked")), name="nobody_befriends_themselves"),
        ]

    def __str__(self) -> str:
        return f"{self.asker_id} and {self.asked_id}"


class Block(models.Model):
    """Nothing that the blocked player sees may depend on it in a way that gives it away."""

    blocker = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="blocks_against")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["blocker", "blocked"], name="one_block_a_pair"),
            models.CheckConstraint(condition=~Q(blocker=F("blocked")), name="nobody_blocks_themselves"),
        ]

    def __str__(self) -> str:
        return f"{self.blocker_id} blocks {self.blocked_id}"


class Audience(models.TextChoices):
    EVERYONE = "everyone", _("Everyone")
    FRIENDS = "friends", _("Friends")
    NOBODY = "nobody", _("Nobody")


class FriendSettings(models.Model):
    """How others may reach a player. Whoever has no row has the defaults."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="reach")
    invited_by = models.CharField(max_length=10, choices=Audience, default=Audience.EVERYONE)
    seen_by = models.CharField(max_length=10, choices=Audience, default=Audience.FRIENDS)
    hears_wishes = models.BooleanField(default=False, db_default=False)  # When a friend or clubmate wants a game.
    link_token = models.CharField(max_length=20, unique=True, default=new_link_token, editable=False)

    class Meta:
        db_table = "accounts_reach"
        verbose_name_plural = "friend settings"

    def __str__(self) -> str:
        return f"Friend settings of {self.user_id}"


class Lease(models.Model):
    """A server process's word that a player has a page open. A killed process stops renewing it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="leases")
    process = models.CharField(max_length=32)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["process", "user"], name="one_lease_a_process")]

    def __str__(self) -> str:
        return f"{self.user_id} on {self.process}"
