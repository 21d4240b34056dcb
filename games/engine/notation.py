"""Boards, positions and hands as text. Reading forgives what people type; writing has one form."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any, NamedTuple

from games.engine.board import HOME, MARBLES, SAFE_CELLS, SEATS, TRACK, TRACK_LENGTH, Board, Cell, Mask, Seat, cells
from games.engine.cards import Card, Hand, rank_of
from games.engine.rules import RULE_SETS, RuleSet

_CELL_NAMES = {cell: str(cell) for cell in range(TRACK_LENGTH)}
_CELL_NAMES |= {cell: f"S{depth}" for depth, cell in enumerate(SAFE_CELLS, 1)}
_CELLS = {name: cell for cell, name in _CELL_NAMES.items()}
_LOOKALIKES = str.maketrans("\N{ARABIC COMMA}\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}\N{HYPHEN}", ",----")
LONGEST_LINE = 1000
SWITCHES = ("duel", *(field.name for field in fields(RuleSet) if isinstance(field.default, bool)))


class NotationError(ValueError):
    """The message names the cause."""


class Position(NamedTuple):
    rules: RuleSet
    board: Board
    seat: Seat
    hand: Hand


def write_cell(cell: Cell) -> str:
    return "home" if cell == HOME else _CELL_NAMES[cell]


def read_cell(name: str) -> Cell:
    """As `write_cell` wrote it."""
    return HOME if name == "home" else _CELLS[name]


def write_card(rules: RuleSet, card: Card) -> str:
    """Its rank, unless its colour matters."""
    return card if rank_of(card) in rules.red_powers else rank_of(card)


def write_board(board: Board) -> str:
    return "/".join(map(_write_group, board))


@lru_cache(maxsize=1024)
def _write_group(mask: int) -> str:
    """A move changes one or two of a board's groups, and a view holds the board after every legal move."""
    return ",".join(_CELL_NAMES[cell] for cell in cells(mask)) or "-"


def read_board(text: str) -> Board:
    groups = tidy(text).split("/")
    if len(groups) != len(SEATS):
        raise NotationError(f"a board has 4 groups joined by '/', not {len(groups)}")
    board = tuple(_read_group(group, seat) for seat, group in enumerate(groups))
    taken = 0
    for mask in board:
        if shared := taken & mask & TRACK:
            raise NotationError(f"two marbles are on cell {cells(shared)[0]}")
        taken |= mask
    return board


def read_position(line: str, *, whole_hand: bool = False) -> Position:
    """Read `RULESET BOARD SEAT RANK`, or with `whole_hand`, `RULESET BOARD SEAT HAND`."""
    if len(line) > LONGEST_LINE:
        raise NotationError(f"the line is longer than {LONGEST_LINE} characters")
    words = tidy(line).split()
    if len(words) != 4:
        last = "HAND" if whole_hand else "RANK"
        raise NotationError(f"expected 4 words, RULESET BOARD SEAT {last}, but found {len(words)}")
    name, board, seat, ranks = words
    rules = read_rules(name)
    if seat not in map(str, rules.seats):
        raise NotationError(f"unknown seat {seat!r}: seats are {'0 and 1 in a duel' if rules.duel else '0 to 3'}")
    if "," in ranks and not whole_hand:
        raise NotationError(f"expected one rank, not {ranks!r}")
    marbles = read_board(board)
    if any(marbles[rules.players :]):
        raise NotationError("a duel has no seats 2 and 3: write '-' for their groups")
    return Position(rules, marbles, int(seat), _read_hand(rules, ranks))


@lru_cache(maxsize=256)
def read_rules(text: str) -> RuleSet:
    """A rule set's name, and then each switch that is on after a `+`. `+no_walls` turns one off."""
    name, *switches = tidy(text).lower().split("+")
    if name not in RULE_SETS:
        raise NotationError(f"unknown rule set {name!r}: use {', '.join(RULE_SETS)}")
    for switch in switches:
        if switch.removeprefix("no_") not in SWITCHES or switch == "no_duel":
            raise NotationError(f"unknown switch {switch!r}: use {', '.join(SWITCHES)}")
    on: dict[str, Any] = {name.removeprefix("no_"): name in SWITCHES for name in switches if name != "duel"}
    return replace(RULE_SETS[name], players=2 if "duel" in switches else 4, **on)


def write_rules(rules: RuleSet) -> str:
    base = RULE_SETS[rules.name]
    thrown = [switch for switch in SWITCHES if getattr(rules, switch) != getattr(base, switch)]
    return "+".join([rules.name, *(switch if getattr(rules, switch) else f"no_{switch}" for switch in thrown)])


def _read_group(group: str, seat: Seat) -> Mask:
    if group == "-":
        return 0
    if not group:
        raise NotationError(f"seat {seat} has an empty group: write '-' for no marbles")
    mask = 0
    for name in group.split(","):
        cell = _CELLS.get(re.sub(r"^0+(?=\d)", "", name))
        if cell is None:
            raise NotationError(f"unknown cell {name!r} for seat {seat}: cells are 0 to 75 and S1 to S4")
        if mask >> cell & 1:
            raise NotationError(f"two marbles are on cell {write_cell(cell)}")
        mask |= 1 << cell
    if mask.bit_count() > MARBLES:
        raise NotationError(f"seat {seat} has {mask.bit_count()} marbles, and the most is {MARBLES}")
    return mask


def _read_hand(rules: RuleSet, text: str) -> Hand:
    words = text.split(",")
    if len(words) > max(rules.deals):
        raise NotationError(f"a hand holds at most {max(rules.deals)} cards in {rules.name}")
    return read_cards(rules, words)


def read_cards(rules: RuleSet, words: Sequence[str]) -> Hand:
    """A rank stands for the first card of that rank which is not among them already."""
    hand: list[Card] = []
    for word in words:
        if word in hand:
            raise NotationError(f"the deck has only one {word}")
        if word in rules.deck:
            hand.append(word)
            continue
        if word not in rules.powers:
            raise NotationError(f"unknown rank {word!r}: {rules.name} has {' '.join(rules.powers)}")
        if word in rules.red_powers:
            raise NotationError(
                f"the colour of a {word} matters under these rules: write a card, as {word}H or {word}S"
            )
        cards = [card for card in rules.deck if rank_of(card) == word]
        if not (free := [card for card in cards if card not in (*words, *hand)]):
            raise NotationError(f"the deck has only {len(cards)} cards of rank {word}")
        hand.append(free[0])
    return tuple(hand)


def tidy(text: str) -> str:
    """Upper case and ASCII digits, with no invisible marks and no spaces around separators."""
    if not text.isascii():
        visible = (char for char in unicodedata.normalize("NFKC", text) if unicodedata.category(char) != "Cf")
        text = "".join(str(unicodedata.decimal(char, char)) for char in visible).translate(_LOOKALIKES)
    return re.sub(r"\s*([,/+])\s*", r"\1", text.upper().strip())
