from django.conf import settings
from django.db import models


class Lease(models.Model):
    """A server process's word that a player has a page open. A killed process stops renewing it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="leases")
    process = models.CharField(max_length=32)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["process", "user"], name="one_lease_a_process")]

    def __str__(self) -> str:
        return f"{self.user_id} on {self.process}"
