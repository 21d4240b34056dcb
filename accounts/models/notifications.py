"""What a player is told: in their inbox, by Web Push and by mail."""

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class NotificationQuerySet(models.QuerySet["Notification"]):
    def current(self) -> "NotificationQuerySet":
        return self.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()))


class Notification(models.Model):
    """Facts only. Its kind puts them into words when it is read, so it is always in the reader's language."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="notifications", db_index=False)
    kind = models.CharField(max_length=40)
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    subject = models.CharField(max_length=60, blank=True)  # What it is about, such as a table's code.
    data = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)
    read_at = models.DateTimeField(null=True, blank=True)

    objects = NotificationQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["user", "-created_at"], name="notification_inbox")]
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "subject", "user"], condition=~Q(subject=""), name="one_notification_a_subject"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} for {self.user_id}"


class Topic(models.TextChoices):
    INVITATIONS = "invitations", _("An invitation or a challenge")
    CLUBS = "clubs", _("A club’s table, night or result")
    MATCHES = "matches", _("My match is ready: in a tournament, on a club’s night or after a search")
    TURNS = "turns", _("It is my turn at a table with no clock")


class PushSubscription(models.Model):
    """One browser that may be sent Web Push. It goes with its login, however that ends."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="push_subscriptions")
    session = models.OneToOneField(Session, models.CASCADE, related_name="+")
    endpoint = models.CharField(max_length=1000, unique=True)
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)
    language = models.CharField(max_length=10)

    def __str__(self) -> str:
        return f"Push subscription {self.pk}"


class PushMute(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="push_mutes", db_index=False)
    topic = models.CharField(max_length=20, choices=Topic)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "topic"], name="one_mute_a_topic")]

    def __str__(self) -> str:
        return self.topic


class OutboxMessage(models.Model):
    """A mail or a push. It goes with its reader, its device or the notification that it tells of."""

    class Channel(models.TextChoices):
        MAIL = "mail"
        PUSH = "push"

    class Status(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"

    channel = models.CharField(max_length=4, choices=Channel)
    status = models.CharField(max_length=7, choices=Status, default=Status.WAITING)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="outbox")
    device = models.ForeignKey("PushSubscription", models.CASCADE, null=True, blank=True, related_name="outbox")
    notification = models.ForeignKey("Notification", models.CASCADE, null=True, blank=True, related_name="+")
    once = models.CharField(max_length=60, blank=True)  # A device gets one message with this key.
    sealed = models.TextField(blank=True)  # Encrypted, since a mail's link signs its reader in. Only while waiting.
    tries = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["status", "expires_at"], name="outbox_next")]
        constraints = [models.UniqueConstraint(fields=["device", "once"], condition=~Q(once=""), name="pushed_once")]

    def __str__(self) -> str:
        return f"{self.channel} {self.pk}"
