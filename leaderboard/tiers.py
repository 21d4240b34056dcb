"""Tiers, named for what a pearl diver passes on the way down. A dana is the finest of pearls."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import pgettext_lazy

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Tier(NamedTuple):
    key: str
    name: "StrOrPromise"
    least: int | None


TIERS = (
    Tier("sand", pgettext_lazy("tier", "Sand"), None),
    Tier("wave", pgettext_lazy("tier", "Wave"), 1400),
    Tier("coral", pgettext_lazy("tier", "Coral"), 1500),
    Tier("shell", pgettext_lazy("tier", "Shell"), 1600),
    Tier("pearl", pgettext_lazy("tier", "Pearl"), 1700),
    Tier("dana", pgettext_lazy("tier", "Dana"), 1800),
)


def tier_of(value: int) -> Tier:
    return next(tier for tier in reversed(TIERS) if tier.least is None or value >= tier.least)


def tier_above(value: int) -> Tier | None:
    return next((tier for tier in TIERS if tier.least is not None and value < tier.least), None)
