"""Looking ahead: the network plays every seat, on guesses at the hidden hands, up to the mover's next turn."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from games.bots.choices import Choice
from games.bots.value.counting import count_bytes
from games.bots.value.network import Network
from games.bots.value.positions import hand_bytes, marble_bytes, next_leader, turn_bytes
from games.bots.worth import lead
from games.engine import Board, Card, Kind, RuleSet, Seat, SeatView, Shuffler, board_after, card_moves
from games.engine.board import SAFE_ZONE, team_of
from games.engine.cards import Hand, without

# Inside a rollout a card is tried in only its likeliest ways. This is what bounds the time of a decision.
WAYS_A_CARD = 6

# By the position that the mover would then see: a card, the board after it, and whether it strikes.
Options = dict[bytes, tuple[Card, Board, bool]]


@dataclass(slots=True)
class Line:
    """One guess at the hands, played on from one choice."""

    board: Board
    hands: list[Hand]
    mover: Seat
    strike: bool
    chance: float | None = None  # For the team that is choosing, once the line has ended.


class Lookahead:
    """One seat's decision. It is given a view, so it knows no card that the seat does not."""

    def __init__(self, view: SeatView, network: Network) -> None:
        assert view.seat is not None
        self.view, self.seat, self.network = view, view.seat, network
        self.rules, self.plain, self.strikers = _simplified(view.rules)
        self.hand = tuple(sorted(self.plain[card] for card in view.hand))
        self.dealt = len(view.fire) + sum(view.hand_sizes)
        self.leader = next_leader(view.rules, view.dealer, self.dealt)
        self.counts = {self.seat: count_bytes(view.rules, self.seat, view.fire + view.hand, self.dealt, view.lacks)}
        self.rests: dict[Hand, list[tuple[Card, bytes]]] = {}
        self.ways: dict[tuple[Board, Seat], dict[Card, dict[Board, bytes]]] = {}

    def positions(self, choices: Iterable[Choice]) -> list[bytes]:
        """What the seat would see after each choice."""
        sizes = [size - (seat == self.seat) for seat, size in enumerate(self.view.hand_sizes)]
        return [
            marble_bytes(board, self.seat, self.rules)
            + hand_bytes(self._kept(rank), self.rules)
            + self._turn(sizes, self.seat, self.seat, strike)
            for rank, board, strike in choices
        ]

    def at_once(self, choices: Sequence[Choice]) -> list[float]:
        """The network's own value of each choice."""
        chances = zip(choices, self.network.chances(self.view.rules, self.positions(choices)), strict=True)
        return [1.0 if self.rules.has_won(choice.board, team_of(self.seat)) else chance for choice, chance in chances]

    def played_out(self, choices: Sequence[Choice], samples: int) -> list[float]:
        """The mean end of each choice's lines. All choices meet the same guesses, so that luck cancels out."""
        guesses = list(self._guesses(samples))
        lines = [
            Line(board, [*hands[: self.seat], self._kept(rank), *hands[self.seat + 1 :]], self.seat, strike)
            for rank, board, strike in choices
            for hands in guesses
        ]
        view, players = self.view, self.rules.players
        for seat in ((self.seat + along) % players for along in range(1, players + 1)):
            if seat not in self.counts:  # The others count by the fire pile alone, which is the same in every line.
                self.counts[seat] = count_bytes(view.rules, seat, view.fire, self.dealt, view.lacks)
            self._take_turn([line for line in lines if line.chance is None], seat)
        ends = [line.chance or 0.0 for line in lines]
        return [sum(ends[start : start + samples]) / samples for start in range(0, len(ends), samples)]

    def _kept(self, face: str) -> Hand:
        return without(self.hand, self.rules.one_of_each_face[face])

    def _turn(self, sizes: Sequence[int], seat: Seat, mover: Seat, strike: bool) -> bytes:
        return turn_bytes(sizes, seat, mover, self.leader, strike, self.counts[seat], self.rules.players)

    def _guesses(self, samples: int) -> Iterator[list[Hand]]:
        """The unseen cards lie in one shuffled ring, cut at even steps, so each seat meets each card about as often.

        A seat passes over the cards that its burns have shown it lacks. Those who have shown most are served first.
        """
        view = self.view
        seen = {*view.hand, *view.fire}
        unseen = sorted(self.plain[card] for card in view.rules.deck if card not in seen)
        secret = hashlib.sha256(repr((view.board, self.seat, self.hand, unseen)).encode()).digest()
        ring = Shuffler(secret).shuffled(unseen, 0)
        others = sorted(set(view.rules.seats) - {self.seat}, key=lambda seat: -len(view.lacks[seat]))
        for sample in range(samples):
            start = sample * len(unseen) // samples
            left = ring[start:] + ring[:start]
            hands: list[Hand] = [()] * 4
            for seat in others:
                lacks, size = view.lacks[seat], view.hand_sizes[seat]
                offered = sorted(left, key=lambda card: view.rules.faces[card] in lacks) if lacks else left
                hands[seat] = tuple(sorted(offered[:size]))
                for card in hands[seat]:
                    left.remove(card)
            yield hands

    def _take_turn(self, lines: list[Line], seat: Seat) -> None:
        """Let `seat` play its best in each line. The chooser's own turn ends the lines."""
        last, team = seat == self.seat, team_of(seat)
        offers = [self._options(line, seat) for line in lines]
        if last:
            offers = [options or self._looking_on(line) for line, options in zip(lines, offers, strict=True)]
        wanted = list({position: None for options in offers if last or len(options) > 1 for position in options})
        chances = dict(zip(wanted, self.network.chances(self.view.rules, wanted), strict=True)) if wanted else {}
        for line, options in zip(lines, offers, strict=True):
            nearly_won = SAFE_ZONE in (line.board[team], line.board[team + 2])
            if nearly_won and any(self.rules.has_won(board, team) for _card, board, _strike in options.values()):
                line.chance = float(team == team_of(self.seat))
            elif last:
                line.chance = max(map(chances.__getitem__, options))
            elif options:
                best = max(options, key=chances.__getitem__) if len(options) > 1 else next(iter(options))
                card, line.board, line.strike = options[best]
                line.hands[seat], line.mover = without(line.hands[seat], card), seat

    def _options(self, line: Line, seat: Seat) -> Options:
        """There are none if the seat has no cards or folds them."""
        board, hand, rules = line.board, line.hands[seat], self.rules
        options: Options = {}
        if not hand:
            return options
        sizes = [*map(len, line.hands)]
        sizes[seat] -= 1
        turn, rests = self._turn(sizes, seat, seat, False), self.rests.get(hand) or self._rests(hand)
        struck = line.strike and rules.left_of(line.mover) == seat
        if not struck:
            ways = self._ways(board, seat, hand)
            for card, rest in rests:
                for after, marbles in ways[card].items():
                    options[marbles + rest + turn] = card, after, False
                if card in self.strikers and line.hands[rules.left_of(seat)]:
                    striking = self._turn(sizes, seat, seat, True)
                    options[marble_bytes(board, seat, rules) + rest + striking] = card, board, True
        if options:
            return options
        if rules.folding and not board[rules.colour_played(board, seat)] and rules.fielders.isdisjoint(hand):
            line.hands[seat] = hand if seat == self.seat else ()
            return options
        burns = rests
        if struck and rules.strike_random:
            burns = [burns[hash(board) % len(burns)]]
        return {marble_bytes(board, seat, rules) + rest + turn: (card, board, False) for card, rest in burns}

    def _ways(self, board: Board, seat: Seat, hand: Hand) -> dict[Card, dict[Board, bytes]]:
        """For each card, the boards that it leads to and how `seat` sees them. Many lines share a board."""
        ways = self.ways.setdefault((board, seat), {})
        new: dict[Card, list[Board]] = {card: [] for card in hand if card not in ways}
        for move in card_moves(self.rules, board, seat, new) if new else ():
            new[move.card].append(board_after(board, move))
        for card, boards in new.items():
            if len(boards) > WAYS_A_CARD:
                boards = sorted(dict.fromkeys(boards), key=lambda after: -lead(self.rules, after, seat))[:WAYS_A_CARD]
            ways[card] = {after: marble_bytes(after, seat, self.rules) for after in boards}
        return ways

    def _looking_on(self, line: Line) -> Options:
        """The end of a line in which the chooser has no further turn in this deal."""
        seen = marble_bytes(line.board, self.seat, self.rules) + hand_bytes(line.hands[self.seat], self.rules)
        return {seen + self._turn([*map(len, line.hands)], self.seat, line.mover, line.strike): ("", line.board, False)}

    def _rests(self, hand: Hand) -> list[tuple[Card, bytes]]:
        """Each different card, and the hand that is left without it."""
        self.rests[hand] = [(card, hand_bytes(without(hand, card), self.rules)) for card in dict.fromkeys(hand)]
        return self.rests[hand]


@lru_cache(maxsize=256)
def _simplified(rules: RuleSet) -> tuple[RuleSet, dict[Card, Card], frozenset[Card]]:
    """The rules with a Seven over two marbles at most, one card to stand for each face, and the cards that strike."""
    strikers = (card for card, powers in rules.card_powers.items() if any(p.kind is Kind.STRIKE for p in powers))
    simple = replace(rules, seven_splits=rules.seven_splits or rules.seven_splits_any, seven_splits_any=False)
    return simple, {card: rules.one_of_each_face[face] for card, face in rules.faces.items()}, frozenset(strikers)
