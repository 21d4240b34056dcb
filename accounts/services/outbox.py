"""Every mail and push is a row, written in the transaction that causes it. The `outbox` queue's worker sends it."""

import json
import logging
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any

from celery import current_app
from cryptography.fernet import Fernet
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import OutboxMessage

logger = logging.getLogger(__name__)

Status = OutboxMessage.Status
Carrier = Callable[[OutboxMessage, dict[str, Any]], None]

MOST_TRIES = 30
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 5, 3600
CLAIM = timedelta(seconds=30)  # A message whose sender was killed is due again after this long.
SHIFT_SECONDS = 5


class Refused(Exception):
    """A carrier's word that trying again would not help."""


class TryLater(Exception):
    def __init__(self, why: str, seconds: int = 0) -> None:
        super().__init__(why)
        self.seconds = seconds


def put(channel: str, content: dict[str, Any], *, lasts: timedelta, **fields: Any) -> None:
    sealed = _cipher().encrypt(json.dumps(content).encode()).decode()
    message = OutboxMessage(channel=channel, sealed=sealed, expires_at=timezone.now() + lasts, **fields)
    OutboxMessage.objects.bulk_create([message], ignore_conflicts=True)  # Two workers may race for one `once`.
    transaction.on_commit(_wake, robust=True)


def send_due(carriers: Mapping[str, Carrier]) -> None:
    """What expires first goes first, so a match that is ready never waits behind a pile of mail."""
    stop = time.monotonic() + SHIFT_SECONDS
    while time.monotonic() < stop:
        now = timezone.now()
        message = OutboxMessage.objects.filter(status=Status.WAITING, due_at__lte=now).order_by("expires_at").first()
        if message is None:
            return
        unclaimed = OutboxMessage.objects.filter(pk=message.pk, status=Status.WAITING, tries=message.tries)
        if unclaimed.update(tries=message.tries + 1, due_at=now + CLAIM):
            OutboxMessage.objects.filter(pk=message.pk).update(**_attempt(message, carriers[message.channel]))


def forget_old() -> None:
    OutboxMessage.objects.filter(expires_at__lt=timezone.now()).delete()


def _attempt(message: OutboxMessage, carry: Carrier) -> dict[str, Any]:
    """The fields that say how it went."""
    try:
        if message.expires_at <= timezone.now() or message.tries >= MOST_TRIES:
            raise Refused("its time ran out")
        carry(message, json.loads(_cipher().decrypt(message.sealed)))
    except TryLater as error:
        logger.warning("%s will be tried again: %s", message, error)
        wait = min(max(FIRST_WAIT_SECONDS * 2**message.tries, error.seconds), LONGEST_WAIT_SECONDS)
        return {"due_at": min(timezone.now() + timedelta(seconds=wait), message.expires_at)}
    except Exception as error:  # Another's text could quote the message.
        logger.error("%s was given up: %s", message, error if isinstance(error, Refused) else type(error).__name__)
        return {"status": Status.FAILED, "sealed": ""}
    return {"status": Status.SENT, "sealed": ""}


def _wake() -> None:
    """Only to be prompt: beat looks every few seconds."""
    current_app.send_task("accounts.send_outbox", queue="outbox", expires=SHIFT_SECONDS, retry=False)


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("outbox", "key", algorithm="sha256").digest()))
