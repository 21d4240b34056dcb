"""The two tests, on the choices of one deal."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from games.bots import search
from games.bots.choices import Choice, courteous, distinct
from games.bots.coach.turns import Turn, turns_of
from games.bots.fairplay import Question, Score, Sign, Telling
from games.bots.fairplay.supposing import Supposing, log_odds
from games.bots.value.network import network_for
from games.engine import Card, RuleSet, Seat, SeatView
from games.engine.facts import Fact
from games.engine.notation import write_board
from games.engine.view import lone_view

HANDS = {Sign.SHARING: 24, Sign.PEEKING: 12}  # The true one among them.
SHORTLIST = 4
FAR_BEHIND = 0.4  # In log-odds. A move that looks so much worse than the one played was no rival to it.
LAPSE = 0.03  # Added to a move's chance under any hand, so that no single move proves much.
BOLDNESS = 0.6  # The share of the stake that rides on each choice.
# Habits that we do not model make some honest moves fit a little. This much of the variance is charged for that.
DOUBT = 0.06

# In log-odds, at first sight and after the bot's search. The second is half a point in an even game.
CLOSE, NEAR_TIE = 0.05, 0.02
# How often a player makes the bot's choice in a near-tie: more than any honest player that we can make, and a copier.
HONEST, COPYING = 0.8, 0.96


class Decision(NamedTuple):
    turn: Turn
    view: SeatView
    choices: dict[Choice, int]
    played: Choice

    def telling(self, weight: float, rival: Choice) -> Telling:
        card = self.view.moves[self.choices[rival]].card
        return Telling(round(weight, 3), self.turn.after.version, card, write_board(rival.board), rival.strike)


class Deal:
    def __init__(self, rules: RuleSet, facts: Sequence[Fact], number: int) -> None:
        self.rules, self.network = rules, network_for(rules)
        self.turns: list[Turn] = []
        for turn in turns_of(facts):
            if number == 0:
                self.turns.append(turn)
            number -= sum(fact["type"] == "deal" for fact in turn.after.facts)
            if number < 0:
                break
        # What a bot or the clock played for a person is not theirs to answer for.
        people = {fact["seat"] for fact in facts if fact.get("by") in {"player", "clock", "stand_in"}}
        own = [turn for turn in self.turns if turn.move.get("by") == "player" or turn.seat not in people]
        self.decisions = list(self._decisions(own))

    def answer(self, question: Question) -> Score:
        sign, seat, other = question
        if other is None:
            return sum((self._copied(one, sign) for one in self.decisions if one.turn.seat == seat), Score())
        score = self._knew(seat, other, HANDS[sign])
        return score + self._knew(other, seat, HANDS[sign]) if sign == Sign.SHARING else score

    def _decisions(self, turns: list[Turn]) -> Iterator[Decision]:
        for turn in turns:
            view = turn.view(self.rules)
            choices = distinct(view, range(len(view.moves)))
            if len(choices) > 1 and turn.round_winner is None and (played := turn.played(self.rules, choices)):
                yield Decision(turn, view, choices, played)

    def _knew(self, seat: Seat, other: Seat, hands: int) -> Score:
        """Choices in one deal meet the same hidden cards, so their bets are added together and not compounded."""
        decisions = (one for one in self.decisions if one.turn.seat == seat and one.view.hand_sizes[other])
        score = sum((self._fit(one, other, hands) for one in decisions), Score())
        score.gain = math.log(max(1 + BOLDNESS * score.excess, 0.05)) - DOUBT * score.variance
        return score

    def _fit(self, decision: Decision, other: Seat, count: int) -> Score:
        """How many times likelier the move was under the other's true hand than under those that they might have held.

        An honest player cannot tell the true hand from the rest, so for them it is near 1 on average.
        """
        turn, view, choices, played = decision
        ahead = Supposing(view, self.network)
        first = dict(zip(choices, log_odds(ahead.at_once(list(choices))), strict=True))
        rivals = sorted((choice for choice in choices if choice != played), key=lambda choice: -first[choice])
        shortlist = [played, *(one for one in rivals[: SHORTLIST - 1] if first[played] - first[one] < FAR_BEHIND)]
        if len({(choice.board, choice.strike) for choice in shortlist}) == 1:
            return Score()
        hands, weights = ahead.possible_hands(other, turn.before.hands[other], count)
        since: list[Card] = []
        for earlier in reversed(self.turns[: self.turns.index(turn)]):
            if earlier.seat == other:
                since.append(earlier.move["card"])
                public = Supposing(earlier.view(self.rules)._replace(hand=()), self.network)
                weights *= public.chances_of(earlier, [(*hand, *since) for hand in hands])
        weights /= weights.sum()

        # A cheat is taken to weigh the move as it looks, as it turns out, and by what the other can make of it.
        reply, outcome = ahead.replies(shortlist, other, hands)
        appeal = 10 * np.array([first[choice] for choice in shortlist]) + 7 * outcome + 5 * (reply - weights @ reply)
        chances = np.exp(appeal - appeal.max(1, keepdims=True))
        chances /= chances.sum(1, keepdims=True)
        times = (chances[:, 0] + LAPSE) / (weights @ chances[:, 0] + LAPSE)
        excess, usual = float(times[0] - 1), shortlist[1 + (weights @ chances)[1:].argmax()]
        moments = [decision.telling(times.item(0), usual)] if excess > 0.25 else []
        return Score(1, int(excess > 0), 0, excess, float(weights @ (times - 1) ** 2), moments)

    def _copied(self, decision: Decision, sign: Sign) -> Score:
        """Only near-ties count, in which the luck of the bot's own guesses decides. No skill can follow that."""
        view = decision.view
        if sign == Sign.HINT:
            if view.struck:
                return Score()
            view = lone_view(view.rules, view.board, decision.turn.seat, view.hand)
        choices = list(courteous(view))
        first = search.appraise(view, choices, samples=0)
        if not _lead(first) < CLOSE:
            return Score()
        final = search.appraise(view, choices)
        best, second, *_ = final
        if final == first or not 0 < _lead(final) < NEAR_TIE or not {best, second} <= decision.choices.keys():
            return Score()
        if best != decision.played:
            return Score(1, 0, math.log((1 - COPYING) / (1 - HONEST)))
        # It is the more telling, the worse the bot's move looks at first sight.
        favourite = next(choice for choice in first if choice != best and choice in decision.choices)
        surprise = 100 * (first[favourite] - first[best])
        return Score(1, 1, math.log(COPYING / HONEST), moments=[decision.telling(surprise, favourite)])


def _lead(chances: dict[Choice, float]) -> float:
    """Of the first over the second."""
    best, *others = log_odds(list(chances.values()))
    return float(best - others[0]) if others else math.inf
