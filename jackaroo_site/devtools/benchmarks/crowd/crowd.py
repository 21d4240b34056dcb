"""Tables that play on in a thread of their own while the caller measures, or kills something."""

import asyncio
import random
import time
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from typing import Any, Self

from jackaroo_site.devtools.benchmarks.crowd.line import request
from jackaroo_site.devtools.benchmarks.crowd.table import Seating, Table, Tally, open_table

AT_ONCE = 8  # Tables that are connecting.
PATIENCE = 60  # Seconds.
WATCHED, SPECTATORS = 0.1, 2
MEAN_STAY = 1200  # Seconds until a party walks out, if its game has not ended.
REVIEWED = 0.25


class Crowd:
    def __init__(self, port: int, seatings: Sequence[Seating] = (), *, rematches: bool = False) -> None:
        self.port, self.tally = port, Tally()
        self.tables = [Table(port, seating, self.tally) for seating in seatings]
        self.arrival_seconds = 0.0
        self._rematches = rematches
        self._pace: float | None = None
        self._visits: list[Future[None]] = []
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        try:
            self.start(self._arrive()).result()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        ended = [visit for visit in self._visits if visit.done() and not visit.cancelled()]
        self.start(self._leave()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        for visit in ended:
            visit.result()  # People who crashed would have lightened the load unseen.

    def start(self, visit: Coroutine[Any, Any, None]) -> Future[None]:
        future = asyncio.run_coroutine_threadsafe(visit, self._loop)
        self._visits.append(future)
        return future

    def play(self, pace: float | None) -> None:
        """Each table taps every `pace` seconds, or not at all."""
        self.start(self._set_pace(pace)).result()

    def wait_until(self, holds: Callable[[Table], object], seconds: float = PATIENCE) -> bool:
        deadline = time.monotonic() + seconds
        while not (done := all(map(holds, list(self.tables)))) and time.monotonic() < deadline:
            time.sleep(0.05)
        return done

    async def occupy(self, seating: Seating, level: str) -> None:
        """A lifelike party. When it has gone, another like it arrives."""
        table = self._add(seating, lifelike=True)
        while True:
            await table.attend(random.expovariate(1 / MEAN_STAY), SPECTATORS * (random.random() < WATCHED))
            if table.has_ended.is_set() and random.random() < REVIEWED:
                code, cookie = table.seating.code, table.seating.cookies[0]
                with suppress(OSError):
                    await request(self.port, f"/t/{code}/replay/", cookie)
                    await request(self.port, f"/t/{code}/review.json", cookie, "")
            table = await self.come_in(len(seating.cookies), level)

    async def come_in(self, people: int, level: str) -> Table:
        while True:
            with suppress(OSError):
                return self._add(await open_table(self.port, self.tally, people, level), lifelike=True)
            self.tally.reconnections += 1
            await asyncio.sleep(5)

    def _add(self, seating: Seating, *, lifelike: bool = False) -> Table:
        self.tables.append(table := Table(self.port, seating, self.tally, lifelike=lifelike))
        table.set_pace(self._pace)
        return table

    async def _set_pace(self, pace: float | None) -> None:
        self._pace = pace
        for table in self.tables:
            table.set_pace(pace)

    async def _arrive(self) -> None:
        door = asyncio.Semaphore(AT_ONCE)

        async def enter(table: Table) -> None:
            async with door, asyncio.timeout(PATIENCE):
                self.start(self._stay(table))
                while table.version < 0 and not table.has_ended.is_set():
                    await asyncio.sleep(0.02)

        began = time.monotonic()
        await asyncio.gather(*map(enter, self.tables))
        self.arrival_seconds = time.monotonic() - began

    async def _stay(self, table: Table) -> None:
        await table.attend()
        while self._rematches:
            for cookie in table.seating.cookies.values():
                answer = await request(self.port, f"/t/{table.seating.code}/rematch/", cookie, "")
            table = self._add(Seating(answer["location"].split("/")[2], table.seating.cookies))
            await table.attend()

    async def _leave(self) -> None:
        await self._set_pace(None)
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
