"""A sound player: it packs the safe zone from the far end, keeps out of reach, and plans the rest of its hand."""

from games.bots.choices import Choice, courteous
from games.bots.threats import expected_loss
from games.bots.worth import lead
from games.engine import Board, Kind, RuleSet, Seat, SeatView, board_after, card_moves, team_of
from games.engine.cards import Hand, without

SHORTLIST = 8
THREAT = 0.9
# Each later card of the plan counts for this much of the one before: the board will have changed by then.
PATIENCE = 0.8
# What a power is worth keeping for a chance that is not on the board yet.
KEEP = {Kind.FIELD: 5.0, Kind.SWAP: 5.0, Kind.SPLIT: 2.0, Kind.BACK: 2.0, Kind.PUSH: 2.0}
STRIKE = 5.0


def choose(view: SeatView) -> int:
    choices = courteous(view)
    if len(choices) == 1:
        return choices.popitem()[1]
    worth = outlooks(view, choices)
    return choices[max(worth, key=worth.__getitem__)]


def outlooks(view: SeatView, choices: dict[Choice, int]) -> dict[Choice, float]:
    """What the likeliest choices are worth, in steps."""
    assert view.seat is not None
    rules, seat = view.rules, view.seat

    def outlook(choice: Choice) -> float:
        board = choice.board
        if rules.has_won(board, team_of(seat)):
            return float("inf")
        rest = without(view.hand, view.moves[choices[choice]].card)
        return (
            lead(rules, board, seat)
            - THREAT * expected_loss(rules, board, seat, view.hand_sizes)
            + plan(rules, board, seat, rest)
            + sum(KEEP.get(power.kind, 0.0) for card in rest for power in rules.card_powers[card])
            + STRIKE * choice.strike
        )

    ranked = sorted(choices, key=lambda choice: lead(rules, choice.board, seat), reverse=True)
    best_of_each_rank = {choice.rank: choice for choice in reversed(ranked)}
    shortlist = dict.fromkeys([*ranked[:SHORTLIST], *best_of_each_rank.values()])
    return {choice: outlook(choice) for choice in shortlist}


def plan(rules: RuleSet, board: Board, seat: Seat, hand: Hand) -> float:
    """What the hand gains if nobody else moves. There is no pass, so a card that is forced can cost."""
    gain, weight, standing = 0.0, 1.0, lead(rules, board, seat)
    while moves := card_moves(rules, board, seat, hand):
        outcomes = ((board_after(board, move), move.card) for move in moves)
        reached, board, card = max((lead(rules, after, seat), after, card) for after, card in outcomes)
        weight *= PATIENCE
        gain += weight * (reached - standing)
        standing, hand = reached, without(hand, card)
    return gain
