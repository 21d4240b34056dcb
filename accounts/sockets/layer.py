import asyncio
from contextlib import suppress
from typing import Any
from uuid import uuid4

from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import RedisError


class RedisChannelLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    """The base class keeps for ever what a failed or cancelled call had begun: after an outage, thousands of queues."""

    async def new_channel(self, prefix: str = "specific.") -> str:
        layer = self._get_layer()
        channel = f"{layer.prefix}{prefix}{uuid4().hex}"
        try:
            await layer._subscribe_to_channel(channel)
        except BaseException:
            del layer.channels[channel]
            raise
        if listener := asyncio.current_task():
            listener.add_done_callback(lambda _: asyncio.ensure_future(_release(layer, channel)))
        return channel

    async def group_discard(self, group: str, channel: str) -> None:
        await asyncio.shield(self._get_layer().group_discard(group, channel))


async def _release(layer: Any, channel: str) -> None:
    """The base class does this only if it is cancelled just once, and in the middle of a `receive`."""
    layer.channels.pop(channel, None)
    with suppress(RedisError):
        await layer._get_shard(channel).unsubscribe(channel)
