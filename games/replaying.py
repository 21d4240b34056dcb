"""A match again, from its recorded facts. Nothing is judged, so no later change to the rules can alter it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from games.engine.board import EMPTY_BOARD, SAFE_CELLS, SEATS, Board, Mask, Seat, team_of
from games.engine.cards import Card, Hand
from games.engine.facts import Fact
from games.engine.notation import read_board


class Moment(NamedTuple):
    """The table as it stood at one version of the match, and the facts that led there from the version before."""

    version: int = 0
    facts: tuple[Fact, ...] = ()
    board: Board = EMPTY_BOARD
    hands: tuple[Hand, ...] = ((), (), (), ())
    fire: tuple[Card, ...] = ()
    score: tuple[int, int] = (0, 0)
    dealer: Seat = 0
    turn: Seat | None = None  # Who played next. None at the last moment.


class Casualties(NamedTuple):
    kills: list[int]  # For each seat, the opponents' marbles that its cards sent home.
    deaths: list[int]  # For each colour, its marbles that anybody sent home.


def moments(facts: Iterable[Fact]) -> Iterator[Moment]:
    """Every version in order, from the first deal. The first fact of each is the one that bears the time."""
    moment = Moment()
    for fact in facts:
        if "at" in fact:
            if moment.version:
                yield moment._replace(turn=fact.get("seat"))
            moment = moment._replace(version=moment.version + 1, facts=())
        moment = _after(moment, fact)._replace(facts=(*moment.facts, fact))
    if moment.version:
        yield moment


def casualties(facts: Iterable[Fact]) -> Casualties:
    counted = Casualties([0] * len(SEATS), [0] * len(SEATS))
    for fact in facts:
        for leg in fact.get("legs", ()):
            for victim in leg["kills"]:
                counted.deaths[victim["colour"]] += 1
                counted.kills[fact["seat"]] += team_of(victim["colour"]) != team_of(fact["seat"])
    return counted


def _after(moment: Moment, fact: Fact) -> Moment:
    match fact["type"]:
        case "deal":
            hands, fire = tuple(map(tuple, fact["hands"])), () if fact["shuffled"] else moment.fire
            return moment._replace(board=read_board(fact["board"]), hands=hands, fire=fire, dealer=fact["dealer"])
        case "move":
            return _spend(moment, fact["seat"], [fact["card"]])._replace(board=_moved(moment.board, fact["legs"]))
        case "fold":
            return _spend(moment, fact["seat"], fact["cards"])
        case "round":
            return moment._replace(score=tuple(fact["score"]))
    raise ValueError(f"unknown fact {fact['type']!r}")


def _spend(moment: Moment, seat: Seat, cards: list[Card]) -> Moment:
    hands = list(moment.hands)
    hands[seat] = tuple(card for card in hands[seat] if card not in cards)
    return moment._replace(hands=tuple(hands), fire=(*moment.fire, *cards))


def _moved(board: Board, legs: list[Fact]) -> Board:
    masks = list(board)
    for leg in legs:
        for victim in leg["kills"]:
            masks[victim["colour"]] &= ~_mask(victim["cell"])
        masks[leg["colour"]] = masks[leg["colour"]] & ~_mask(leg["from"]) | _mask(leg["to"])
    return tuple(masks)


def _mask(cell: str) -> Mask:
    if cell == "home":
        return 0
    return 1 << (SAFE_CELLS[int(cell[1]) - 1] if cell.startswith("S") else int(cell))
