"""From one turn to the next: playing, folding, dealing, and the ends of rounds and of the match."""

from games.engine.board import EMPTY_BOARD, SAFE_ZONE, SEATS, TRACK, Board, Seat, Team, team_of
from games.engine.cards import without
from games.engine.events import Dealt, Event, Folded, Played, RoundWon
from games.engine.legal import card_moves, hand_moves, playable_faces
from games.engine.moves import BURN, STRIKE, Move, board_after
from games.engine.rules import RuleSet
from games.engine.shuffle import Shuffler
from games.engine.state import Deal, Lacks, State


class NotYourTurn(Exception):
    pass


class IllegalMove(Exception):
    pass


def new_match(rules: RuleSet, shuffler: Shuffler) -> tuple[State, list[Event]]:
    deal = Deal(shuffler.first_dealer(rules.players), shuffle=0, number=0)
    state = State(rules, shuffler, deal, (0, 0), opening_board(rules), hands=(), fire=(), turn=0)
    events: list[Event] = []
    return _find_turn(_deal(state, deal, events), events), events


def opening_board(rules: RuleSet) -> Board:
    return rules.base_masks if rules.quick_start else EMPTY_BOARD


def legal_moves(state: State) -> list[Move]:
    """Every choice of the seat on turn."""
    if state.winner is not None:
        return []
    rules, seat, hands = state.rules, state.turn, state.hands
    if state.struck and rules.strike_random:
        return [Move(state.shuffler.struck_card(hands[seat], state.deal.shuffle, len(state.fire)), BURN)]
    can_strike = bool(hands[rules.left_of(seat)])
    return hand_moves(rules, state.board, seat, hands[seat], can_strike=can_strike, struck=state.struck)


def play(state: State, seat: Seat, move_id: int) -> tuple[State, list[Event]]:
    """Make the move that stands at `move_id` in `legal_moves`."""
    if seat != state.turn or state.winner is not None:
        raise NotYourTurn
    moves = legal_moves(state)
    if not 0 <= move_id < len(moves):
        raise IllegalMove
    return apply_move(state, moves[move_id])


def apply_move(state: State, move: Move) -> tuple[State, list[Event]]:
    """As `play`, for a caller that has just taken `move` from `legal_moves`."""
    rules, shuffler, deal, score, before, hands, fire, seat, was_struck, _, lacks = state
    events: list[Event] = [Played(seat, move, before)]
    board = board_after(before, move)
    card, kind, _routes = move
    held = [*hands]
    held[seat] = without(hands[seat], card)
    hands, struck = tuple(held), kind is STRIKE
    following = rules.left_of(seat)
    if kind is BURN and not was_struck:
        lacks = after_burn(rules, board, seat, lacks, can_strike=bool(hands[following]))
    state = State(rules, shuffler, deal, score, board, hands, (*fire, card), following, struck, None, lacks)
    if board[seat] == SAFE_ZONE and rules.has_won(board, team_of(seat)):
        state = _end_round(state, team_of(seat), events)
    elif hands[following] and (board[following] & TRACK or not rules.folding):  # As nearly always, the next seat plays.
        return state, events
    return _find_turn(state, events), events


def after_burn(rules: RuleSet, board: Board, seat: Seat, lacks: Lacks, *, can_strike: bool) -> Lacks:
    shown = lacks[seat] | playable_faces(rules, board, seat, can_strike=can_strike)
    return (*lacks[:seat], shown, *lacks[seat + 1 :])


def _find_turn(state: State, events: list[Event]) -> State:
    """Skip, fold and deal until some seat has a card to choose."""
    while state.winner is None:
        seat, hands, following = state.turn, state.hands, state.rules.left_of(state.turn)
        if hands[seat]:
            if not _must_fold(state):
                break
            events.append(Folded(seat, hands[seat]))
            emptied = (*hands[:seat], (), *hands[seat + 1 :])
            state = state._replace(hands=emptied, fire=state.fire + hands[seat], turn=following, struck=False)
        elif any(hands):
            state = state._replace(turn=following)
        else:
            state = _deal(state, _next_deal(state.rules, state.deal), events)
    return state


def _must_fold(state: State) -> bool:
    """House rules can leave an Ace with no move for now, or give a move to a hand that cannot field. Neither folds."""
    rules, board, seat = state.rules, state.board, state.turn
    if not rules.folding or board[rules.colour_played(board, seat)] or not rules.fielders.isdisjoint(state.hands[seat]):
        return False
    return not card_moves(rules, board, seat, state.hands[seat], can_strike=bool(state.hands[rules.left_of(seat)]))


def _next_deal(rules: RuleSet, deal: Deal) -> Deal:
    if deal.number + 1 == len(rules.hand_sizes):
        return _next_shuffle(rules, deal)
    dealer = rules.left_of(deal.dealer) if rules.dealer_moves_after(deal.number) else deal.dealer
    return Deal(dealer, deal.shuffle, deal.number + 1)


def _next_shuffle(rules: RuleSet, deal: Deal) -> Deal:
    return Deal(rules.left_of(deal.dealer), deal.shuffle + 1, 0)


def _deal(state: State, deal: Deal, events: list[Event]) -> State:
    """One card at a time, starting at the dealer's left."""
    rules, players, first = state.rules, state.rules.players, state.rules.left_of(deal.dealer)
    size = rules.hand_sizes[deal.number]
    used = players * sum(rules.hand_sizes[: deal.number])
    cards = state.shuffler.shuffled(rules.deck, deal.shuffle)[used : used + players * size]
    hands = tuple(tuple(cards[(seat - first) % players :: players]) if seat < players else () for seat in SEATS)
    events.append(Dealt(deal.dealer, deal.number == 0, hands, size, state.board))
    fire = state.fire if deal.number else ()
    return State(rules, state.shuffler, deal, state.score, state.board, hands, fire, first)


def _end_round(state: State, team: Team, events: list[Event]) -> State:
    score = (state.score[0] + (team == 0), state.score[1] + (team == 1))
    events.append(RoundWon(team, score))
    if score[team] == state.rules.rounds_to_win:
        return state._replace(score=score, winner=team)
    fresh = state._replace(score=score, board=opening_board(state.rules))
    return _deal(fresh, _next_shuffle(state.rules, state.deal), events)
