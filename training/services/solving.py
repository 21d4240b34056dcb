"""Trying a puzzle. Its answer leaves the server only once the attempt is over."""

from typing import Any

from django.db import transaction

from accounts.models import User
from games import coach_wording
from games.bots.remarks import explain
from games.refusals import NoSuchMove
from games.services.seating import lock_user
from leaderboard import elo
from training import collection, selectors
from training.analysis import positions
from training.collection import Puzzle, write_choice
from training.models import Attempt, Progress


@transaction.atomic
def try_move(user: User, puzzle: Puzzle, move_id: int | None) -> dict[str, Any]:
    """With no move, the player gives up. Once an attempt is over, further tries are judged and change nothing."""
    view = puzzle.view
    if move_id is not None and not 0 <= move_id < len(view.moves):
        raise NoSuchMove
    choice = None if move_id is None else write_choice(view, view.moves[move_id])
    lock_user(user)
    attempt = selectors.attempt_at(user.pk, puzzle) or _begin(user, puzzle, is_right=choice == puzzle.answer)
    if not attempt.is_over:
        if choice and choice not in {puzzle.answer, *attempt.misses}:  # The same miss sent twice is one miss.
            attempt.misses.append(choice)
        if choice in {None, puzzle.answer} or len(attempt.misses) == Attempt.TRIES:
            attempt.solved = choice == puzzle.answer
        attempt.save()
    return {"right": choice == puzzle.answer, **state_of(user.pk, puzzle, attempt)}


def state_of(user_id: int | None, puzzle: Puzzle, attempt: Attempt | None) -> dict[str, Any]:
    state: dict[str, Any] = {
        "tries_left": Attempt.TRIES - len(attempt.misses if attempt else ()),
        "rating": Progress.objects.of(user_id).puzzle_rating,
        "change": attempt.change if attempt else 0,
        "day": attempt.day if attempt else selectors.day_of(puzzle),
    }
    if not (attempt and attempt.is_over):
        return state
    view, answer = puzzle.view, puzzle.move(puzzle.answer)
    remark = explain(view, answer, puzzle.move(puzzle.runner_up), in_praise=True)
    return state | {
        "solved": attempt.solved,
        "answer": view.moves.index(answer),
        "theme": coach_wording.THEME_NAMES[puzzle.theme],
        "reason": coach_wording.sentence(remark.kind, remark.facts),
        "analysis": positions.address(view),
        "marks": attempt.marks if attempt.day else "",
        "streak": selectors.streak(user_id).days,
    }


def hand_over(guest: User, user: User, progress: Progress) -> None:
    """Where both tried the same puzzle or day, the account keeps its own attempt, unless only the guest solved it."""
    own = {attempt.day or attempt.puzzle: attempt for attempt in user.attempts.all()}
    for attempt in guest.attempts.all():
        if other := own.get(attempt.day or attempt.puzzle):
            (other if attempt.day and attempt.solved and not other.solved else attempt).delete()
    guest.attempts.update(user=user)
    progress.puzzle_rating, progress.puzzles, met = Progress().puzzle_rating, 0, set()
    for attempt in user.attempts.order_by("begun_at", "pk"):
        if attempt.puzzle not in met and (puzzle := collection.ever_shipped().get(attempt.puzzle)):
            _rate(progress, puzzle, is_right=bool(attempt.solved) and not attempt.misses)
            met.add(attempt.puzzle)


def _begin(user: User, puzzle: Puzzle, *, is_right: bool) -> Attempt:
    attempt = Attempt(user=user, puzzle=puzzle.key, day=selectors.day_of(puzzle))
    if not user.attempts.filter(puzzle=puzzle.key).exists():
        progress = Progress.objects.lock(user.pk)
        attempt.change = _rate(progress, puzzle, is_right=is_right)
        progress.save()
    return attempt


def _rate(progress: Progress, puzzle: Puzzle, *, is_right: bool) -> int:
    win, loss = elo.odds(progress.puzzles, progress.puzzle_rating, puzzle.rating)
    progress.puzzle_rating += (change := win if is_right else loss)
    progress.puzzles += 1
    return change
