import asyncio
from uuid import uuid4

from channels_redis.pubsub import RedisPubSubChannelLayer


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
        return channel

    async def group_discard(self, group: str, channel: str) -> None:
        await asyncio.shield(self._get_layer().group_discard(group, channel))
