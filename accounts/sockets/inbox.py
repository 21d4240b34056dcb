"""A socket's messages, from its browser and from the channel layer, handled one at a time in the order that they came.

Channels' own `await_many_dispatch` starts a task for every message, which costs more than answering a ping does.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NoReturn

Message = dict[str, Any]
Source = Callable[[], Awaitable[Message]]


async def dispatch_all(sources: Sequence[Source], dispatch: Callable[[Message], Awaitable[None]]) -> NoReturn:
    """Until `dispatch` or a source raises."""
    inbox = _Inbox()
    readers = [asyncio.create_task(inbox.fill_from(source)) for source in sources]
    try:
        while True:
            await dispatch(await inbox.take())
    finally:
        for reader in readers:
            reader.cancel()  # Which is how the Redis layer learns that a channel is finished with.
        await asyncio.wait(readers)  # Unlike `gather`, this passes on no second cancellation.


class _Inbox:
    """An `asyncio.Queue` would take 3 kB of every socket."""

    def __init__(self) -> None:
        self._waiting: list[Message | Exception] = []
        self._bell: asyncio.Future[None] | None = None

    async def fill_from(self, source: Source) -> None:
        try:
            while True:
                self._put(await source())
        except Exception as error:
            self._put(error)

    async def take(self) -> Message:
        if not self._waiting:
            self._bell = asyncio.get_running_loop().create_future()
            await self._bell
        if isinstance(first := self._waiting.pop(0), Exception):
            raise first
        return first

    def _put(self, item: Message | Exception) -> None:
        self._waiting.append(item)
        if self._bell and not self._bell.done():
            self._bell.set_result(None)
