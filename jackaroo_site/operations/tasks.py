from celery import shared_task

from jackaroo_site.operations import health


@shared_task(name="site.pulse")
def pulse(queue: str) -> None:
    health.note_pulse(queue)
