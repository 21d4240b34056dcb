"""A process hears each table once, however many sockets it has there. It serves the players first."""

import asyncio
import logging
from collections import deque
from contextvars import Context
from typing import Any, Protocol

from channels.layers import get_channel_layer

from games.selectors import messages

logger = logging.getLogger(__name__)

SPECTATORS_AT_ONCE = 10
BETWEEN_SPECTATORS = 0.005  # Seconds in which moves are made.
MOST_BEHIND = 30  # Messages. Spectators who are further behind skip the oldest: every view is whole.


class Listener(Protocol):
    seat: int | None
    inbox: asyncio.Queue[dict[str, Any]]


_feeds: dict[int, "_Feed"] = {}


async def follow(match_id: int, listener: Listener) -> None:
    """Once this returns, no message is missed. Call `unfollow` even if it raises."""
    feed = _feeds.get(match_id)
    if feed is None or feed.task.done():
        feed = _feeds[match_id] = _Feed(match_id, feed.listeners if feed else set())
    feed.listeners.add(listener)
    await feed.has_tried.wait()
    if not feed.channel:
        raise ConnectionError("The channel layer cannot be reached")
    # Each time, since the in-memory layer forgets a group's member after a day.
    await feed.layer.group_add(feed.group, feed.channel)


def unfollow(match_id: int, listener: Listener) -> None:
    if feed := _feeds.get(match_id):
        feed.listeners.discard(listener)
        if not feed.listeners:
            _feeds.pop(match_id).task.cancel()


class _Feed:
    def __init__(self, match_id: int, listeners: set[Listener]) -> None:
        self.layer: Any = get_channel_layer()
        self.group, self.channel, self.listeners = messages.group_of(match_id), "", listeners
        self.has_tried = asyncio.Event()
        self.task = asyncio.create_task(self._listen(), context=Context())
        self._for_spectators: deque[tuple[dict[str, Any], list[Listener]]] | None = None
        self._showing: asyncio.Task[None] | None = None

    async def _listen(self) -> None:
        try:
            self.channel = await self.layer.new_channel()
            self.has_tried.set()
            while True:
                self._hand_out(await self.layer.receive(self.channel))
        except Exception as error:
            logger.warning("Could not listen to %s: %r", self.group, error)
        finally:
            self.has_tried.set()
            if self.channel:
                await asyncio.gather(self.layer.group_discard(self.group, self.channel), return_exceptions=True)

    def _hand_out(self, message: dict[str, Any]) -> None:
        spectators = []
        for listener in self.listeners:
            spectators.append(listener) if listener.seat is None else listener.inbox.put_nowait(message)
        if spectators:
            if self._for_spectators is None:
                self._for_spectators = deque(maxlen=MOST_BEHIND)
                self._showing = asyncio.create_task(self._show_spectators())
            self._for_spectators.append((message, spectators))

    async def _show_spectators(self) -> None:
        while self._for_spectators:
            message, spectators = self._for_spectators.popleft()
            for start in range(0, len(spectators), SPECTATORS_AT_ONCE):
                await asyncio.sleep(BETWEEN_SPECTATORS if len(spectators) > SPECTATORS_AT_ONCE else 0)
                for spectator in spectators[start : start + SPECTATORS_AT_ONCE]:
                    spectator.inbox.put_nowait(message)
        self._for_spectators = None
