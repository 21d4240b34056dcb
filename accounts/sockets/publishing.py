"""Sending to a group of sockets from ordinary synchronous code.

`async_to_sync(group_send)` would not do. It runs on a new event loop each time, which the in-memory layer
does not notice for most of a second, and which costs the Redis layer a new connection.
"""

import asyncio
import logging
import os
import threading
from concurrent.futures import Future
from typing import Any

from channels.layers import get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

_lock = threading.Lock()
_loops: dict[int, asyncio.AbstractEventLoop] = {}  # By process id: a forked worker inherits no running loop.
_serving: set[asyncio.AbstractEventLoop] = set()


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
