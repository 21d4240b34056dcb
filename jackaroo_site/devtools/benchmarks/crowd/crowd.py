"""Tables that play on in a thread of their own while the caller measures, or kills something."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Sequence
from http.client import HTTPConnection
from threading import Thread
from typing import Any, Self

from jackaroo_site.devtools.benchmarks.crowd.table import Seating, Table, Tally

AT_ONCE = 8  # Tables that are connecting.
PATIENCE = 60  # Seconds.
_CSRF_TOKEN = "c" * 32


class Crowd:
    def __init__(self, port: int, seatings: Sequence[Seating], *, pings: bool = True, rematches: bool = False) -> None:
        self.port, self.tally = port, Tally()
        self.tables = [Table(port, seating, self.tally) for seating in seatings]
        self.finished: list[Table] = []  # Those whose players have gone on to a rematch.
        self.arrival_seconds = 0.0
        self._pings, self._rematches = pings, rematches
        self._pace: float | None = None
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._attending: dict[Table, asyncio.Task[None]] = {}
        self._chores: set[asyncio.Task[None]] = set()

    def __enter__(self) -> Self:
        self._thread.start()
        try:
            self._do(self._arrive())
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._do(self._leave())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def play(self, pace: float | None) -> None:
        """Each table taps every `pace` seconds, or not at all."""
        self._do(self._set_pace(pace))

    def wait_until(self, holds: Callable[[Table], object], seconds: float = PATIENCE) -> bool:
        deadline = time.monotonic() + seconds
        while not (done := all(map(holds, list(self.tables)))) and time.monotonic() < deadline:
            time.sleep(0.05)
        return done

    def _do(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _set_pace(self, pace: float | None) -> None:
        self._pace = pace
        for table in self.tables:
            table.set_pace(pace)

    async def _arrive(self) -> None:
        self._chores.add(asyncio.create_task(self._look_round()))
        door = asyncio.Semaphore(AT_ONCE)

        async def enter(table: Table) -> None:
            async with door, asyncio.timeout(PATIENCE):
                self._attending[table] = asyncio.create_task(table.attend())
                while table.version < 0:
                    await asyncio.sleep(0.02)

        began = time.monotonic()
        await asyncio.gather(*map(enter, self.tables))
        self.arrival_seconds = time.monotonic() - began

    async def _leave(self) -> None:
        await self._set_pace(None)
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _look_round(self) -> None:
        """A tenth of the tables at a time, since real pages do not all ping in one instant."""
        while True:
            for tenth in range(10):
                await asyncio.sleep(0.05)
                now = time.monotonic()
                for table in self.tables[tenth::10]:
                    if self._pings:
                        table.check_lines(now)
                    if self._rematches and table.winner is not None and not table.awaited and table in self._attending:
                        self._chores.add(asyncio.create_task(self._play_again(table, self._attending.pop(table))))

    async def _play_again(self, table: Table, attending: asyncio.Task[None]) -> None:
        for cookie in table.seating.cookies.values():
            code = await asyncio.to_thread(self._ask_for_rematch, table.seating.code, cookie)
        attending.cancel()
        self.finished.append(table)
        self.tables[self.tables.index(table)] = new = Table(self.port, Seating(code, table.seating.cookies), self.tally)
        self._attending[new] = asyncio.create_task(new.attend())
        new.set_pace(self._pace)

    def _ask_for_rematch(self, code: str, cookie: str) -> str:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        headers = {"Cookie": f"{cookie}; jackaroo_csrf={_CSRF_TOKEN}", "X-CSRFToken": _CSRF_TOKEN}
        try:
            connection.request("POST", f"/t/{code}/rematch/", headers=headers)
            return connection.getresponse().headers["Location"].split("/")[2]
        finally:
            connection.close()
