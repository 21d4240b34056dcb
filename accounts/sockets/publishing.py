"""Reaching a player's sockets from ordinary synchronous code: their groups, sending to them, and closing them.

`async_to_sync(group_send)` would not do. It runs on a new event loop each time, which the in-memory layer does not
notice for most of a second, and which costs the Redis layer a new connection.
"""

import asyncio
import hashlib
import logging
import os
import threading
from collections.abc import Collection
from concurrent.futures import Future
from typing import Any, NamedTuple, Protocol

from celery import current_app
from channels.layers import get_channel_layer
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from accounts.models import Sanction

logger = logging.getLogger(__name__)

COOKIE_TRAVELS_SECONDS = 1

_lock = threading.Lock()
_loops: dict[int, asyncio.AbstractEventLoop] = {}  # By process id: a forked worker inherits no running loop.
_serving: set[asyncio.AbstractEventLoop] = set()


def user_group(user_id: int) -> str:
    """Every socket of the user, whatever it is for."""
    return f"user.{user_id}"


def login_group(session_key: str) -> str:
    """The key signs its holder in, so it is kept out of Redis's list of channels."""
    return f"login.{hashlib.sha256(session_key.encode()).hexdigest()[:32]}"


def pages_group(user_id: int) -> str:
    """Only the user sockets: one for each page that the user has open."""
    return f"pages.{user_id}"


def publish_on(loop: asyncio.AbstractEventLoop) -> None:
    """Called where sockets are served, to name the loop that they listen on."""
    _loops[os.getpid()] = loop
    _serving.add(loop)


def publish(group: str, message: dict[str, Any]) -> None:
    layer = get_channel_layer()
    assert layer is not None
    loop = _loop()
    sending = asyncio.run_coroutine_threadsafe(layer.group_send(group, message), loop)
    if loop in _serving:  # Waiting would cost each move two more changes of thread.
        sending.add_done_callback(_log_failure)
    else:  # A command might end before its message had left.
        sending.result(timeout=5)


def publish_on_commit(group: str, message: dict[str, Any]) -> None:
    """At once if no transaction is open. A failure is logged, and undoes nothing."""
    transaction.on_commit(lambda: publish(group, message), robust=True)


def _log_failure(sending: Future[None]) -> None:
    if not sending.cancelled() and (error := sending.exception()):
        logger.error("A message could not be published: %r", error)


def _loop() -> asyncio.AbstractEventLoop:
    with _lock:
        loop = _loops.get(os.getpid())
        if loop is None or loop.is_closed():
            loop = _loops[os.getpid()] = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="publisher", daemon=True).start()
        return loop


def send_to_pages(user_id: int, message_type: str, **fields: Any) -> None:
    """Send JSON to each of the user's pages, where it becomes a `live:TYPE` event on the document.

    With no page open it is lost: what must wait is a notification.
    """
    publish_on_commit(pages_group(user_id), {"type": "page.push", "content": {"type": message_type, **fields}})


def tell_of_blocks(user_id: int) -> None:
    publish_on_commit(user_group(user_id), {"type": "blocks.changed"})


class Login(NamedTuple):
    user_id: int
    session_key: str


class Socket(Protocol):
    async def login_ended(self, message: dict[str, Any]) -> None: ...


signed_in: dict[Socket, Login] = {}  # This process's sockets, for when they could not be told.


# An open socket notices neither a sign-out nor a ban, so it is told. Its page then reloads.
def close_login(session_key: str | None) -> None:
    """Close the sockets that were opened under this session key."""
    if session_key:
        publish_on_commit(login_group(session_key), {"type": "login.ended"})


def close_sockets_after_response(session_keys: list[str]) -> None:
    """For when this browser is about to get a new session cookie.

    Its other tabs reload as their sockets close. One that did so with the old cookie would come back signed out.
    """

    def enqueue() -> None:
        current_app.send_task("accounts.close_sockets", (session_keys,), countdown=COOKIE_TRAVELS_SECONDS, retry=False)

    transaction.on_commit(enqueue, robust=True)


def close_user(user_id: int) -> None:
    """Close the user's sockets on every device."""
    publish_on_commit(user_group(user_id), {"type": "login.ended"})


def ended(logins: Collection[Login]) -> set[Login]:
    """Those that have been signed out, suspended or banned. Two queries, however many there are."""
    sessions = Session.objects.filter(pk__in={login.session_key for login in logins}, expire_date__gt=timezone.now())
    lockouts = Sanction.objects.in_force().filter(
        kind__in=Sanction.LOCKOUTS, user__in={each.user_id for each in logins}
    )
    alive, locked_out = set(sessions.values_list("pk", flat=True)), set(lockouts.values_list("user", flat=True))
    return {login for login in logins if login.session_key not in alive or login.user_id in locked_out}
