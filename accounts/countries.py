"""Countries, by ISO code, with Babel's names for them."""

from functools import cache

from babel import Locale
from django.utils.translation import get_language

from accounts.names import fold

GULF = ("SA", "KW", "AE", "QA", "BH", "OM")
# CLDR also names unions, pseudo-locales and places that ISO 3166 only reserves a code for.
_NOT_COUNTRIES = {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ"}


def names() -> dict[str, str]:
    """In the active language, in the order of its alphabet."""
    return _names(get_language())


def flag(code: str) -> str:
    return "".join(chr(ord("\N{REGIONAL INDICATOR SYMBOL LETTER A}") + ord(letter) - ord("A")) for letter in code)


@cache
def _names(language: str) -> dict[str, str]:
    territories = Locale.parse(language, sep="-").territories
    found = [(code, name) for code, name in territories.items() if code.isalpha() and code not in _NOT_COUNTRIES]
    return dict(sorted(found, key=lambda country: fold(country[1]).removeprefix("ال")))
