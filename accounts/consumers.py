"""The user socket, which every page of a registered player opens. docs/protocol.md describes its messages."""

import time
from typing import Any

import msgspec

from accounts.access import is_registered
from accounts.selectors.notifications import at_a_glance
from accounts.services.presence import roster
from accounts.sockets import publishing
from accounts.sockets.consumer import JsonConsumer, Ping, in_database

LIFETIME_SECONDS = 12 * 3600  # The in-memory layer forgets a group's member after a day, so the page reconnects first.


class UserConsumer(JsonConsumer):
    decoder = msgspec.json.Decoder(Ping)

    opened_at: float | None = None

    async def connect(self) -> None:
        if self.user_id is None or not is_registered(self.scope["user"]):
            await self.close()
            return
        await self.join(publishing.pages_group(self.user_id))  # Before counting, so that nothing falls between the two.
        glance = await in_database(at_a_glance, self.user_id)
        await self.accept()
        await self.send_json({"type": "hello", **glance})
        self.opened_at = time.monotonic()
        roster.enter(self.user_id)

    async def __call__(self, *args: Any, **kwargs: Any) -> None:
        try:
            await super().__call__(*args, **kwargs)
        finally:  # A fault skips `disconnect`, and would leave the player online for as long as the process lives.
            if self.user_id and self.opened_at is not None:
                roster.leave(self.user_id)

    async def handle(self, message: Ping) -> None:
        await self.send_json({"type": "pong"})
        if self.opened_at is not None and time.monotonic() - self.opened_at > LIFETIME_SECONDS:
            await self.hang_up(1000)

    async def page_push(self, message: dict[str, Any]) -> None:
        if not self.closing:
            await self.send_json(message["content"])
