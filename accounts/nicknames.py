"""Guests' names. A guest keeps a key such as `bold-falcon`, so that everyone reads it in their own language."""

import secrets

from django.utils.translation import pgettext, pgettext_lazy

ADJECTIVES = {
    "bold": pgettext_lazy("guest name", "Bold"),
    "calm": pgettext_lazy("guest name", "Calm"),
    "cheerful": pgettext_lazy("guest name", "Cheerful"),
    "clever": pgettext_lazy("guest name", "Clever"),
    "daring": pgettext_lazy("guest name", "Daring"),
    "elegant": pgettext_lazy("guest name", "Elegant"),
    "generous": pgettext_lazy("guest name", "Generous"),
    "gentle": pgettext_lazy("guest name", "Gentle"),
    "golden": pgettext_lazy("guest name", "Golden"),
    "loyal": pgettext_lazy("guest name", "Loyal"),
    "lucky": pgettext_lazy("guest name", "Lucky"),
    "noble": pgettext_lazy("guest name", "Noble"),
    "patient": pgettext_lazy("guest name", "Patient"),
    "silver": pgettext_lazy("guest name", "Silver"),
    "swift": pgettext_lazy("guest name", "Swift"),
    "wise": pgettext_lazy("guest name", "Wise"),
}
# All are masculine in Arabic, so that every adjective agrees.
NOUNS = {
    "captain": pgettext_lazy("guest name", "Captain"),
    "cheetah": pgettext_lazy("guest name", "Cheetah"),
    "diver": pgettext_lazy("guest name", "Diver"),
    "dolphin": pgettext_lazy("guest name", "Dolphin"),
    "eagle": pgettext_lazy("guest name", "Eagle"),
    "falcon": pgettext_lazy("guest name", "Falcon"),
    "gazelle": pgettext_lazy("guest name", "Gazelle"),
    "gull": pgettext_lazy("guest name", "Gull"),
    "hoopoe": pgettext_lazy("guest name", "Hoopoe"),
    "knight": pgettext_lazy("guest name", "Knight"),
    "leopard": pgettext_lazy("guest name", "Leopard"),
    "lion": pgettext_lazy("guest name", "Lion"),
    "moon": pgettext_lazy("guest name", "Moon"),
    "sailor": pgettext_lazy("guest name", "Sailor"),
    "star": pgettext_lazy("guest name", "Star"),
    "steed": pgettext_lazy("guest name", "Steed"),
}


def new_nickname() -> str:
    return f"{secrets.choice(list(ADJECTIVES))}-{secrets.choice(list(NOUNS))}"


def shuffled() -> list[str]:
    every = [f"{adjective}-{noun}" for adjective in ADJECTIVES for noun in NOUNS]
    return secrets.SystemRandom().sample(every, len(every))


def spell(nickname: str) -> str:
    adjective, noun = nickname.split("-")
    return pgettext("guest name", "%(adjective)s %(noun)s") % {"adjective": ADJECTIVES[adjective], "noun": NOUNS[noun]}
