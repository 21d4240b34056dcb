"""Who has a page open on this process. One task writes the leases, so going from page to page writes nothing."""

import asyncio
import contextvars
import logging
import secrets
import time
from collections import Counter

from accounts.services import presence
from accounts.sockets.consumer import in_database

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.5
LINGER_SECONDS = 5  # Between one page and the next, a player has no socket.
RENEW_SECONDS = 20


class Roster:
    def __init__(self) -> None:
        self._process = secrets.token_hex(8)
        self._sockets: Counter[int] = Counter()
        self._left_at: dict[int, float] = {}
        self._leased: set[int] = set()
        self._renewed_at = float("-inf")
        self._keeper: asyncio.Task[None] | None = None

    def enter(self, user_id: int) -> None:
        self._sockets[user_id] += 1
        if self._keeper is None or self._keeper.done():
            # The task outlives this socket, so it takes none of its context.
            self._keeper = asyncio.create_task(self._keep(), context=contextvars.Context())

    def leave(self, user_id: int) -> None:
        self._sockets[user_id] -= 1
        if not self._sockets[user_id]:
            del self._sockets[user_id]
            self._left_at[user_id] = time.monotonic()

    async def settle(self, now: float) -> None:
        """Bring the leases into line with the sockets."""
        self._left_at = {pk: at for pk, at in self._left_at.items() if now - at < LINGER_SECONDS}
        present = self._sockets.keys() | self._left_at.keys()
        if came := present - self._leased:
            await in_database(presence.come, self._process, came)
            self._leased |= came
        if went := self._leased - present:
            await in_database(presence.go, self._process, went)
            self._leased -= went
        if now - self._renewed_at >= RENEW_SECONDS:
            await in_database(presence.renew, self._process, present)
            self._renewed_at = now

    async def _keep(self) -> None:
        while self._sockets or self._leased:
            try:
                await self.settle(time.monotonic())
            except Exception:
                logger.exception("Could not record who is online")
                await asyncio.sleep(LINGER_SECONDS)
            await asyncio.sleep(TICK_SECONDS)


roster = Roster()
