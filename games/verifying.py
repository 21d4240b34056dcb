"""Reading a record however it was saved, and dealing its match again from its secret. Moves are not judged.

It needs no Django: see docs/verifying.md. The browser has a verifier of its own, in static/games/verify/, and the two
must give the same answer for any file.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from types import GenericAlias
from typing import Annotated, Any, Literal, NamedTuple, NoReturn, TypeAlias

import msgspec
from msgspec import Meta

from games import commitment
from games.engine import SEATS, Card, Kind, Seat, Shuffler
from games.engine.cards import DECK, JOKERS
from games.engine.facts import Fact

LARGEST = 8_000_000  # Bytes. A five-round match, indented and saved as UTF-16, takes under half of it.
DEEPEST = 16
FORMAT = SHUFFLE_VERSION = 1
# What the deal depends on, with the Classic values that hold where an old record has none.
DEALING_RULES = {
    "jokers": False,
    "deals": [4, 4, 5],
    "dealer_moves_each_deal": False,
    "strike_random": False,
    "players": 4,
}

Record: TypeAlias = dict[str, Any]


class Unreadable(Exception):
    """`code` is too_large, not_json, not_a_record, newer or damaged. A damaged record also has the `field`."""

    def __init__(self, code: str, field: str | None = None) -> None:
        super().__init__(code, field)
        self.code, self.field = code, field


def read(data: bytes) -> Record:
    if len(data) > LARGEST:
        raise Unreadable("too_large")
    record = parse(data.decode(json.detect_encoding(data), errors="replace").lstrip("\ufeff"))
    if not (isinstance(record, dict) and "format" in record and "shuffle" in record):
        raise Unreadable("not_a_record")
    _require(record, {"format": _number(1, 999)})
    if record["format"] != FORMAT:
        raise Unreadable("newer")
    _require(record, _RECORD)
    _require(record["shuffle"], {"version": _number(1, 999)}, "shuffle.")
    if record["shuffle"]["version"] != SHUFFLE_VERSION:
        raise Unreadable("newer")
    _require(record["shuffle"], _SHUFFLE, "shuffle.")
    rules = DEALING_RULES | record["rules"]
    _require(rules, _RULES, "rules.")
    if 4 * sum(rules["deals"]) > len(DECK):
        raise Unreadable("damaged", "rules.deals")
    events = _DUEL_EVENTS if rules["players"] == 2 else _EVENTS
    for index, event in enumerate(record["events"]):
        _require(event if isinstance(event, dict) else {}, {"type": _text("|".join(_EVENTS))}, f"events[{index}].")
        _require(event, events[event["type"]], f"events[{index}].")
    return record


def parse(text: str) -> Any:
    """JSON as a browser reads it: 4.0 is 4, and NaN is no number."""
    try:
        value = json.loads(text, parse_int=_whole_if_it_is, parse_float=_whole_if_it_is, parse_constant=_refuse)
    except (ValueError, RecursionError):
        raise Unreadable("not_json") from None
    level = [value]
    for _ in range(DEEPEST):
        level = [inner for outer in level for inner in _inside(outer)]
    if level:
        raise Unreadable("not_json")
    return value


def _whole_if_it_is(digits: str) -> float:
    number = float(digits)
    return int(number) if number.is_integer() else number


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def _inside(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _require(holder: Mapping[str, Any], fields: Mapping[str, Any], path: str = "") -> None:
    """Field by field, so that this and the browser's verifier name the same one."""
    for name, shape in fields.items():
        try:
            msgspec.convert(holder.get(name), shape)
        except (msgspec.ValidationError, UnicodeError):
            raise Unreadable("damaged", path + name) from None


def _number(least: int, most: int) -> Any:
    return Annotated[int, Meta(ge=least, le=most)]


def _text(pattern: str) -> Any:
    return Annotated[str, Meta(pattern=rf"\A(?:{pattern})\Z")]


def _list(of: Any, least: int, most: int | None = None) -> Any:
    return Annotated[list[of], Meta(min_length=least, max_length=most)]


_seat, _digest, _card = _number(0, 3), _text("[0-9a-f]{64}"), _text("|".join(DECK + JOKERS))
_score, _hand = _list(_number(0, 999), 2, 2), _list(_card, 1, 13)
_RECORD = {
    "code": _text("[0-9a-z]{1,64}"),
    "status": _text("finished|abandoned|void"),
    "resigned": bool,
    "score": _score,
    "rules": dict,
    "shuffle": dict,
    "events": _list(Any, 1),
    "checksum": _digest | None,
}
_SHUFFLE = {
    "secret": _digest,
    "seeds": _list(_text("(?:[0-9a-f]{32})?"), 4, 4),
    "terms": _text("[ -~]{1,9999}"),
    "commitment": _digest,
}
_RULES = {
    "jokers": bool,
    "deals": _list(_number(1, 13), 1, 13),
    "dealer_moves_each_deal": bool,
    "strike_random": bool,
    "players": Literal[2, 4],
}
_EVENTS = {
    "deal": {"dealer": _seat, "shuffled": bool, "hands": _list(_hand, 4, 4)},
    "move": {"seat": _seat, "card": _card, "kind": str},
    "fold": {"seat": _seat, "cards": _hand},
    "round": {"score": _score},
}
_no_hand = _list(_card, 0, 0)
_DUEL_EVENTS = _EVENTS | {"deal": _EVENTS["deal"] | {"hands": GenericAlias(tuple, (_hand, _hand, _no_hand, _no_hand))}}


class Fault(NamedTuple):
    """The first thing that is wrong. docs/verifying.md lists the codes."""

    code: str
    seat: Seat | None = None
    expected: Card | None = None
    found: Card | None = None


