"""What is worth telling of a finished match, from its recorded facts alone."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from games.engine import Board, RuleSet, Seat, Team, team_of
from games.engine.board import SAFE_ZONE, TRACK, TRACK_LENGTH, cells
from games.engine.facts import Fact
from games.engine.obstacles import walls
from games.replaying import Moment, casualties, moments

_SAFE_STEPS = TRACK_LENGTH + 10  # A marble in the safe zone has come the whole way, and cannot be sent back.
_LONGEST_RUN = 13  # A match that was given up may have had no move that was worth more than its card.


class Wall(NamedTuple):
    marbles: int
    turns: int  # That it stood for.
    builder: Seat


class TurningPoint(NamedTuple):
    """The move of the last round that gained the winners most ground."""

    version: int
    seat: Seat
    kind: str  # "kill", "swap", "back" or "run"
    steps: int


class Highlights(NamedTuple):
    board: Board
    kills: list[int]  # By seat.
    wall: Wall | None
    comeback: tuple[int, int] | None  # The winners' and the losers' marbles safe, where the winners trailed most.
    turning_point: TurningPoint | None


def highlights_of(rules: RuleSet, facts: Sequence[Fact], winner: Team) -> Highlights:
    whole = list(moments(facts))
    rounds_won = [place for place, one in enumerate(whole) if one.facts[-1]["type"] != "round" and _has_round(one)]
    last_round = whole[max(rounds_won, default=0) :]
    safe = [(marbles_safe(one.board, winner), marbles_safe(one.board, 1 - winner)) for one in last_round]
    ours, theirs = min(safe, key=lambda pair: pair[0] - pair[1])
    unremarkable = 0 if _has_round(whole[-1]) else _LONGEST_RUN
    return Highlights(
        board=whole[-1].board,
        kills=casualties(facts).kills[: rules.players],
        wall=_longest_wall(rules, whole),
        comeback=(ours, theirs) if theirs - ours >= 2 else None,
        turning_point=_turning_point(rules, last_round, winner, unremarkable),
    )


def marbles_safe(board: Board, team: Team) -> int:
    return sum((marbles & SAFE_ZONE).bit_count() for marbles in board[team::2])


def _has_round(moment: Moment) -> bool:
    return any(fact["type"] == "round" for fact in moment.facts)


def _longest_wall(rules: RuleSet, whole: list[Moment]) -> Wall | None:
    stood: Counter[tuple[tuple[int, ...], int, Seat]] = Counter()
    standing: dict[tuple[int, ...], tuple[int, Seat]] = {}
    for moment in whole[1:]:
        built = moment.version, moment.facts[0].get("seat", 0)
        standing = {wall: standing.get(wall, built) for wall in map(tuple, walls(rules, moment.board))}
        stood.update((wall, *since) for wall, since in standing.items())
    return max((Wall(len(wall), turns, builder) for (wall, _, builder), turns in stood.items()), default=None)


def _turning_point(rules: RuleSet, last_round: list[Moment], winner: Team, unremarkable: int) -> TurningPoint | None:
    def ground(board: Board) -> int:
        return sum(_steps(rules, board, colour) * (1 if team_of(colour) == winner else -1) for colour in rules.seats)

    found = []
    for before, after in pairwise(last_round):
        move = after.facts[0]
        if move["type"] == "move" and team_of(move["seat"]) == winner:
            is_kill = any(team_of(one["colour"]) != winner for leg in move["legs"] for one in leg["kills"])
            kind = "kill" if is_kill else move["kind"] if move["kind"] in {"swap", "back"} else "run"
            found.append(TurningPoint(after.version, move["seat"], kind, ground(after.board) - ground(before.board)))
    remarkable = (one for one in found if one.steps > unremarkable)
    return max(remarkable, key=lambda one: (one.steps, one.version), default=None)


def _steps(rules: RuleSet, board: Board, colour: Seat) -> int:
    on_track = (TRACK_LENGTH - (rules.gates[colour] - cell) % TRACK_LENGTH for cell in cells(board[colour] & TRACK))
    return sum(on_track) + _SAFE_STEPS * (board[colour] & SAFE_ZONE).bit_count()
