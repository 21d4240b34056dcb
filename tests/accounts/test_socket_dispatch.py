import asyncio

import pytest
from channels.layers import get_channel_layer

from accounts.sockets.consumer import JsonConsumer
from tests.support.loops import run


def test_a_socket_that_ends_in_a_fault_leaves_its_groups(settings):
    settings.CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}

    class Faulty(JsonConsumer):
        async def websocket_connect(self, message):
            await self.join("table.1")
            raise ZeroDivisionError

    async def talk():
        browser = asyncio.Queue()
        browser.put_nowait({"type": "websocket.connect"})
        await Faulty()({}, browser.get, None)

    with pytest.raises(ZeroDivisionError):
        run(talk())
    assert get_channel_layer().groups == {}
