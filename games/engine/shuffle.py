"""All of a match's chance, derived from its secret so that it can be dealt again. See docs/records.md."""

import hashlib
import hmac
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from games.engine.board import Seat
from games.engine.cards import Card

SECRET_BYTES = 32
VERSION = 1


@dataclass(frozen=True)
class Shuffler:
    secret: bytes = field(repr=False)
    seeds: tuple[bytes, ...] = ()
    version: int = VERSION

    def __post_init__(self) -> None:
        if len(self.secret) != SECRET_BYTES:
            raise ValueError(f"a secret is {SECRET_BYTES} bytes")
        if self.version != VERSION:
            raise ValueError(f"unknown shuffle version {self.version}")

    def first_dealer(self, players: int = 4) -> Seat:
        return below(players, self.stream("dealer"))

    def shuffled(self, deck: Sequence[Card], number: int) -> list[Card]:
        """The match's shuffle of that number, counted from 0, by Fisher and Yates."""
        cards = list(deck)
        left, stream = len(cards), self.stream(f"shuffle:{number}")
        while left > 1:
            if (byte := next(stream)) < 256 - 256 % left:  # As in `below`, without a call for each card.
                pick, left = byte % left, left - 1
                cards[left], cards[pick] = cards[pick], cards[left]
        return cards

    def struck_card(self, hand: Sequence[Card], shuffle: int, gone: int) -> Card:
        """The card that a random strike takes, when `gone` cards of that shuffle are on the fire pile."""
        return hand[below(len(hand), self.stream(f"strike:{shuffle}:{gone}"))]

    def stream(self, purpose: str) -> Iterator[int]:
        """Endless bytes that serve one purpose only."""
        seeds = ",".join(seed.hex() for seed in self.seeds)
        for block in itertools.count():
            label = f"jackaroo:{self.version}:{seeds}:{purpose}:{block}"
            yield from hmac.digest(self.secret, label.encode(), hashlib.sha256)


def below(limit: int, stream: Iterator[int]) -> int:
    """A uniform number under `limit`. Bytes that would favour the low numbers are thrown away."""
    fair = 256 - 256 % limit
    while (byte := next(stream)) >= fair:
        pass
    return byte % limit
