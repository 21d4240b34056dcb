from io import StringIO

from celery import shared_task
from django.core.management import call_command

from accounts.auth import emails
from accounts.models import OutboxMessage
from accounts.services import guests, notifications, outbox, push
from accounts.sockets.publishing import close_login


@shared_task(name="accounts.close_sockets")
def close_sockets(session_keys: list[str]) -> None:
    """The keys are of sessions that have ended, so they are secret no longer."""
    for key in session_keys:
        close_login(key)


@shared_task(name="accounts.send_outbox")
def send_outbox() -> None:
    outbox.send_due({OutboxMessage.Channel.MAIL: emails.deliver, OutboxMessage.Channel.PUSH: push.deliver})


@shared_task(name="accounts.tidy")
def tidy() -> None:
    guests.forget_absent_guests()
    notifications.forget_old()
    outbox.forget_old()
    call_command("clearsessions")
    call_command("clear_usersessions", stdout=StringIO())
