"""The one filter between a match and anyone who looks at it: sockets, pages, spectators and bots."""

from collections.abc import Iterable
from typing import NamedTuple

from games.engine.board import SEATS, Board, Seat, Team
from games.engine.cards import Card, Hand
from games.engine.events import Dealt, Event
from games.engine.legal import hand_moves
from games.engine.moves import Kind, Move
from games.engine.reasons import Reason, why_dead
from games.engine.rules import RuleSet
from games.engine.state import NOTHING_SHOWN, Lacks, State
from games.engine.turns import legal_moves


class SeatView(NamedTuple):
    rules: RuleSet
    seat: Seat | None  # None for a spectator.
    board: Board
    hand: Hand
    hand_sizes: tuple[int, ...]
    moves: tuple[Move, ...]  # Empty unless it is this seat's turn.
    turn: Seat | None  # None once the match is over.
    struck: bool = False
    dealer: Seat = 0
    fire: tuple[Card, ...] = ()
    score: tuple[int, int] = (0, 0)
    winner: Team | None = None
    events: tuple[Event, ...] = ()
    lacks: Lacks = NOTHING_SHOWN

    def dead_cards(self) -> dict[Card, Reason]:
        """On this seat's turn, each card that can do nothing but burn, and why."""
        if self.seat is None or not self.moves:
            return {}
        if self.struck:
            return dict.fromkeys(self.hand, Reason.STRUCK)
        alive = {move.card for move in self.moves if move.kind is not Kind.BURN}
        colour = self.rules.colour_played(self.board, self.seat)
        return {card: why_dead(self.rules, self.board, colour, card) for card in self.hand if card not in alive}


def seat_view(state: State, seat: Seat | None, events: Iterable[Event] = ()) -> SeatView:
    """All that `seat` may know of the match, and of the events that led to this state."""
    return SeatView(
        rules=state.rules,
        seat=seat,
        board=state.board,
        hand=() if seat is None else state.hands[seat],
        hand_sizes=tuple(map(len, state.hands)),
        moves=tuple(legal_moves(state)) if seat == state.turn else (),
        turn=state.turn if state.winner is None else None,
        struck=state.struck,
        dealer=state.deal.dealer,
        fire=state.fire,
        score=state.score,
        winner=state.winner,
        events=tuple(_seen_by(seat, event) for event in events),
        lacks=state.lacks,
    )


def lone_view(rules: RuleSet, board: Board, seat: Seat, hand: Hand) -> SeatView:
    """A position apart from any match. No card has been played, and the others are taken to hold as many."""
    sizes = tuple(len(hand) * (other in rules.seats) for other in SEATS)
    return SeatView(rules, seat, board, hand, sizes, tuple(hand_moves(rules, board, seat, hand)), turn=seat)


def _seen_by(seat: Seat | None, event: Event) -> Event:
    if isinstance(event, Dealt):
        return event._replace(hands=tuple(event.hands[other] if other == seat else () for other in SEATS))
    return event
