"""What one choice cost, judged only on what its seat could see. A point is 1% of the chance of winning the round."""

from collections.abc import Container
from statistics import fmean
from typing import Any, TypedDict

from games.bots.choices import distinct
from games.bots.coach.turns import Turn
from games.bots.remarks import explain
from games.bots.search import appraise
from games.engine import Card, RuleSet, Seat, SeatView
from games.engine.facts import Fact, describe
from games.engine.notation import write_board

GRADES = {"blunder": 15, "mistake": 10, "inaccuracy": 5}
# Near a round's end no move can change the chances much, so a point there counts for up to this many in an even game.
MOST_WEIGHT = 5
# The coach can afford to look harder than the bot does.
SAMPLES = 24
# Choices within this weighed loss of the best cannot be told from it.
CLOSE = 1


class Option(TypedDict):
    card: Card
    kind: str
    board: str
    chance: float  # For the mover's team.
    lost: float
    grade: str | None


class Decision(TypedDict):
    version: int  # The one that the move led to.
    seat: Seat
    by: str | None  # As the record says.
    lost: float
    grade: str | None
    played: int  # Its place among the options.
    options: list[Option]  # Every distinct choice, best first.
    better: Fact | None  # The best move with its paths, if the one played has a grade.
    weighed: float  # The loss, as it would be in an even game.
    stake: float  # What a choice at random would lose, weighed in the same way.
    edge: float  # For the best move, how far it is ahead of the next, weighed in the same way. Otherwise 0.
    remark: dict[str, Any] | None  # A `Remark`. Why the move has a grade, or why it is clearly the best.


def judge(rules: RuleSet, turn: Turn, least: float = GRADES["inaccuracy"]) -> Decision | None:
    """None where there was no real choice, or the move is not one that today's rules allow.

    A weighed loss of `least` or more is an error.
    """
    view = turn.view(rules)
    choices = distinct(view, range(len(view.moves)))
    played = turn.played(rules, choices)
    if len(choices) == 1 or played is None:
        return None
    chances = appraise(view, list(choices), also=played, samples=SAMPLES)
    best = max(chances.values())
    options = []
    for choice, chance in chances.items():
        move, lost = view.moves[choices[choice]], round(100 * (best - chance), 1)
        options.append(
            Option(
                card=move.card,
                kind=move.kind.value,
                board=write_board(choice.board),
                chance=round(100 * chance, 1),
                lost=lost,
                grade=grade_of(loss := weighed(best, chance)) or ("inaccuracy" if loss >= least else None),
            )
        )
    place, favourite = list(chances).index(played), view.moves[choices[next(iter(chances))]]
    grade, losses = options[place]["grade"], [weighed(best, chance) for chance in chances.values()]
    edge, remark = 0.0 if place else losses[1], None
    if grade:
        remark = explain(view, favourite, view.moves[choices[played]])
    elif grade_of(edge):
        remark = explain(view, favourite, view.moves[choices[list(chances)[1]]], in_praise=True)
    return Decision(
        version=turn.after.version,
        seat=turn.seat,
        by=turn.move.get("by"),
        lost=options[place]["lost"],
        grade=grade,
        played=place,
        options=options,
        better=describe(view.board, favourite, paths=True) | {"board": options[0]["board"]} if grade else None,
        weighed=round(losses[place], 2),
        stake=round(fmean(losses), 2),
        edge=round(edge, 2),
        remark=remark._asdict() if remark else None,
    )


def analyse(view: SeatView, remarked: Container[int] = ()) -> list[dict[str, Any]]:
    """Each distinct choice, best first, with a remark on those whose places are `remarked`.

    The best and any `close` to it are praised, and the rest are set against it.
    """
    choices = distinct(view, range(len(view.moves)))
    chances = appraise(view, list(choices), samples=SAMPLES)
    best = max(chances.values())
    losses = {choices[choice]: weighed(best, chance) for choice, chance in chances.items()}
    favourite = view.moves[next(iter(losses))]
    worse = [view.moves[move_id] for move_id, loss in losses.items() if loss >= CLOSE]
    options = []
    for place, ((move_id, loss), chance) in enumerate(zip(losses.items(), chances.values(), strict=True)):
        move, remark = view.moves[move_id], None
        if place in remarked and worse:
            remark = explain(view, move, worse[0], in_praise=True) if loss < CLOSE else explain(view, favourite, move)
        options.append(
            {
                "id": move_id,
                "chance": chance,
                "grade": grade_of(loss) or ("best" if loss < CLOSE else "good"),
                "close": loss < CLOSE and len(losses) - len(worse) > 1,
                "remark": remark and remark._asdict(),
            }
        )
    return options


def weighed(best: float, chance: float) -> float:
    """The points between two chances, as they would be in an even game."""
    middle = (best + chance) / 2
    return 100 * (best - chance) / max(4 * middle * (1 - middle), 1 / MOST_WEIGHT)


def grade_of(lost: float) -> str | None:
    return next((grade for grade, least in GRADES.items() if lost >= least), None)
