"""The built-in pictures. Nothing is uploaded, so there is nothing to moderate."""

import secrets

from django.templatetags.static import static
from django.utils.translation import pgettext_lazy

NAMES = {
    "falcon": pgettext_lazy("avatar", "Falcon"),
    "camel": pgettext_lazy("avatar", "Camel"),
    "palm": pgettext_lazy("avatar", "Palm tree"),
    "dhow": pgettext_lazy("avatar", "Dhow"),
    "dallah": pgettext_lazy("avatar", "Coffee pot"),
    "pearl": pgettext_lazy("avatar", "Pearl"),
    "crescent": pgettext_lazy("avatar", "Crescent"),
    "lantern": pgettext_lazy("avatar", "Lantern"),
    "tent": pgettext_lazy("avatar", "Tent"),
    "fish": pgettext_lazy("avatar", "Fish"),
    "rose": pgettext_lazy("avatar", "Rose"),
    "cat": pgettext_lazy("avatar", "Cat"),
}
NOBODY = "nobody"  # For a player who has left the site.


def choices() -> list[tuple[str, object]]:
    return list(NAMES.items())


def random_avatar() -> str:
    return secrets.choice(list(NAMES))


def url(key: str) -> str:
    return static(f"accounts/avatars/{key if key in NAMES else NOBODY}.svg")
