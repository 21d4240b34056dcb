"""Tasks carry ids and numbers only: never a state, a hand or the secret."""

from celery import shared_task

from games.services import bot_turns, pictures, presence, reviews, sweep, turns


@shared_task(name="games.run_due")
def run_due(match_id: int, revision: int) -> None:
    sweep.run_due(match_id, revision)


@shared_task(name="games.run_slot")
def run_slot(slot: int) -> None:
    sweep.run_slot(slot)


@shared_task(name="games.think")
def think(match_id: int, revision: int) -> None:
    bot_turns.think(match_id, revision)


@shared_task(name="games.hint")
def hint(match_id: int, user_id: int, version: int) -> None:
    bot_turns.send_hint(match_id, user_id, version)


@shared_task(name="games.sweep")
def run_sweep() -> None:
    sweep.sweep()


@shared_task(name="games.review")
def review() -> None:
    reviews.work()


@shared_task(name="games.remind")
def remind() -> None:
    presence.remind()


@shared_task(name="games.tidy")
def tidy() -> None:
    turns.forget_undealt()
    pictures.forget_old()
