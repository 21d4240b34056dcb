"""How much a team stands to lose to the other's next cards, going only by how many they hold."""

from collections import Counter
from collections.abc import Sequence

from games.bots.worth import track_worth
from games.engine import Board, RuleSet, Seat, card_moves, partner_of, team_of, trace
from games.engine.board import TRACK, left_of
from games.engine.moves import Kind, Marble

# These powers kill nobody.
_HARMLESS = {Kind.SWAP, Kind.STRIKE}


def expected_loss(rules: RuleSet, board: Board, seat: Seat, hand_sizes: Sequence[int]) -> float:
    """The worth of the marbles of the team of `seat`, each weighed by the chance that it is killed."""
    ours = (board[seat] | board[partner_of(seat)]) & TRACK
    if not ours:
        return 0.0
    one_of_each = [
        next(card for card in rules.deck if card.startswith(rank))
        for rank, powers in rules.powers.items()
        if any(power.kind not in _HARMLESS for power in powers)
    ]
    loss = 0.0
    for rival in (left_of(seat), partner_of(left_of(seat))):
        killers = {
            (victim, move.card)
            for move in card_moves(rules, board, rival, one_of_each)
            if any((route.landing | route.passing * (move.kind is Kind.SWEEP)) & ours for route in move.routes)
            for leg in trace(board, move)
            for victim in leg.kills
            if team_of(victim.colour) == team_of(seat)
        }
        held = hand_sizes[rival] or rules.deals[0]  # An empty hand is about to be dealt again.
        ranks: Counter[Marble] = Counter(victim for victim, _card in killers)
        for victim, count in sorted(ranks.items()):
            chance = 1 - (1 - count / len(rules.powers)) ** held
            loss += chance * track_worth(victim.cell, rules.gates[victim.colour])
    return loss
