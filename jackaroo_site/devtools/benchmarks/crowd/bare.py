"""The yardstick: a Channels consumer on the site's channel layer, which only relays a message to four sockets.

Its path gives the size of the message: `/ws/t/SIZE-TABLE/`.
"""

import json
from typing import Any

import django
from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer

django.setup()


class Relay(AsyncWebsocketConsumer):
    async def dispatch(self, message: dict[str, Any]) -> None:
        """Without Channels' hop to a thread before each message, which our own consumers skip too."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self.groups = [self.scope["path"].split("/")[3]]
        self.size = int(self.groups[0].partition("-")[0])
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        await self.send(self._view(0))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if (version := json.loads(text_data or "").get("version")) is None:
            await self.send('{"type":"pong"}')
        else:
            await self.channel_layer.group_send(self.groups[0], {"type": "relay", "text": self._view(version + 1)})

    async def relay(self, message: dict[str, Any]) -> None:
        await self.send(message["text"])

    def _view(self, version: int) -> str:
        return f'{{"type":"view","version":{version},"turn":{version % 4},"moves":[0]}}'.ljust(self.size)


application = Relay.as_asgi()