@dataclass
class Report:
    """The counts are of what was found right, so a fault among the events lies at `events[report.events]`."""

    fault: Fault | None = None
    events: int = 0
    deals: int = 0
    cards: int = 0
    strikes: int = 0


def verify(record: Record) -> Report:
    """`record` comes from `read`."""
    report = Report(_broken_promise(record))
    if report.fault:
        return report
    table = _Table(record, report)
    for event in record["events"]:
        report.fault = table.follow(event)
        if report.fault:
            return report
        report.events += 1
    played_out = record["status"] == "finished" and not record["resigned"]
    if table.score != record["score"] or played_out != (table.last["type"] == "round"):
        report.fault = Fault("ending")
    elif record.get("checksum") not in {None, checksum(record["events"])}:
        report.fault = Fault("checksum")
    return report


def checksum(facts: Iterable[Fact]) -> str:
    """The deal cannot tell a played card from another that was still in the hand when the round ended. This can."""
    cards = " ".join(card for fact in facts for card in _spent(fact))
    return hashlib.sha256(f"jackaroo:played:{cards}".encode()).hexdigest()


def _spent(fact: Fact) -> Sequence[Card]:
    return [fact["card"]] if fact["type"] == "move" else fact["cards"] if fact["type"] == "fold" else []


def _broken_promise(record: Record) -> Fault | None:
    shuffle = record["shuffle"]
    if commitment.digest(bytes.fromhex(shuffle["secret"]), shuffle["terms"]) != shuffle["commitment"]:
        return Fault("commitment")
    try:
        terms = parse(shuffle["terms"])
    except Unreadable:
        return Fault("terms")
    if not (isinstance(terms, dict) and isinstance(terms.get("players"), list) and len(terms["players"]) == 4):
        return Fault("terms")
    if _canonical([terms.get("code"), terms.get("rules")]) != _canonical([record["code"], record["rules"]]):
        return Fault("terms")
    # A bot's seed would be the server's own, chosen after it had seen everybody else's.
    planted = (seat for seat in SEATS if terms["players"][seat] is None and shuffle["seeds"][seat])
    return next((Fault("seed", seat) for seat in planted), None)


def _canonical(value: Any) -> str:
    """To Python, True equals 1."""
    return json.dumps(value, sort_keys=True)


class _Table:
    def __init__(self, record: Record, report: Report) -> None:
        shuffle = record["shuffle"]
        self.shuffler = Shuffler(bytes.fromhex(shuffle["secret"]), tuple(map(bytes.fromhex, shuffle["seeds"])))
        self.rules = DEALING_RULES | record["rules"]
        self.players: int = self.rules["players"]
        self.report = report
        self.shuffle, self.number, self.gone = -1, 0, 0
        self.dealer = self.turn = self.shuffler.first_dealer(self.players)
        self.hands: list[list[Card]] = [[] for _ in SEATS]
        self.score = [0, 0]
        self.last: Fact = {"type": None}

    def follow(self, event: Fact) -> Fault | None:
        fault = {"deal": self._deal, "round": self._end_round}.get(event["type"], self._spend)(event)
        self.last = event
        return fault

    def _deal(self, event: Fact) -> Fault | None:
        players, sizes = self.players, self.rules["deals"] * (4 // self.players)
        shuffles = self.last["type"] in {None, "round"} or self.number + 1 == len(sizes)
        if any(self.hands) or event["shuffled"] != shuffles:
            return Fault("order")
        changes_hands = self.rules["dealer_moves_each_deal"] or (self.number + 1) % len(self.rules["deals"]) == 0
        if self.last["type"] and (shuffles or changes_hands):
            self.dealer = (self.dealer + 1) % players
        if event["dealer"] != self.dealer:
            return Fault("dealer", self.dealer)
        if shuffles:
            self.shuffle, self.number, self.gone = self.shuffle + 1, 0, 0
        else:
            self.number += 1
        deck = self.shuffler.shuffled(DECK + JOKERS if self.rules["jokers"] else DECK, self.shuffle)
        cards = deck[players * sum(sizes[: self.number]) :][: players * sizes[self.number]]
        self.turn = (self.dealer + 1) % players
        self.hands = [cards[(seat - self.turn) % players :: players] if seat < players else [] for seat in SEATS]
        for seat in SEATS:
            if fault := _difference("hand", seat, self.hands[seat], event["hands"][seat]):
                return fault
        self.report.deals += 1
        return None

    def _spend(self, event: Fact) -> Fault | None:
        seat, cards = event["seat"], _spent(event)
        hand = self.hands[seat]
        if seat != next((each % 4 for each in range(self.turn, self.turn + 4) if self.hands[each % 4]), None):
            return Fault("order")
        if event["type"] == "fold":
            if fault := _difference("card", seat, hand, cards):
                return fault
        elif cards[0] not in hand:
            return Fault("card", seat, found=cards[0])
        elif self.rules["strike_random"] and self.last["type"] == "move" and self.last["kind"] == Kind.STRIKE:
            if fault := _difference("strike", seat, [self.shuffler.struck_card(hand, self.shuffle, self.gone)], cards):
                return fault
            self.report.strikes += 1
        self.hands[seat] = [card for card in hand if card not in cards]
        self.turn = (seat + 1) % self.players
        self.gone += len(cards)
        self.report.cards += len(cards)
        return None

    def _end_round(self, event: Fact) -> Fault | None:
        ours, theirs = self.score
        if self.last["type"] != "move" or event["score"] not in ([ours + 1, theirs], [ours, theirs + 1]):
            return Fault("order")
        self.score, self.hands = event["score"], [[] for _ in SEATS]
        return None


def _difference(code: str, seat: Seat, expected: Sequence[Card], found: Sequence[Card]) -> Fault | None:
    return next((Fault(code, seat, one, other) for one, other in zip_longest(expected, found) if one != other), None)
