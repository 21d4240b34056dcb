"""Finding puzzles in the network's games against itself. It needs Numba, which the running site never does."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from games import engine
from games.bots import LEVELS, greedy, search
from games.bots.choices import Choice, choice_of, distinct
from games.bots.coach.turns import turns_of
from games.bots.mirror import self_play
from games.bots.reinforcement.deep_search import DeepSearch
from games.bots.remarks import explain
from games.engine.notation import Position, read_position, write_board, write_card
from training.analysis.positions import turned
from training.collection import Puzzle, ever_shipped, view_of, write_choice

GUESSES, SEARCHED = 160, 4  # The deep search's, and how many of the network's favourite choices it plays out.
FEWEST_CHOICES = 4
OPEN_GAME = (0.12, 0.88)  # Outside these chances, hardly any move matters.
LEAST_LEAD = 0.03  # Of the answer over every other choice, in the chance of winning the round.
LEAST_AGREEMENT = 0.7  # The share of the guesses at the hidden cards in which it does at least as well.
LEAST_ERRORS = 4  # Standard errors of that lead.
MOST_OF_A_THEME, MOST_GREEDY = 0.22, 0.3
KEPT_AT = 0.5  # Of the least lead and errors. Measured again, many that were just over a bar fall just under it.
A_GAME, TURNS_APART = 4, 30
LEAST_DIFFERENCE = 4  # Marbles that stand in one of two puzzles and not in the other.


def mine(count: int, game: str, seed: int) -> Iterator[Puzzle]:
    return _Mine(engine.GAMES[game], count, seed).puzzles()


def confirmed(game: str, seed: int) -> Iterator[Puzzle]:
    """The whole collection, with those of this game withdrawn whose answers today's network does not bear out."""
    judge = _Mine(engine.GAMES[game], 0, seed)
    for puzzle in ever_shipped().values():
        fails = puzzle.view.rules.game == game and not puzzle.is_withdrawn and not judge.holds(puzzle)
        yield replace(puzzle, is_withdrawn=True) if fails else puzzle


def are_near_copies(one: Position, other: Position) -> bool:
    difference = sum((ours ^ theirs).bit_count() for ours, theirs in zip(one.board, other.board, strict=True))
    ranks = [sorted(map(engine.rank_of, position.hand)) for position in (one, other)]
    return difference < LEAST_DIFFERENCE or (one.board[0] == other.board[0] and ranks[0] == ranks[1])


class _Mine:
    def __init__(self, rules: engine.RuleSet, wanted: int, seed: int) -> None:
        self.rules, self.wanted, self.chance = rules, wanted, random.Random(f"{rules.game} {seed}")
        generator = np.random.default_rng(self.chance.getrandbits(64))
        self.deep = DeepSearch(rules, generator, guesses=GUESSES, most_choices=SEARCHED)
        self.found: list[Position] = []
        known = (read_position(one.position, whole_hand=True) for one in ever_shipped().values())
        self.known = [position for position in known if position.rules == rules]
        self.counts: Counter[str] = Counter()

    def puzzles(self) -> Iterator[Puzzle]:
        shufflers = iter(lambda: engine.Shuffler(self.chance.randbytes(32)), None)
        for outcome in self_play(self.rules, shufflers):
            turns = list(turns_of(outcome.facts()))
            taken: list[int] = []
            for place in self.chance.sample(range(len(turns)), len(turns)):
                turn = turns[place]
                if len(taken) == A_GAME or turn.struck or any(abs(place - other) < TURNS_APART for other in taken):
                    continue
                if puzzle := self._puzzle(self._line(turn.before.board, turn.seat, turn.before.hands[turn.seat])):
                    taken.append(place)
                    yield puzzle
                    if len(self.found) == self.wanted:
                        return

    def holds(self, puzzle: Puzzle) -> bool:
        view = puzzle.view
        answer = choice_of(view.board, puzzle.move(puzzle.answer), self.rules)
        ranked = search.appraise(view, list(distinct(view, range(len(view.moves)))), samples=0)
        choices = [answer, *(choice for choice in ranked if choice != answer)][:SEARCHED]
        return self._made(view, search.choose(view)) == answer and self._confirm(view, choices, again=True) > 0

    def _line(self, board: engine.Board, seat: engine.Seat, hand: tuple[str, ...]) -> str:
        """Turned so that the solver is seat 0."""
        rules = self.rules
        cards = ",".join(write_card(rules, card) for card in sorted(hand, key=rules.deck.index))
        return f"{rules.name}{'+duel' * rules.duel} {write_board(turned(rules, board, seat))} 0 {cards}"

    def _puzzle(self, line: str) -> Puzzle | None:
        """The cheap tests come first."""
        view = view_of(position := read_position(line, whole_hand=True))
        choices = distinct(view, range(len(view.moves)))
        if len({choice.board for choice in choices}) < FEWEST_CHOICES:
            return None
        first = search.appraise(view, list(choices), samples=0)
        (best, chance), (second, next_chance), *_ = first.items()
        if not OPEN_GAME[0] < chance < OPEN_GAME[1] or chance - next_chance < LEAST_LEAD or best.strike:
            return None
        answer, runner_up = (view.moves[choices[one]] for one in (best, second))
        remark = explain(view, answer, runner_up, in_praise=True)
        theme = "" if remark.kind == "field" else remark.theme  # Bringing a marble out is right, and no puzzle.
        is_greedy = self._made(view, greedy.choose(view)).board == best.board
        if not theme or self.counts[theme] >= MOST_OF_A_THEME * self.wanted + 1:
            return None
        if is_greedy and self.counts["greedy"] >= MOST_GREEDY * (len(self.found) + 1):
            return None
        if any(are_near_copies(position, other) for other in self.known + self.found):
            return None
        if self._made(view, search.choose(view)) != best or not (lead := self._confirm(view, list(first)[:SEARCHED])):
            return None
        self.found.append(position)
        self.counts.update([theme, *["greedy"] * is_greedy])
        rating = 700 + 25 * min(len(choices), 12) + 200 * (not is_greedy) + round(250 * LEAST_LEAD / lead)
        rating += 300 * (self._made(view, LEVELS["medium"](view)) != best)
        return Puzzle(line, write_choice(view, answer), write_choice(view, runner_up), theme, rating)

    def _made(self, view: engine.SeatView, move_id: int) -> Choice:
        return choice_of(view.board, view.moves[move_id], self.rules)

    def _confirm(self, view: engine.SeatView, choices: list[Choice], again: bool = False) -> float:
        """The first choice's lead over the best of the others, or 0 if it is not clear."""
        chances = self.deep.chances(view, choices)
        leads = chances[0] - chances[1:]
        bar = np.maximum(LEAST_LEAD, LEAST_ERRORS * leads.std(1) / GUESSES**0.5)
        is_sure = leads.mean(1) >= bar * (KEPT_AT if again else 1)
        is_sure &= again | ((leads >= 0).mean(1) >= LEAST_AGREEMENT)
        return float(leads.mean(1).min()) if is_sure.all() else 0
