"""What would follow if another seat held this hand, or that one."""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from games.bots.choices import Choice
from games.bots.coach.turns import Turn
from games.bots.rollouts import Line, Lookahead, Options
from games.bots.value.counting import count_bytes
from games.bots.value.positions import hand_bytes, marble_bytes
from games.bots.value.reach import Array
from games.engine import Board, Seat, Shuffler, team_of
from games.engine.cards import Hand, without

# A player is taken to pass over a move that is better by this much in log-odds about one time in four.
CARE = 0.03
WHIM = 0.03  # Nor is any play taken to be impossible.


def log_odds(chances: Sequence[float]) -> Array:
    array = np.array(chances)
    found: Array = np.log((array + 1e-4) / (1 - array + 1e-4))
    return found


class Supposing(Lookahead):
    """Every hand is treated alike, and nothing here knows which is true. The test's fairness rests on that."""

    def possible_hands(self, other: Seat, true: Hand, count: int) -> tuple[list[Hand], Array]:
        """The true hand, and then others drawn from the unseen cards, each weighted by what burns have shown."""
        view, faces = self.view, self.view.rules.faces
        unseen = [self.plain[card] for card in view.rules.deck if card not in view.hand + view.fire]
        possible = [card for card in unseen if faces[card] not in view.lacks[other]]
        shuffler = Shuffler(hashlib.sha256(repr((view.board, view.hand, view.fire, other)).encode()).digest())
        drawn = [true, *(shuffler.shuffled(possible, number)[: len(true)] for number in range(1, count))]
        hands = Counter(tuple(sorted(self.plain[card] for card in hand)) for hand in drawn)
        weights = np.array(list(hands.values()), float)
        for third in {*view.rules.seats} - {self.seat, other}:
            allowed = [card for card in unseen if faces[card] not in view.lacks[third]]
            left = [len(allowed) - sum(card in allowed for card in hand) for hand in hands]
            weights *= [math.comb(cards, view.hand_sizes[third]) for cards in left]
        return list(hands), weights

    def chances_of(self, turn: Turn, hands: Sequence[Hand]) -> Array:
        """For each hand, how likely a sound player was to make the move of this turn with it.

        This is what an honest partner or opponent can read from the play, and it must not count against them.
        """
        if turn.struck and self.rules.strike_random:
            return np.ones(len(hands))
        card, before = self.plain[turn.move["card"]], (self.seat - 1) % self.rules.players
        sizes = self.view.hand_sizes
        lines = [self._line(self.view.board, sizes, self.seat, hand, before, turn.struck) for hand in hands]
        offers = [self._options(line, self.seat) for line in lines]
        values, regrets = self._values(offers), []
        for options in offers:
            same = {board: values[position] for position, (one, board, _) in options.items() if one == card}
            others = [values[position] for position, (one, _, _) in options.items() if one != card]
            if others and turn.move.get("by") == "forced":  # Everybody saw it played unasked.
                regrets.append(math.inf)
            else:
                regrets.append(max(others, default=-10) - same.get(turn.after.board, max(same.values(), default=-10)))
        chances: Array = (1 - np.tanh(np.array(regrets) / CARE / 2)) / 2 + np.where(np.isinf(regrets), 1e-9, WHIM)
        return chances

    def replies(self, choices: Sequence[Choice], other: Seat, hands: Sequence[Hand]) -> tuple[Array, Array]:
        """By hand and choice, the mover's log-odds once the other has replied, and once the mover has played again."""
        view = self.view
        self.counts[other] = count_bytes(view.rules, other, view.fire, self.dealt, view.lacks)
        sizes = [size - (seat == self.seat) for seat, size in enumerate(view.hand_sizes)]
        lines = [self._line(one.board, sizes, other, hand, self.seat, one.strike) for hand in hands for one in choices]
        offers = [self._options(line, other) or self._folded(line, other) for line in lines]
        values, replies = self._values(offers), []
        for line, options, choice in zip(lines, offers, [*choices] * len(hands), strict=True):
            best = max(options, key=values.__getitem__)
            replies.append(values[best] if team_of(other) == team_of(self.seat) else -values[best])
            card, line.board, line.strike = options[best]
            line.hands[self.seat] = self._kept(choice.rank)
            if card:
                line.hands[other], line.mover = without(line.hands[other], card), other
        self._take_turn(lines, self.seat)
        outcomes = log_odds([line.chance or 0.0 for line in lines])
        return np.reshape(replies, (len(hands), -1)), outcomes.reshape(len(hands), -1)

    def _line(self, board: Board, sizes: Sequence[int], seat: Seat, hand: Hand, mover: Seat, strike: bool) -> Line:
        """Of the other hands, only the sizes matter."""
        hands: list[Hand] = [("",) * size for size in sizes]
        hands[seat] = tuple(sorted(self.plain[card] for card in hand))
        return Line(board, hands, mover, strike)

    def _folded(self, line: Line, seat: Seat) -> Options:
        seen = marble_bytes(line.board, seat, self.rules) + hand_bytes(())
        return {seen + self._turn([*map(len, line.hands)], seat, line.mover, False): ("", line.board, False)}

    def _values(self, offers: Sequence[Options]) -> dict[bytes, float]:
        wanted = list({position: None for options in offers for position in options})
        chances = self.network.chances(self.view.rules, wanted) if wanted else []
        return dict(zip(wanted, log_odds(chances).tolist(), strict=True))
