"""Tidying what people type."""

import unicodedata

UNSEEN = {"Cc", "Cf", "Cs"}  # Controls, direction marks and the like, and lone surrogates, which no database takes.
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
_MOST_MARKS = 3


def plain(text: str) -> str:
    """For comparing: lower case and ASCII digits, with no presentation forms or invisible marks."""
    visible = (char for char in unicodedata.normalize("NFKC", text) if unicodedata.category(char) not in UNSEEN)
    return "".join(str(unicodedata.decimal(char, char)) for char in visible).casefold().strip()


def one_line(text: str) -> str:
    """For showing: nothing that could turn the text around it, break the line, or pile marks on one letter."""
    kept, marks = [], 0
    for char in " ".join(text.split()):
        category = unicodedata.category(char)
        if category in UNSEEN and char not in _JOINERS:  # Emoji and Persian need the joiners.
            continue
        marks = marks + 1 if category in {"Mn", "Me", "Cf"} else 0
        if marks <= _MOST_MARKS:
            kept.append(char)
    return " ".join("".join(kept).split()).strip(f" {_JOINERS}")
