from celery import shared_task

from clubs.services import play


@shared_task(name="clubs.call")
def call(match_id: int) -> None:
    play.call(match_id)


@shared_task(name="clubs.call_owed")
def call_owed() -> None:
    play.call_owed()
