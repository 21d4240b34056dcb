from random import Random

import numpy as np
import pytest

from games.bots.value.features import AMOUNTS, PICKS, features_of
from games.bots.value.positions import hand_bytes, marble_bytes, turn_bytes
from games.bots.value.reach import by_colour, reach_of
from games.bots.value.traits import BACK, DECK_POWERS, FIELD, SWAP, traits_of
from games.engine import CLASSIC, RULE_SETS, Kind, card_moves, rank_of, trace
from games.engine.board import SAFE_ZONE
from tests.support.positions import house_rules, random_game

RULES = [*RULE_SETS.values(), *(house_rules(Random(seed)) for seed in range(5))]


def rows(positions):
    return np.array([list(position) for position in positions], np.uint8)


def bit(move):
    return {Kind.FIELD: FIELD, Kind.BACK: BACK}.get(move.kind) or 1 << len(move.routes[0].path)


@pytest.mark.parametrize("rules", RULES)
def test_reach_agrees_with_the_engine_on_single_marbles(rules):
    boards = [state.board for state, _ in random_game(rules, 1) if state.board[0] != SAFE_ZONE][::2]
    traits = traits_of(rules)
    reach = reach_of(rows(marble_bytes(board, 0) for board in boards).T.copy(), traits)
    # Fielding onto a partner, and a Four that is cut short by the base, are beneath the network's notice.
    judged = int(traits[DECK_POWERS, 0]) & ~SWAP & ~(FIELD * (not rules.kill_own_team))
    found = by_colour(reach.moves)[0] & judged, by_colour(reach.enters)[0] & judged
    kills = np.bitwise_or.reduce(reach.kills[0, 4:8]) & (judged & ~BACK)
    one_of_each = {rank_of(card): card for card in rules.deck}.values()
    for board, *masks in zip(boards, *found, kills, strict=True):
        kinds = (Kind.FIELD, Kind.FORWARD, Kind.BACK, Kind.SWEEP)
        moves = [move for move in card_moves(rules, board, 0, one_of_each) if move.kind in kinds and bit(move) & judged]
        entering = [move for move in moves if move.routes[0].landing & SAFE_ZONE]
        killing = [move for move in moves if any(victim.colour == 1 for victim in trace(board, move)[0].kills)]
        wanted = [sum({bit(move) for move in some}) for some in (moves, entering, killing)]
        assert int(masks[0]) & ~(BACK * rules.back_stops_at_base) == wanted[0] & ~(BACK * rules.back_stops_at_base)
        assert masks[1:] == [wanted[1], wanted[2] & ~BACK]


def test_a_position_has_the_same_features_in_any_batch():
    positions = rows(
        marble_bytes(state.board, 1) + hand_bytes(state.hands[1]) + turn_bytes([*map(len, state.hands)], 1, 1, 0, False)
        for state, _ in random_game(CLASSIC, 2)
    )
    mixed = np.hstack([traits_of(RULES[place % len(RULES)]) for place in range(len(positions))])
    together = features_of(positions, mixed)
    assert together.picks.max() < PICKS
    assert len(together.amounts) == AMOUNTS
    for place in range(0, len(positions), 7):
        alone = features_of(positions[place : place + 1], mixed[:, place : place + 1])
        assert all((one[:, 0] == many[:, place]).all() for one, many in zip(alone, together, strict=True))
