"""The lobby's socket, which is open to anybody. docs/protocol.md describes its message."""

import json
import time
from functools import lru_cache
from typing import Any

import msgspec

from accounts.consumers import LIFETIME_SECONDS
from accounts.sockets.consumer import JsonConsumer, Ping, in_database
from jackaroo_site.lobby import reading, views, wishes
from jackaroo_site.lobby.announcing import GROUP


@lru_cache(maxsize=1)
def _decode(text: str) -> list[wishes.Wish]:
    """Once for all of a process's sockets."""
    return msgspec.json.decode(text, type=list[wishes.Wish])


class LobbyConsumer(JsonConsumer):
    decoder = msgspec.json.Decoder(Ping)

    shown: list[wishes.Line] | None = None

    async def connect(self) -> None:
        self.choose = wishes.offers if b"offers=1" in self.scope["query_string"] else wishes.lines
        self.opened_at = time.monotonic()
        await self.join(GROUP)  # Before reading, so that nothing falls between the two.
        self.viewer, found = await in_database(lambda: (reading.viewer_of(self.scope["user"]), reading.current()))
        await self.accept()
        await self._show(found)

    async def handle(self, message: Ping) -> None:
        await self.send_json({"type": "pong"})
        if time.monotonic() - self.opened_at > LIFETIME_SECONDS:
            await self.hang_up(1000)

    async def lobby_changed(self, message: dict[str, Any]) -> None:
        if not self.closing:
            await self._show(_decode(message["wishes"]))

    async def _show(self, found: list[wishes.Wish]) -> None:
        if (lines := self.choose(found, self.viewer)) != self.shown:
            self.shown = lines
            await self.send(json.dumps({"type": "lobby", "wanted": views.as_json(lines), "html": views.as_html(lines)}))
