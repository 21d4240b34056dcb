from celery import shared_task

from clubs.services import nights, play


@shared_task(name="clubs.call")
def call(match_id: int) -> None:
    play.call(match_id)


@shared_task(name="clubs.tick")
def tick() -> None:
    nights.tick()
