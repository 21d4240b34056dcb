from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone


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
