from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone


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
