"""Tasks carry ids and numbers only: never a state, a hand or the secret."""

from celery import shared_task

from games.services import overdue, sweep


@shared_task(name="games.attend")
def attend(match_id: int, revision: int) -> None:
    overdue.attend(match_id, revision)


@shared_task(name="games.sweep")
def run_sweep() -> None:
    sweep.sweep()
