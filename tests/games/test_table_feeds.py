import asyncio
from types import SimpleNamespace

from channels.layers import get_channel_layer

from games.selectors import messages
from games.services import table_feeds
from tests.support import loops
from tests.support.site import PATIENCE


class Listener:
    def __init__(self, seat, heard):
        self.seat = seat
        self.inbox = SimpleNamespace(put_nowait=lambda message: heard.append((self, message["number"])))


def test_players_hear_two_moves_before_a_crowd_has_heard_one_and_everybody_hears_both_in_order():
    heard = []
    listeners = [Listener(seat, heard) for seat in [None] * 300 + [0, 1, 2, 3]]

    async def two_moves():
        layer, group = get_channel_layer(), messages.group_of(1)
        for listener in listeners:
            await table_feeds.follow(1, listener)
        assert len(layer.groups[group]) == 1
        for number in (1, 2):
            await layer.group_send(group, {"type": "move", "number": number})
        async with asyncio.timeout(PATIENCE):
            while len(heard) < 2 * len(listeners):
                await asyncio.sleep(0.01)
            for listener in listeners:
                table_feeds.unfollow(1, listener)
            while group in layer.groups:
                await asyncio.sleep(0.01)

    loops.run(two_moves())
    assert {listener.seat for listener, _ in heard[:4]} == {0, 1, 2, 3}
    assert sum(listener.seat is not None for listener, _ in heard[:300]) == 8
    assert all([number for who, number in heard if who is listener] == [1, 2] for listener in listeners)
