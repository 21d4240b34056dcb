"""Daphne with the site's limits. Importing this installs Twisted's reactor."""

import asyncio
import gc
import logging
import socket
import sys
import time
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any

from daphne.http_protocol import WebRequest
from daphne.server import Server as Daphne
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings

from accounts.sockets.consumer import LONGEST_MESSAGE, LONGEST_VIEW
from games.services.heartbeat import heartbeat
from jackaroo_site.operations import database, open_files

logger = logging.getLogger(__name__)

MOST_UNREAD = 2 * LONGEST_VIEW  # Bytes, beyond what the system has buffered.


class Socket(WebSocketProtocol):  # type: ignore[misc]
    """Daphne would keep for ever what a client does not read. Twisted tells a producer when that is piling up."""

    unread: int | None = None

    def onOpen(self) -> None:
        super().onOpen()
        self.transport.unregisterProducer()  # The HTTP exchange that opened the socket, whose memory this frees.
        self.transport.registerProducer(self, streaming=True)

    def pauseProducing(self) -> None:
        self.unread = self.unread or 0

    def resumeProducing(self) -> None:
        self.unread = None

    stopProducing = resumeProducing

    def serverSend(self, content: str | bytes, binary: bool = False) -> None:
        if self.state in {self.STATE_CLOSING, self.STATE_CLOSED}:
            return
        if self.unread is not None:
            self.unread += len(content)
            if self.unread > MOST_UNREAD:
                self.dropConnection(abort=True)
                return
        super().serverSend(content, binary)


class Request(WebRequest):  # type: ignore[misc]
    """Twisted would store a body of any size, and Daphne read it into memory, before Django could refuse it."""

    received = 0

    def gotLength(self, length: int | None) -> None:
        self.content = BytesIO()

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        if self.received <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            self.content.write(data)
        else:  # Django is told only how long it was.
            self.content = BytesIO()
            self.requestHeaders.setRawHeaders(b"content-length", [b"%d" % self.received])


class Server(Daphne):  # type: ignore[misc]
    """On a socket that is already listening: a busy port is then known before anything else starts."""

    def __init__(self, application: Any, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        super().__init__(
            application,
            endpoints=["adopted"],
            websocket_max_message_size=LONGEST_VIEW,
            websocket_max_frame_size=LONGEST_MESSAGE,
            # Longer than `ConnectionLimiter` keeps anyone, or nginx would take the handshake to another queue.
            websocket_handshake_timeout=20,
            ping_interval=10,
            ping_timeout=20,
            ready_callable=self._adopt,
        )
        self.endpoints: list[str] = []
        self._listener, self._on_ready = listener, on_ready
        self._most_files = open_files.raise_limit()
        self._warned_at = float("-inf")

    def kill_all_applications(self) -> Any:
        """Daphne's own fails on a connection whose application has already ended."""
        self.connections: dict[Any, Any] = {
            protocol: details for protocol, details in self.connections.items() if "application_instance" in details
        }
        return super().kill_all_applications()

    def protocol_disconnected(self, protocol: Any) -> None:
        if protocol in self.connections:
            super().protocol_disconnected(protocol)

    def _greet(self, build: Callable[[Any], Any], address: Any) -> Any:
        """Twisted closes a connection for which it is given no protocol."""
        share = open_files.share_used(self._most_files, self._listener.fileno())
        if share > open_files.ROOM_FOR_TABLES:
            heartbeat.why_full = f"it is near its limit of {self._most_files} open files"
        if share >= 1:
            if time.monotonic() - self._warned_at > 60:
                self._warned_at = time.monotonic()
                logger.error("Connections are being turned away: raise the limit of %s open files", self._most_files)
            return None
        protocol = build(address)
        protocol.requestFactory = Request
        return protocol

    def _adopt(self) -> None:
        from twisted.internet import reactor  # Only once Daphne has chosen which reactor that is.

        self.ws_factory.protocol = Socket
        self.http_factory.buildProtocol = partial(self._greet, self.http_factory.buildProtocol)
        database.limit_waits()
        reactor.adoptStreamPort(self._listener.fileno(), self._listener.family, self.http_factory)
        asyncio.get_event_loop().call_soon(heartbeat.start)
        # A full collection stops every table. This keeps the code out of it, and makes it rarer.
        gc.freeze()
        gc.set_threshold(10_000)
        # A move changes thread a dozen times, and may wait this long for a page each time.
        sys.setswitchinterval(0.001)
        self._on_ready()
