"""A table's colours and options, in the reader's words."""

from django.utils.translation import pgettext_lazy

COLOUR_NAMES = (
    pgettext_lazy("seat", "Blue"),
    pgettext_lazy("seat", "Red"),
    pgettext_lazy("seat", "Green"),
    pgettext_lazy("seat", "Yellow"),
)
LEVEL_NAMES = {
    "easy": pgettext_lazy("bot level", "Easy"),
    "medium": pgettext_lazy("bot level", "Medium"),
    "hard": pgettext_lazy("bot level", "Hard"),
}
