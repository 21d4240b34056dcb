"""A player's own mistakes as puzzles. They move no rating."""

from datetime import timedelta
from operator import itemgetter
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games import coach_wording, engine
from games.bots.remarks import explain
from games.engine.notation import write_card
from games.models import Match
from games.refusals import NoSuchMove
from training.analysis import positions
from training.collection import write_choice
from training.models import Attempt, Mistake

REST = timedelta(days=2)  # Before a mistake comes back, and before it comes back again.
GRADES = {"mistake", "blunder"}
A_GAME = 2


def note(match: Match, findings: dict[str, Any]) -> None:
    """Each player's worst, of those that have a reason. Any move that the coach would not fault is an answer."""
    for result in match.results.all():
        errors = [one for one in findings["errors"] if one["seat"] == result.seat and one["grade"] in GRADES]
        clear = [one for one in errors if one["remark"]["theme"]]
        for error in sorted(clear, key=itemgetter("weighed"), reverse=True)[:A_GAME]:
            choices = [f"{write_card(match.rules, one['card'])} {one['board']}" for one in error["options"]]
            answers = [choice for choice, one in zip(choices, error["options"], strict=True) if not one["grade"]]
            fields = {"answers": answers, "played": choices[error["played"]], "due_at": timezone.now() + REST}
            if fields["played"] not in answers:  # A strike and a burn can be written alike.
                Mistake.objects.get_or_create(result=result, version=error["version"], defaults=fields)


def view_of(mistake: Mistake) -> engine.SeatView:
    from games.bots.coach import view_before  # It loads NumPy, which most web processes never need.

    match = mistake.result.match
    view = view_before(match.rules, match.record.facts, mistake.version)
    assert view
    return view


@transaction.atomic
def try_move(mistake_id: int, view: engine.SeatView, move_id: int | None) -> dict[str, Any]:
    """With no move, the player gives up. Until it is due again, further tries are judged and change nothing."""
    if move_id is not None and not 0 <= move_id < len(view.moves):
        raise NoSuchMove
    choice = None if move_id is None else write_choice(view, view.moves[move_id])
    mistake = _this_time(Mistake.objects.select_for_update().get(pk=mistake_id))
    is_right = choice in mistake.answers
    if mistake.solved is None:
        if choice and not is_right and choice not in mistake.misses:
            mistake.misses.append(choice)
        if is_right or choice is None or len(mistake.misses) == Attempt.TRIES:
            mistake.solved, mistake.learnt = is_right, is_right and not mistake.misses
            mistake.due_at = timezone.now() + REST
        mistake.save()
    return {"right": is_right, **state_of(mistake, view, choice if is_right else None)}


def state_of(mistake: Mistake, view: engine.SeatView, found: str | None = None) -> dict[str, Any]:
    """As a puzzle's. The reason is for the answer that was `found`, which is the one on the board."""
    mistake = _this_time(mistake)
    state: dict[str, Any] = {"tries_left": Attempt.TRIES - len(mistake.misses), "change": 0, "day": None}
    if mistake.solved is None:
        return state
    moves = {write_choice(view, move): move for move in reversed(view.moves)}
    answer = moves[found or mistake.answers[0]]
    remark = explain(view, answer, moves[mistake.played], in_praise=True)
    return state | {
        "solved": mistake.solved,
        "answer": view.moves.index(answer),
        "theme": coach_wording.THEME_NAMES.get(remark.theme or "", ""),
        "reason": coach_wording.sentence(remark.kind, remark.facts),
        "analysis": positions.address(view),
        "outcome": _("Right first time: it will not come back.") if mistake.learnt else _("It comes back in two days."),
    }


def _this_time(mistake: Mistake) -> Mistake:
    if mistake.solved is not None and not mistake.learnt and mistake.due_at <= timezone.now():
        mistake.solved, mistake.misses = None, []
    return mistake
