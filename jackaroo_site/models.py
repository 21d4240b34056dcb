from django.db import models


class SentForm(models.Model):
    """A form that has been taken in. Without the key that its page holds, the row says nothing: see once.py."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    sent_at = models.DateTimeField(auto_now_add=True, db_index=True)
    answer = models.BinaryField(default=b"")  # Empty while it is being carried out.

    def __str__(self) -> str:
        return self.fingerprint
