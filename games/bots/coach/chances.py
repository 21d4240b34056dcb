"""Each team's chance of winning, turn by turn, between equal players."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from games.bots.coach.turns import Turn, shown_by
from games.bots.value.counting import count_bytes
from games.bots.value.network import network_for
from games.bots.value.positions import hand_bytes, marble_bytes, next_leader, turn_bytes
from games.engine import Kind, RuleSet, team_of
from games.engine.cards import without

# Fitted to the tenths of `bench bots --calibration 5000 --seed 77`. A thousand games are too few to fit to.
_BOLDNESS = {"classic_duel": 0.008, "complex_duel": 0.004}


def round_chances(rules: RuleSet, turns: Sequence[Turn]) -> list[float]:
    """Team 0's chance of the round after each turn: the mean of what the seats, each with its own cards, think."""
    positions = [position for turn in turns for position in _as_each_seat_sees(rules, turn)]
    opinions = network_for(rules).chances(rules, positions) if positions else []
    return [
        _calibrated(rules, fmean(abs(team_of(seat) - opinions[rules.players * place + seat]) for seat in rules.seats))
        if turn.round_winner is None
        else 1.0 - turn.round_winner
        for place, turn in enumerate(turns)
    ]


def _calibrated(rules: RuleSet, chance: float) -> float:
    """The mean of two opinions is right about even games, but too cautious once a game is nearly decided."""
    if not (rules.game in _BOLDNESS and 0 < chance < 1):
        return chance
    odds = math.log(chance / (1 - chance))
    return (1 + math.tanh((odds + _BOLDNESS[rules.game] * odds**5) / 2)) / 2


def match_chance(rules: RuleSet, score: tuple[int, int], round_chance: float) -> float:
    """Team 0's chance of the match. Every round after this one is taken to be an even chance."""
    ours, theirs = (rules.rounds_to_win - points for points in score)
    return round_chance * _race(ours - 1, theirs) + (1 - round_chance) * _race(ours, theirs - 1)


@cache
def _race(ours: int, theirs: int) -> float:
    """The chance of winning this many even rounds before the other team wins that many."""
    if ours <= 0 or theirs <= 0:
        return float(ours <= 0)
    return (_race(ours - 1, theirs) + _race(ours, theirs - 1)) / 2


def _as_each_seat_sees(rules: RuleSet, turn: Turn) -> list[bytes]:
    before, mover = turn.before, turn.seat
    hands = [without(hand, turn.move["card"]) if seat == mover else hand for seat, hand in enumerate(before.hands)]
    sizes = [len(hand) for hand in hands]
    fire, lacks = (*before.fire, turn.move["card"]), shown_by(rules, turn.burns_after)
    dealt, strike = len(fire) + sum(sizes), turn.move["kind"] == Kind.STRIKE
    leader = next_leader(rules, before.dealer, dealt)
    counts = [count_bytes(rules, seat, fire + hands[seat], dealt, lacks) for seat in rules.seats]
    return [
        marble_bytes(turn.after.board, seat, rules)
        + hand_bytes(hands[seat], rules)
        + turn_bytes(sizes, seat, mover, leader, strike, counts[seat], rules.players)
        for seat in rules.seats
    ]
