import asyncio
from unittest.mock import Mock

import msgspec
import pytest

from jackaroo_site.devtools.benchmarks.crowd.table import Seating, Table, Tally
from jackaroo_site.devtools.benchmarks.tables import next_to_try
from tests.support.loops import run


def test_a_late_view_at_one_seat_does_not_make_another_miss_its_turn():
    table = Table(0, Seating("code", {0: "", 1: ""}), Tally())
    lines = [Mock(closed=asyncio.Event()) for _ in range(2)]

    async def hear_out_of_order():
        table.set_pace(0)
        for seat, version in [(1, 8), (0, 7)]:  # A worker has made seat 0's forced move.
            view = {"type": "view", "version": version, "turn": seat, "moves": [{}]}
            table._hear(seat, lines[seat], msgspec.json.encode(view))
        await asyncio.sleep(0.01)

    run(hear_out_of_order())
    lines[1].send.assert_called_once_with(b'{"type":"play","version":8,"move":0}')
    lines[0].send.assert_not_called()


def test_a_hurried_bot_is_late_after_its_shorter_pause(monkeypatch):
    monkeypatch.setattr("jackaroo_site.devtools.benchmarks.crowd.table.time", Mock(monotonic=lambda: 100))
    table = Table(0, Seating("code", {0: ""}), Tally())
    view = {"type": "view", "version": 2, "turn": 1, "tempo": 0.3, "events": [{}], "seats": [None, {"bot": True}]}
    table._hear(0, Mock(), msgspec.json.encode(view))
    assert table.bot_due_at == pytest.approx(100.21)


@pytest.mark.parametrize("first", [1, 150, 499])
def test_the_search_finds_the_most_tables_held_to_within_seven_in_a_hundred(first):
    for capacity in range(520):
        tables, held, too_many = first, 0, 0
        while tables:
            held, too_many = (tables, too_many) if tables <= capacity else (held, tables)
            tables = next_to_try(held, too_many, 500)
        assert held <= min(capacity, 500) <= 1.07 * held
