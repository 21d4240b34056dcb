"""A wish for a game, and what each visitor is shown of it.

A wish carries all that decides who may see it, so that showing it to one more visitor costs no query.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

import msgspec

from accounts.models import Audience
from accounts.selectors.friends import admits
from games import engine

MOST_SHOWN = 12


class Source(StrEnum):
    QUEUE = "queue"  # All who search for one ranked game, alone or in pairs.
    PUBLIC = "public"  # Play now.
    ROOM = "room"
    CLUB = "club"


class Person(msgspec.Struct):
    id: int
    name: dict[str, str] = {}  # By language.
    avatar: str = ""
    seen_by: str = Audience.FRIENDS.value
    friends: frozenset[int] = frozenset()
    clubmates: frozenset[int] = frozenset()
    estranged: frozenset[int] = frozenset()

    def is_near(self, viewer_id: int | None) -> bool:
        """Whether the viewer may know that a friend or clubmate is here."""
        return self.seen_by != Audience.NOBODY and (viewer_id in self.friends or viewer_id in self.clubmates)


class Wish(msgspec.Struct):
    key: str  # A table's code or, for the queue, the game.
    source: Source
    game: str  # A key of `GAMES`.
    rated: bool
    ids: list[int]  # Everybody who is waiting, the longest first.
    wanted: int
    people: list[Person] = []  # The first few of them.
    audience: frozenset[int] | None = None  # None for everybody.
    barred: frozenset[int] = frozenset()
    club: str = ""
    has_house_rules: bool = False
    has_begun: bool = False  # With bots, one of which would give up its seat.

    @property
    def rules(self) -> engine.RuleSet:
        return engine.GAMES[self.game]

    @property
    def is_anonymous(self) -> bool:
        """Nobody may pick their rivals or their partner among strangers."""
        return self.source in {Source.QUEUE, Source.PUBLIC} and not self.rules.duel


class Viewer(NamedTuple):
    id: int | None = None
    stakes: Mapping[str, int] = {}  # The most, by game. Empty for whoever may not play a rated one.
    is_guest: bool = False


class Line(NamedTuple):
    """A wish as one visitor sees it."""

    wish: Wish
    named: list[Person]
    is_near: bool
    points: int = 0  # The most at stake.
    sign_up_at: str = ""  # For a guest who would need an account, the code of the table that waits meanwhile.


def lines(wishes: Sequence[Wish], viewer: Viewer) -> list[Line]:
    """What the viewer may join: friends and clubmates first, and then the games that are nearest to full."""
    found = [line for wish in wishes if (line := line_of(wish, viewer))]
    return sorted(found, key=lambda line: (not line.is_near, line.wish.has_begun, line.wish.wanted))[:MOST_SHOWN]


def offers(wishes: Sequence[Wish], viewer: Viewer) -> list[Line]:
    """For somebody who is waiting: the others who want the same game, and came another way."""
    own = {one.game: one.key for one in wishes if viewer.id in one.ids and not (one.has_begun and len(one.ids) > 1)}
    alike = [wish for wish in wishes if wish.game in own]
    if (found := lines(alike, viewer)) or not viewer.is_guest:
        return found
    signed_up = viewer._replace(stakes=dict.fromkeys(own, 0))
    return [line._replace(sign_up_at=own[line.wish.game]) for line in lines(alike, signed_up)]


def line_of(wish: Wish, viewer: Viewer) -> Line | None:
    if (wish.rated and wish.game not in viewer.stakes) or viewer.id in wish.barred:
        return None
    if wish.audience is not None and viewer.id not in wish.audience:
        return None
    others = [person for person in wish.people if person.id != viewer.id and viewer.id not in person.estranged]
    if wish.source != Source.QUEUE:
        may_join = len(others) == len(wish.people)
    else:  # Those who are in it already see it only when there are enough, and their ratings keep them apart.
        may_join = bool(others) and (viewer.id not in wish.ids or len(others) + 1 >= wish.rules.players)
    if not may_join:
        return None
    points = viewer.stakes[wish.game] if wish.rated else 0
    if wish.is_anonymous:
        return Line(wish, [], is_near=False, points=points)
    # As on the club's own page, its members see who is at its tables.
    is_club = wish.source == Source.CLUB
    named = [person for person in others if admits(person.seen_by, is_friend=is_club or viewer.id in person.friends)]
    return Line(wish, named, is_near=is_club or any(person.is_near(viewer.id) for person in others), points=points)
