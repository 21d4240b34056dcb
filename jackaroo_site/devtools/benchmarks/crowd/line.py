"""Just enough of an HTTP and WebSocket client. It shares the cores with the site, and a library's costs far more."""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import suppress

PING_SECONDS, ANSWER_SECONDS = 5, 4  # As in `connection.js`.
_CSRF_TOKEN = "c" * 32
_TEXT, _CLOSE, _PING, _PONG = 0x1, 0x8, 0x9, 0xA
_NO_MASK = bytes(4)


async def request(port: int, path: str, cookie: str = "", form: str | None = None) -> dict[str, str]:
    """The answer's headers, by lower-case name. A new login's cookie is under "session"."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        writer.write(
            f"{'GET' if form is None else 'POST'} {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: close\r\n"
            f"Cookie: jackaroo_csrf={_CSRF_TOKEN}; {cookie}\r\nX-CSRFToken: {_CSRF_TOKEN}\r\nAccept-Encoding: gzip\r\n"
            "Content-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(form or '')}\r\n\r\n{form or ''}".encode()
        )
        head = (await reader.read()).partition(b"\r\n\r\n")[0].decode()
    finally:
        writer.close()
    if not head:
        raise ConnectionResetError
    headers = {name.lower(): value for name, value in re.findall(r"\r\n([\w-]+): ([^\r]*)", head)}
    return headers | {"session": "".join(re.findall(r"jackaroo_session=\w+", head)[:1])}


def handshake(port: int, path: str, cookie: str) -> bytes:
    return (
        f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nOrigin: http://127.0.0.1:{port}\r\nCookie: {cookie}\r\n"
        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: amFja2Fyb28tY3Jvd2QtMQ==\r\n\r\n"
    ).encode()


def frame(payload: bytes, kind: int = _TEXT) -> bytes:
    assert len(payload) < 126
    return bytes([0x80 | kind, 0x80 | len(payload)]) + _NO_MASK + payload


class Line(asyncio.Protocol):
    """Daphne sends each message as one frame."""

    transport: asyncio.Transport

    def __init__(self, greeting: bytes, on_message: Callable[["Line", bytes], None]) -> None:
        self.closed, self.has_history = asyncio.Event(), False
        self._heard_at = time.monotonic()
        self._greeting, self._on_message = greeting, on_message
        self._unread, self._is_open = b"", False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.transport = transport
        transport.write(self._greeting)

    def connection_lost(self, error: Exception | None) -> None:
        self.closed.set()

    def send(self, payload: bytes, kind: int = _TEXT) -> None:
        if self._is_open and not self.transport.is_closing():
            self.transport.write(frame(payload, kind))

    async def ping_while_open(self) -> None:
        try:
            while (quiet := time.monotonic() - self._heard_at) < PING_SECONDS + ANSWER_SECONDS:
                if quiet >= PING_SECONDS:
                    self.send(b'{"type":"ping"}')
                with suppress(TimeoutError):
                    async with asyncio.timeout(ANSWER_SECONDS if quiet >= PING_SECONDS else PING_SECONDS - quiet):
                        await self.closed.wait()
                        return
        finally:
            self.transport.abort()

    def data_received(self, data: bytes) -> None:
        self._unread += data
        if not self._is_open:
            head, ended, rest = self._unread.partition(b"\r\n\r\n")
            if not ended:
                return
            if not head.startswith(b"HTTP/1.1 101"):
                self.transport.close()
                return
            self._unread, self._is_open = rest, True
        while taken := self._take_frame():
            kind, payload = taken
            if kind == _TEXT:
                self._heard_at = time.monotonic()
                self._on_message(self, payload)
            elif kind == _PING:
                self.send(payload, _PONG)
            elif kind == _CLOSE:
                self.transport.close()

    def _take_frame(self) -> tuple[int, bytes] | None:
        data = self._unread
        if len(data) < 2:
            return None
        start = {126: 4, 127: 10}.get(data[1], 2)
        end = start + (data[1] if start == 2 else int.from_bytes(data[2:start]))
        if len(data) < end:
            return None
        self._unread = data[end:]
        return data[0] & 0xF, data[start:end]
