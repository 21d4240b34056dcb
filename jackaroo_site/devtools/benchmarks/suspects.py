"""Honest players and cheats, for `bench fairplay`. Unlike a bot, each is handed the whole state."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from games.bots import Bot, heuristic, search
from games.bots.arena import Outcome
from games.bots.choices import Choice, choice_of, courteous
from games.bots.rollouts import Lookahead
from games.bots.value.network import Network
from games.engine import Dealt, Move, RuleSet, Seat, SeatView, Shuffler, State, apply_move, new_match, seat_view
from games.engine.cards import Hand
from games.engine.view import lone_view

ROLLOUTS, SHORTLIST = 6, 4
READINGS = 60  # The hands that a reader tries.


class Sitting(NamedTuple):
    state: State
    earlier: list[tuple[State, Move]]  # In this deal.
    chance: random.Random

    @property
    def view(self) -> SeatView:
        return seat_view(self.state, self.state.turn)


Player = Callable[[Sitting], int]


def play(rules: RuleSet, seed: str, players: Sequence[Player]) -> Outcome:
    chance = random.Random(seed)
    state, events = new_match(rules, Shuffler(chance.randbytes(32)))
    versions, sitting = [events], Sitting(state, [], chance)
    while state.winner is None:
        moves = sitting.view.moves
        move = moves[players[state.turn](sitting) if len(moves) > 1 else 0]
        earlier = [*sitting.earlier, (state, move)]
        state, events = apply_move(state, move)
        versions.append(events)
        sitting = Sitting(state, [] if any(isinstance(event, Dealt) for event in events) else earlier, chance)
    return Outcome(state.winner, versions)


def plain(bot: Bot) -> Player:
    return lambda sitting: bot(sitting.view)


def half(cheat: Player, honest: Player) -> Player:
    return lambda sitting: sitting.chance.choice([cheat, honest])(sitting)


def searcher(network: Network, sees: int = 0) -> Player:
    """Rolls out its best choices, knowing the hand of the seat that is `sees` places on. With 0 it is honest."""

    def choose(sitting: Sitting) -> int:
        other = (sitting.state.turn + sees) % sitting.state.rules.players
        return _search(sitting, network, other, [sitting.state.hands[other]])

    return choose


def reader(network: Network, habit: Bot) -> Player:
    """Honest. It expects its partner to play by `habit`, and rules out each hand that would have played otherwise."""

    def choose(sitting: Sitting) -> int:
        view, state = sitting.view, sitting.state
        partner = state.rules.opposite(state.turn)
        turns = [(before, move) for before, move in sitting.earlier if before.turn == partner]
        unseen = [card for card in view.rules.deck if card not in view.hand + view.fire]
        possible = [card for card in unseen if view.rules.faces[card] not in view.lacks[partner]]

        def fits(hand: Hand) -> bool:
            for before, move in reversed(turns):
                hand = (*hand, move.card)
                seen = seat_view(before._replace(hands=_with(before.hands, partner, hand)), partner)
                if choice_of(seen.board, seen.moves[habit(seen)]) != choice_of(seen.board, move):
                    return False
            return True

        tried = [tuple(sitting.chance.sample(possible, view.hand_sizes[partner])) for _ in range(READINGS)]
        fitting = [hand for _, hand in zip(range(ROLLOUTS), filter(fits, tried), strict=False)]
        return _search(sitting, network, partner, fitting or tried)

    return choose


def hinted(sitting: Sitting) -> int:
    """Asks `hint`. Its answer may be a move that the table does not allow, and then it plays as medium does."""
    view, state = sitting.view, sitting.state
    asked = lone_view(view.rules, view.board, state.turn, view.hand)
    move = asked.moves[search.choose(asked)]
    return view.moves.index(move) if move in view.moves else heuristic.choose(view)


def planner(sitting: Sitting) -> int:
    """A cheat with no network: the medium bot, which also plans its partner's hand."""
    view, state = sitting.view, sitting.state
    partner, choices = state.rules.opposite(state.turn), courteous(view)
    worth = heuristic.outlooks(view, choices)
    for choice in worth:
        worth[choice] += heuristic.plan(view.rules, choice.board, partner, state.hands[partner])
    return choices[max(worth, key=worth.__getitem__)]


class _Knowing(Lookahead):
    def __init__(self, sitting: Sitting, network: Network, other: Seat, hands: Sequence[Hand]) -> None:
        super().__init__(sitting.view, network)
        self.chance, self.other, self.known = sitting.chance, other, hands

    def _guesses(self, samples: int) -> Iterator[list[Hand]]:
        view = self.view
        for sample in range(samples):
            known = self.known[sample % len(self.known)]
            left = [card for card in view.rules.deck if card not in view.hand + view.fire + known]
            self.chance.shuffle(left)
            hands: list[Hand] = [()] * 4
            hands[self.other] = known
            for seat in sorted({*view.rules.seats} - {self.seat, self.other}, key=lambda seat: -len(view.lacks[seat])):
                offered = sorted(left, key=lambda card: view.rules.faces[card] in view.lacks[seat])
                hands[seat] = tuple(offered[: view.hand_sizes[seat]])
                left = [card for card in left if card not in hands[seat]]
            yield [tuple(sorted(self.plain[card] for card in hand)) for hand in hands]


def _search(sitting: Sitting, network: Network, other: Seat, hands: Sequence[Hand]) -> int:
    ahead = _Knowing(sitting, network, other, hands)
    choices = courteous(ahead.view)
    first: dict[Choice, float] = dict(zip(choices, ahead.at_once(list(choices)), strict=True))
    best = sorted(first, key=lambda choice: -first[choice])[:SHORTLIST]
    if len({choice.board for choice in best}) == 1 or first[best[0]] == 1:
        return choices[best[0]]
    ends = dict(zip(best, ahead.played_out(best, ROLLOUTS), strict=True))
    return choices[max(best, key=lambda choice: 3 * ends[choice] + first[choice])]


def _with(hands: tuple[Hand, ...], seat: Seat, hand: Hand) -> tuple[Hand, ...]:
    return (*hands[:seat], hand, *hands[seat + 1 :])
