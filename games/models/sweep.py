from django.db import models


class Sweep(models.Model):
    """One row: when overdue matches were last looked for. A gap shows that the site was down."""

    ran_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Swept at {self.ran_at}"
