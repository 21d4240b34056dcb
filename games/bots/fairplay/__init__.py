"""Signs of cheating in recorded matches, and how they add up. See docs/moderation.md. Only `examine_deal` loads NumPy.

Each test is a bet against the player's honesty, at odds that are fair if they are honest. A fair bet multiplies its
stake by N at most once in N, however long it goes on. So the evidence may be looked at after every game.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import permutations
from typing import Any, Literal, NamedTuple

from games.engine import Card, Seat, team_of
from games.engine.facts import Fact
from games.engine.snapshot import load_rules


class Sign(StrEnum):
    SHARING = "sharing"  # Partners know each other's cards.
    PEEKING = "peeking"  # A player knows an opponent's.
    BOT = "bot"  # A player has the moves of the hard bot, as it would play in their seat.
    HINT = "hint"  # Or those of `hint`, which is told only the board and the hand.


# The odds that open a case. They are longer where one player is asked the question several times over.
ENOUGH = {Sign.SHARING: 1_000, Sign.PEEKING: 20_000, Sign.BOT: 2_000, Sign.HINT: 2_000}
# This bounds the cost of a long match, of which only some deals are examined.
MOST_MOVES = {Sign.SHARING: 500, Sign.PEEKING: 190, Sign.BOT: 240, Sign.HINT: 240}
# One stake covers 100 games. Some of it is put down afresh at each, so that an honest past hides nothing.
FIRST_STAKE, LATER_STAKE = 0.8, 0.002
MOMENTS_KEPT = 2


class Question(NamedTuple):
    sign: Sign
    seat: Seat
    other: Seat | None = None  # Whose cards. Sharing is asked once for a pair, and looks at both partners' choices.


class Telling(NamedTuple):
    """A choice that told against its player, and the move that it was preferred to."""

    weight: float  # For hidden cards, how many times likelier the true hand made it. Otherwise it only ranks.
    version: int  # The one that the move led to.
    card: Card
    board: str
    strike: bool


@dataclass
class Score:
    """The answer to one question, for a deal or for several added together."""

    choices: int = 0
    fitting: int = 0  # Those that went the way a cheat's would.
    gain: float = 0  # The logarithm of what the stake was multiplied by.
    excess: float = 0  # Over what honest choices score on average.
    variance: float = 0
    moments: list[Telling] = field(default_factory=list)

    def __add__(self, other: "Score") -> "Score":
        moments = sorted(map(Telling._make, [*self.moments, *other.moments]), reverse=True)[:MOMENTS_KEPT]
        sums = {name: value + getattr(other, name) for name, value in vars(self).items()}
        return Score(**sums | {"moments": moments})

    @property
    def z(self) -> float:
        """Near a standard normal for an honest player."""
        return self.excess / math.sqrt(self.variance) if self.variance else 0.0


def odds(gains: Iterable[float]) -> float:
    """From each game's gain, in order: over 100 games, an honest player comes this far at most once in so many."""
    stake, best = FIRST_STAKE, 1.0
    for gain in gains:
        stake = min(1e100, (stake + LATER_STAKE) * math.exp(min(gain, 100)))
        best = max(best, stake)
    return best


def strength(found: float, sign: Sign) -> Literal["strong", "some", "none"]:
    return "strong" if found >= ENOUGH[sign] else "some" if found >= ENOUGH[sign] / 20 else "none"


def rounded(found: float) -> int:
    """Odds to quote: down to one figure, and to a million, since no model of a player is to be trusted further."""
    digits = str(min(int(found), 1_000_000))
    return int(digits[0].ljust(len(digits), "0"))


def questions(people: Collection[Seat]) -> list[Question]:
    asked = [Question(sign, seat) for seat in people for sign in (Sign.BOT, Sign.HINT)]
    for seat, other in permutations(people, 2):
        if team_of(seat) != team_of(other):
            asked.append(Question(Sign.PEEKING, seat, other))
        elif seat < other:
            asked.append(Question(Sign.SHARING, seat, other))
    return asked


def deals_in(facts: Iterable[Fact]) -> int:
    return sum(fact["type"] == "deal" for fact in facts)


def examine(rules: Mapping[str, Any], facts: Sequence[Fact], asked: Sequence[Question]) -> dict[Question, Score]:
    deals = [examine_deal(rules, facts, asked, number) for number in range(deals_in(facts))]
    return {question: sum((deal[place] for deal in deals), Score()) for place, question in enumerate(asked)}


def examine_deal(
    rules: Mapping[str, Any], facts: Sequence[Fact], asked: Sequence[Question], number: int
) -> list[Score]:
    """A score for each question. The rules come as their fields, which can be sent to a helper process."""
    from games.bots.fairplay.deals import Deal

    moves = max(1, sum(fact["type"] == "move" for fact in facts))
    signs = [sign for sign, most in MOST_MOVES.items() if number * most % moves < most]
    deal = Deal(load_rules(rules), facts, number) if signs else None
    return [deal.answer(question) if deal and question.sign in signs else Score() for question in asked]
