from celery import shared_task

from jackaroo_site.lobby import announcing
from jackaroo_site.operations import health, nightly


@shared_task(name="site.pulse")
def pulse(queue: str) -> None:
    health.note_pulse(queue)


@shared_task(name="site.announce_lobby")
def announce_lobby() -> None:
    announcing.announce()


@shared_task(name="site.back_up")
def back_up() -> None:
    nightly.back_up_if_due()
