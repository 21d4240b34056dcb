"""A sound player: it packs the safe zone from the far end, keeps out of reach, and plans the rest of its hand."""

from games.bots.threats import expected_loss
from games.bots.worth import lead
from games.engine import Board, Kind, Move, RuleSet, Seat, SeatView, board_after, card_moves, rank_of, team_of, trace
from games.engine.board import has_won
from games.engine.cards import Hand, without

SHORTLIST = 8
THREAT = 0.9
# Each later card of the plan counts for this much of the one before: the board will have changed by then.
PATIENCE = 0.8
# What a power is worth keeping for a chance that is not on the board yet.
KEEP = {Kind.FIELD: 5.0, Kind.SWAP: 5.0, Kind.SPLIT: 2.0, Kind.BACK: 2.0, Kind.PUSH: 2.0}
STRIKE = 5.0


def choose(view: SeatView) -> int:
    assert view.seat is not None
    rules, seat = view.rules, view.seat
    harmless = [move for move in view.moves if not _kills_team(view.board, seat, move)]
    # Moves that spend the same rank to reach the same board are one choice.
    choices = {(rank_of(move.card), board_after(view.board, move)): move for move in reversed(harmless or view.moves)}
    if len(choices) == 1:
        return view.moves.index(choices.popitem()[1])

    def outlook(choice: tuple[str, Board]) -> float:
        board, move = choice[1], choices[choice]
        if has_won(board, team_of(seat)):
            return float("inf")
        rest = without(view.hand, move.card)
        return (
            lead(rules, board, seat)
            - THREAT * expected_loss(rules, board, seat, view.hand_sizes)
            + _plan(rules, board, seat, rest)
            + sum(KEEP.get(power.kind, 0.0) for card in rest for power in rules.card_powers[card])
            + (STRIKE if move.kind is Kind.STRIKE else 0.0)
        )

    ranked = sorted(choices, key=lambda choice: lead(rules, choice[1], seat), reverse=True)
    best_of_each_rank = {choice[0]: choice for choice in reversed(ranked)}
    shortlist = dict.fromkeys([*ranked[:SHORTLIST], *best_of_each_rank.values()])
    return view.moves.index(choices[max(shortlist, key=outlook)])


def _kills_team(board: Board, seat: Seat, move: Move) -> bool:
    return any(team_of(victim.colour) == team_of(seat) for leg in trace(board, move) for victim in leg.kills)


def _plan(rules: RuleSet, board: Board, seat: Seat, hand: Hand) -> float:
    """What the hand gains if nobody else moves. There is no pass, so a card that is forced can cost."""
    gain, weight, standing = 0.0, 1.0, lead(rules, board, seat)
    while moves := card_moves(rules, board, seat, hand):
        outcomes = ((board_after(board, move), move.card) for move in moves)
        reached, board, card = max((lead(rules, after, seat), after, card) for after, card in outcomes)
        weight *= PATIENCE
        gain += weight * (reached - standing)
        standing, hand = reached, without(hand, card)
    return gain
