"""The network against itself, at many tables in step, and the lessons that come of it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from games.bots.reinforcement import turns
from games.bots.reinforcement.compiling import compiled
from games.bots.reinforcement.moves import BOARD_SIZE, NOWHERE, OCCUPANT, powers_of
from games.bots.reinforcement.turns import LONGEST_ROUND, MOST_CHOICES, NEEDS_DEAL, OVER, TABLE
from games.bots.value.positions import FACE_NUMBERS, FACES, LARGEST_HAND, MOVER, NO_CARD, WIDTH
from games.bots.value.reach import Array
from games.bots.value.traits import RANK_POWERS, traits_of
from games.engine import RuleSet
from games.engine.board import SAFE_CELLS

TABLES = 384


class Round(NamedTuple):
    rules: int  # Its place among the rule sets played.
    positions: Array  # By turn and viewer.
    guesses: Array  # By turn: the mover's value of its move.
    winner: int
    table: int


class Hall:
    """Tables at which a new round starts as soon as one ends, each under rules drawn from `rule_sets`.

    All of those are for the same number of players.
    """

    def __init__(self, rule_sets: Sequence[RuleSet], chance: np.random.Generator, size: int = TABLES) -> None:
        self.chance = chance
        self.traits = np.array([traits_of(rules)[:, 0] for rules in rule_sets])
        self.powers = np.array([powers_of(rules) for rules in rule_sets])
        self.hand_sizes = np.array([rules.hand_sizes for rules in rule_sets])
        self.players, deals = rule_sets[0].players, range(self.hand_sizes.shape[1])
        self.dealer_moves = np.array([[*map(rules.dealer_moves_after, deals)] for rules in rule_sets])
        self.fresh_boards = np.array([_opening(rules) for rules in rule_sets])
        ranks = [[FACE_NUMBERS[face] for face in rules.faces.values()] for rules in rule_sets]
        self.wholes = np.array([np.bincount(deck, minlength=len(FACES)) for deck in ranks])
        self.fresh_decks = np.array([deck + [NO_CARD] * (54 - len(deck)) for deck in ranks], np.uint8)
        self.tables = np.zeros(size, TABLE)
        self.tables["players"], self.tables["bases"] = self.players, rule_sets[0].bases
        self.decks = np.zeros((size, 54), np.uint8)
        self.deals = np.zeros(size, np.int64)
        self.history = np.zeros((size, LONGEST_ROUND, 4, WIDTH), np.uint8)
        self.guesses = np.zeros((size, LONGEST_ROUND), np.float32)
        self.ends = np.zeros(size, np.int64)
        self.boards = np.zeros((size * MOST_CHOICES, BOARD_SIZE), np.int8)
        self.cards = np.zeros(size * MOST_CHOICES, np.uint8)
        self.seen = np.zeros((size * MOST_CHOICES, WIDTH), np.uint8)
        self._clear(np.arange(size))

    def rounds(self, value: Callable[[Array, Array], Array]) -> Iterator[Round]:
        """Rounds as they end. `value` takes positions and their traits."""
        tables, choices = self.tables, (self.ends, self.boards, self.cards, self.seen)
        stages = np.zeros(len(tables), np.int64)
        while True:
            turns.find_turns(tables, self.traits, self.powers, stages)
            if stages.any():
                for number in (over := np.flatnonzero(stages == OVER)):
                    rules, length, winner = tables[["rules", "turns", "winner"]][number].item()
                    history, guesses = self.history[number, :length, : self.players], self.guesses[number, :length]
                    yield Round(rules, history.copy(), guesses.copy(), winner, int(number))
                if len(over):
                    self._clear(over)
                self._deal(np.flatnonzero(stages >= NEEDS_DEAL))
                continue
            tables["luck"] = self.chance.integers(60, size=len(tables))
            turns.offer(tables, self.traits, self.powers, *choices)
            traits = self.traits.T[:, tables["rules"]].repeat(np.diff(self.ends, prepend=0), 1)
            values = value(self.seen[: self.ends[-1]], traits)
            turns.play(tables, *choices, values, self.history, self.guesses)

    def _clear(self, numbers: Array) -> None:
        tables = self.tables
        rules = tables["rules"][numbers] = self.chance.integers(len(self.traits), size=len(numbers))
        tables["board"][numbers], tables["winner"][numbers] = self.fresh_boards[rules], NOWHERE
        tables["whole"][numbers], tables["masks"][numbers] = self.wholes[rules], self.traits[rules, RANK_POWERS:]
        tables["turns"][numbers] = self.deals[numbers] = 0
        tables["leader"][numbers] = self.chance.integers(self.players, size=len(numbers))

    def _deal(self, numbers: Array) -> None:
        tables, deals, rules, players = self.tables, self.deals[numbers], self.tables["rules"][numbers], self.players
        decks, shuffled = self.fresh_decks[rules[deals == 0]], numbers[deals == 0]
        order = (self._shuffle_keys(shuffled) + (decks == NO_CARD)).argsort(1)
        self.decks[shuffled] = np.take_along_axis(decks, order, 1)
        tables["unplayed"][shuffled] = tables["whole"][shuffled]
        # Five cards are laid out for each seat. In a deal of four, the fifth is simply the next deal's.
        used = players * (self.hand_sizes.cumsum(1) - self.hand_sizes)[rules, deals]
        places = used[:, None, None] + np.arange(players * LARGEST_HAND).reshape(-1, players).T
        tables["hands"][numbers, :players] = self.decks[numbers[:, None, None], places]
        tables["sizes"][numbers, :players] = self.hand_sizes[rules, deals][:, None]
        leaders = tables["turn"][numbers] = tables["leader"][numbers]
        tables["leader"][numbers] = (leaders + self.dealer_moves[rules, deals]) % players
        tables["struck"][numbers] = tables["lacks"][numbers] = 0
        self.deals[numbers] = (deals + 1) % self.hand_sizes.shape[1]
        tables["last_deal"][numbers] = self.deals[numbers] == 0

    def _shuffle_keys(self, numbers: Array) -> Array:
        return self.chance.random((len(numbers), self.decks.shape[1]))


def _opening(rules: RuleSet) -> Array:
    board = np.full(BOARD_SIZE, NOWHERE, np.int8)
    board[4 * rules.players : OCCUPANT] = SAFE_CELLS * (4 - rules.players)
    for colour in rules.seats if rules.quick_start else ():
        board[4 * colour], board[OCCUPANT + rules.bases[colour]] = rules.bases[colour], 4 * colour
    return board


def lessons(played: Round, decay: float, onlooking: float, chance: np.random.Generator) -> tuple[Array, Array]:
    """Positions and what they proved to be worth: each mover's own, and a share of the onlookers'."""
    movers, players = played.positions[:, 0, MOVER], played.positions.shape[1]
    returns = np.zeros((len(movers), players), np.float32)
    last_guess = abs(movers[-1] % 2 - float(played.guesses[-1]))
    result = last_guess if played.winner == NOWHERE else 1.0 - played.winner  # For team 0.
    _look_back(movers, played.guesses, decay, np.array([result, 1 - result] * 2), returns)
    taught = (movers[:, None] == np.arange(players)) | (chance.random(returns.shape) < onlooking)
    return played.positions[taught], returns[taught]


@compiled
def _look_back(movers: Array, guesses: Array, decay: float, later: Array, returns: Array) -> None:
    """TD(λ) along each seat's own moves. `later` starts as each seat's result."""
    for turn in range(len(movers) - 1, -1, -1):
        for seat in range(returns.shape[1]):
            returns[turn, seat] = later[seat]
        later[movers[turn]] = decay * later[movers[turn]] + (1 - decay) * guesses[turn]
