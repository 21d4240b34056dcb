from django.contrib.auth.models import AbstractUser
from django.db import models

from accounts import nicknames


class User(AbstractUser):
    """A player. A guest is a user with a generated nickname and no password."""

    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    nickname = models.CharField(max_length=40, blank=True, editable=False)

    def __str__(self) -> str:
        return self.name

    @property
    def is_guest(self) -> bool:
        return bool(self.nickname)

    @property
    def name(self) -> str:
        """What other players see, in the active language."""
        return nicknames.spell(self.nickname) if self.is_guest else self.username

    def get_full_name(self) -> str:
        return self.name

    def get_short_name(self) -> str:
        return self.name
