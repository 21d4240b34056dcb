"""How often a player may do something. The counts live in the cache, which all processes share."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.core.cache import cache


@dataclass(frozen=True)
class Quota:
    """At most `most` times in a `period`, which starts with the first of them."""

    name: str
    most: int
    period: timedelta

    def spend(self, *who: object) -> bool:
        key = self._key(who)
        if cache.add(key, 1, self.period.total_seconds()):
            return True
        try:
            count = cache.incr(key)
        except ValueError:  # The period ended between the two calls.
            return True
        if count == 1:  # It may have ended inside `incr`, and Redis then makes a key that never expires.
            cache.touch(key, self.period.total_seconds())
        return count <= self.most

    def refund(self, *who: object) -> None:
        with suppress(ValueError):  # The period has ended.
            cache.decr(self._key(who))

    def _key(self, who: tuple[object, ...]) -> str:
        return ":".join(map(str, ("quota", self.name, *who)))
