"""The queue socket, which holds a player's place while it is open. docs/protocol.md describes its messages."""

import asyncio
import logging
from contextlib import suppress
from typing import Annotated, Any

import msgspec

from accounts.access import is_registered
from accounts.sockets.consumer import CLOSE_FAULT, JsonConsumer, Ping, in_database
from leaderboard import timing
from leaderboard.selectors.queue import group_of
from leaderboard.services import queueing

logger = logging.getLogger(__name__)


class Accept(msgspec.Struct, tag="accept"):
    check: Annotated[int, msgspec.Meta(ge=1, lt=2**63 - 1)]


class Leave(msgspec.Struct, tag="leave"):
    pass


class QueueConsumer(JsonConsumer):
    decoder = msgspec.json.Decoder(Ping | Accept | Leave)

    beating: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        if self.user_id is None or not is_registered(self.scope["user"]):
            await self.close()
            return
        self.changed = asyncio.Event()
        await self.join(group_of(self.user_id))
        await self.accept()
        self.beating = asyncio.create_task(self._beat(self.user_id))

    async def __call__(self, *args: Any, **kwargs: Any) -> None:
        try:
            await super().__call__(*args, **kwargs)
        finally:  # A fault skips `disconnect`, and would leave the place held for as long as the process lives.
            if self.beating:
                self.beating.cancel()

    async def disconnect(self, code: int) -> None:
        if self.user_id and self.beating:
            self.closing = True
            self.changed.set()
            await self.beating  # So that no heartbeat lands after the departure.
            await in_database(queueing.depart, self.user_id)

    async def handle(self, message: Ping | Accept | Leave) -> None:
        assert self.user_id
        match message:
            case Ping():
                await self.send_json({"type": "pong"})
            case Accept():
                await in_database(queueing.accept_ready_check, self.user_id, message.check)
            case Leave():
                await in_database(queueing.leave, self.user_id)

    async def queue_changed(self, message: dict[str, Any]) -> None:
        self.changed.set()

    async def _beat(self, user_id: int) -> None:
        """The server keeps the time, since a browser slows the timers of a tab that is out of sight."""
        try:
            while not self.closing:
                self.changed.clear()
                state = await in_database(queueing.keep_place, user_id)
                if not self.closing:
                    await self.send_json({"type": "queue", **state})
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.changed.wait(), timing.HEARTBEAT.total_seconds())
        except Exception:
            logger.exception("A place in the queue could not be held")
            await self.hang_up(CLOSE_FAULT)
