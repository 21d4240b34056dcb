"""The signs of life by which the site knows of its own outages."""

from django.db import models


class Sweep(models.Model):
    """One row: when overdue matches were last looked for. A gap shows that the site was down."""

    ran_at = models.DateTimeField()
    recovered_at = models.DateTimeField(null=True, blank=True)  # The end of the latest outage, of any part.

    def __str__(self) -> str:
        return f"Swept at {self.ran_at}"


class Process(models.Model):
    """A process that serves sockets. Every second, it says that it can reach the database and hear the tables."""

    name = models.CharField(max_length=32, primary_key=True)  # `Player.socket` starts with it.
    seen_at = models.DateTimeField()
    lost_at = models.DateTimeField(null=True, blank=True)  # When the site went on without it.
    figures = models.JSONField(default=dict)  # For the metrics.

    class Meta:
        verbose_name_plural = "processes"

    def __str__(self) -> str:
        return self.name
