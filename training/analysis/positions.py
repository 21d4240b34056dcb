"""A position as an address holds it, and as one seat sees it. docs/training.md lists the address's fields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from games import engine
from games.bots.value.positions import deal_number, next_leader
from games.engine import SEATS, Board, Card, Kind, Move, RuleSet, Seat, SeatView
from games.engine.board import EMPTY_BOARD, TRACK, TRACK_LENGTH, cells
from games.engine.cards import Hand
from games.engine.notation import (
    LONGEST_LINE,
    NotationError,
    read_board,
    read_cards,
    read_position,
    read_rules,
    tidy,
    write_board,
    write_rules,
)
from games.engine.state import NOTHING_SHOWN
from games.engine.turns import after_burn

EXTRAS = ("held", "dealer", "struck", "lacks")  # What a match knows beyond the line and the cards played.


class Draft(NamedTuple):
    """A position that is still being set up."""

    rules: RuleSet
    board: Board
    seat: Seat
    hand: Hand
    played: Hand
    problems: list[str]  # What had to be left out.


def read(query: Mapping[str, Any]) -> SeatView:
    """Or a `NotationError`. Unless they are given, the others hold as many cards, and the seat leads."""
    rules, board, seat, hand = read_position(line := query.get("position", ""), whole_hand=True)
    if rules.has_won(board, 0) or rules.has_won(board, 1):
        raise NotationError(_("All of one side’s marbles are safe, so this round is over."))
    cards = read_cards(rules, [*tidy(line).split()[-1].split(","), *_words(query, "played")])
    hand, fire = cards[: len(hand)], cards[len(hand) :]
    left = rules.players * sum(rules.hand_sizes) - len(cards)
    if left < 0:
        raise NotationError(_("That is more cards than one shuffle deals. Take some off the fire pile."))
    sizes = _numbers(query, "held", rules.players, max(rules.deals))
    if not sizes or sizes[seat] != len(hand) or sum(sizes) - len(hand) > left:
        sizes = [len(hand) if other == seat else min(len(hand), left // (rules.players - 1)) for other in rules.seats]
    [dealer] = _numbers(query, "dealer", 1, rules.players - 1) or [(seat - 1) % rules.players]
    struck = bool(query.get("struck")) and rules.has_strike
    moves = engine.hand_moves(rules, board, seat, hand, can_strike=bool(sizes[rules.left_of(seat)]), struck=struck)
    view = SeatView(rules, seat, board, hand, (*sizes, 0, 0)[:4], tuple(moves), seat, struck, dealer, fire)
    if groups := _words(query, "lacks", "/"):
        if len(groups) != len(SEATS):
            raise NotationError("lacks has 4 groups joined by '/'")
        shown = (() if group == "-" else read_cards(rules, group.split(",")) for group in groups)
        view = view._replace(lacks=tuple(frozenset(map(rules.faces.__getitem__, group)) for group in shown))
    return view


def write(view: SeatView) -> dict[str, str]:
    """Only the fields that `read` would not take for granted."""
    rules, sizes = view.rules, view.hand_sizes[: view.rules.players]
    assert view.seat is not None
    lacks = (",".join(sorted(rules.one_of_each_face[face] for face in faces)) or "-" for faces in view.lacks)
    fields = {
        "position": f"{write_rules(rules)} {write_board(view.board)} {view.seat} {','.join(view.hand)}".strip(),
        "played": ",".join(view.fire),
        "held": ",".join(map(str, sizes)) if set(sizes) != {len(view.hand)} else "",
        "dealer": str(view.dealer) if rules.left_of(view.dealer) != view.seat else "",
        "struck": "1" * view.struck,
        "lacks": "/".join(lacks) if any(view.lacks) else "",
    }
    return {name: text for name, text in fields.items() if text}


def address(view: SeatView, page: str = "analysis", **more: str) -> str:
    return reverse(page, query=write(view) | more)


def salvage(query: Mapping[str, Any]) -> Draft:
    """As much of a position as can stand, piece by piece."""
    words = tidy(query.get("position", "")[:LONGEST_LINE]).split()
    name, groups, seat, held = [*words, *("classic", "-", "0", "")[len(words) :]][:4]
    problems = []
    try:
        rules = read_rules(name)
    except NotationError:
        rules = engine.CLASSIC
        problems.append(_("The link’s rules are unknown, so this is Classic."))
    if seat not in map(str, rules.seats):
        seat = "0"
        problems.append(_("This game has no such seat, so it is blue’s turn."))
    board, placed = EMPTY_BOARD, list[list[str]]([[] for _seat in SEATS])
    for colour, group in enumerate(groups.split("/")[: len(SEATS)]):
        for cell in group.split(",") if group != "-" else ():
            if colour not in rules.seats:
                problems.append(_("A duel has only blue and red, so the other marbles were left out."))
                continue
            placed[colour].append(cell)
            try:
                board = read_board("/".join(",".join(each) or "-" for each in placed))
            except NotationError:
                placed[colour].pop()
                problems.append(_("A marble was left out: a colour has four, and each needs a hole of its own."))
    hand = _cards_that_fit(rules, (), held.split(",") if held else [], problems)
    if len(hand) > max(rules.deals):
        hand = hand[: max(rules.deals)]
        problems.append(_("A card was left out: no hand is that large in this game."))
    played = _cards_that_fit(rules, hand, _words(query, "played"), problems)
    return Draft(rules, board, int(seat), hand, played, list(dict.fromkeys(problems)))


def following(view: SeatView, move: Move) -> SeatView | None:
    """The next turn, with its hand still to be chosen. None once the round is won."""
    rules, seat = view.rules, view.seat
    assert seat is not None
    board = engine.board_after(view.board, move)
    if rules.has_won(board, engine.team_of(seat)):
        return None
    sizes = tuple(size - (other == seat) for other, size in enumerate(view.hand_sizes))
    fire, dealer, lacks = (*view.fire, move.card), view.dealer, view.lacks
    if move.kind is Kind.BURN and not view.struck:
        lacks = after_burn(rules, board, seat, lacks, can_strike=bool(sizes[rules.left_of(seat)]))
    turn = next((other for other in (*rules.seats[seat + 1 :], *rules.seats) if sizes[other]), None)
    if turn is None:
        turn, deal = next_leader(rules, dealer, len(fire)), (deal_number(rules, len(fire)) + 1) % len(rules.hand_sizes)
        sizes = tuple(rules.hand_sizes[deal] * (other in rules.seats) for other in SEATS)
        fire, dealer, lacks = fire if deal else (), (turn - 1) % rules.players, NOTHING_SHOWN
    return SeatView(rules, turn, board, (), sizes, (), turn, move.kind is Kind.STRIKE, dealer, fire, lacks=lacks)


def turned(rules: RuleSet, board: Board, seat: Seat) -> Board:
    """The same position with this seat as blue."""
    masks = [0] * len(SEATS)
    for colour in rules.seats:
        track = ((cell - rules.bases[seat]) % TRACK_LENGTH for cell in cells(board[colour] & TRACK))
        masks[(colour - seat) % rules.players] = board[colour] & ~TRACK | sum(1 << cell for cell in track)
    return tuple(masks)


@dataclass(frozen=True)
class _Stacked(engine.Shuffler):
    """Its first shuffle has the cards that are known on top, so that no later deal brings them again."""

    known: frozenset[Card] = frozenset()

    def shuffled(self, deck: Sequence[Card], number: int) -> list[Card]:
        cards = super().shuffled(deck, number)
        return cards if number else sorted(cards, key=lambda card: card not in self.known)


def dealt_out(view: SeatView, secret: bytes) -> engine.State:
    """A match in this position, with chance cards for the other seats."""
    rules, known = view.rules, frozenset(view.hand + view.fire)
    assert view.seat is not None
    shuffler = _Stacked(secret, known=known)
    unseen = iter(shuffler.shuffled(rules.deck, 0)[len(known) :])
    hands = tuple(
        view.hand if seat == view.seat else tuple(next(unseen) for _card in range(size))
        for seat, size in enumerate(view.hand_sizes)
    )
    deal = engine.Deal(view.dealer, 0, deal_number(rules, len(view.fire) + sum(view.hand_sizes)))
    return engine.State(rules, shuffler, deal, (0, 0), view.board, hands, view.fire, view.seat, view.struck)


def _cards_that_fit(rules: RuleSet, taken: Hand, words: Sequence[str], problems: list[str]) -> Hand:
    cards = taken
    for word in words:
        try:
            cards = read_cards(rules, [*cards, word + "S" * (word in rules.red_powers)])
        except NotationError:
            problems.append(_("A card was left out: this game’s deck does not have it, or has no more of it."))
    return cards[len(taken) :]


def _words(query: Mapping[str, Any], name: str, separator: str = ",") -> list[str]:
    text = tidy(query.get(name, "")[:LONGEST_LINE])
    return text.split(separator) if text else []


def _numbers(query: Mapping[str, Any], name: str, count: int, most: int) -> list[int]:
    words = _words(query, name)
    if words and (len(words) != count or not set(words) <= set(map(str, range(most + 1)))):
        raise NotationError(f"{name} is {count} of the numbers from 0 to {most}")
    return [*map(int, words)]
