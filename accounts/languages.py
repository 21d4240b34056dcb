from collections.abc import Callable

from django.conf import settings
from django.utils import translation


def in_every_language(spell: Callable[[], object]) -> dict[str, str]:
    """For a message that is written once and read by many."""
    spelled = {}
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            spelled[code] = str(spell())
    return spelled
