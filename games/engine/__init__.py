"""The rules of Jackaroo: immutable values and pure functions, with no Django, clock or randomness."""

from games.engine.board import HOME, SEATS, Board, Cell, Seat, Team, team_of
from games.engine.cards import Card, Rank, rank_of
from games.engine.events import Dealt, Event, Folded, Played, RoundWon
from games.engine.legal import card_moves, hand_moves
from games.engine.moves import Kind, Leg, Marble, Move, board_after, trace
from games.engine.reasons import Reason
from games.engine.rules import CLASSIC, COMPLEX, DUELS, GAMES, JOKER, RULE_SETS, RuleSet
from games.engine.shuffle import Shuffler
from games.engine.state import Deal, State
from games.engine.turns import IllegalMove, NotYourTurn, apply_move, legal_moves, new_match, play
from games.engine.view import SeatView, seat_view

__all__ = [
    "CLASSIC",
    "COMPLEX",
    "DUELS",
    "GAMES",
    "HOME",
    "JOKER",
    "RULE_SETS",
    "SEATS",
    "Board",
    "Card",
    "Cell",
    "Deal",
    "Dealt",
    "Event",
    "Folded",
    "IllegalMove",
    "Kind",
    "Leg",
    "Marble",
    "Move",
    "NotYourTurn",
    "Played",
    "Rank",
    "Reason",
    "RoundWon",
    "RuleSet",
    "Seat",
    "SeatView",
    "Shuffler",
    "State",
    "Team",
    "apply_move",
    "board_after",
    "card_moves",
    "hand_moves",
    "legal_moves",
    "new_match",
    "play",
    "rank_of",
    "seat_view",
    "team_of",
    "trace",
]
