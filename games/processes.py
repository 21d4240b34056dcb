"""The helper processes, in which all heavy thinking and drawing is done.

Python runs one thread at a time, so in the site's process every move would wait behind that work, even with a core to
spare. Each helper starts when it is first needed, and loads no Django: give it a plain function and plain values.
"""

import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import partial
from multiprocessing import current_process, get_context, parent_process
from signal import SIG_IGN, SIGINT, signal
from threading import Lock, Thread
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Helper:
    def __init__(self, niceness: int) -> None:
        self.niceness = niceness
        self._pool: ProcessPoolExecutor | None = None
        self._starting = Lock()

    def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Wait for the answer. Jobs are done in the order asked, so a long one should be asked for in parts."""
        if current_process().daemon:  # A cluster's worker, which is a process apart already.
            return function(*args, **kwargs)
        with self._starting:
            pool = self._pool = self._pool or ProcessPoolExecutor(1, get_context("spawn"), _set_up, (self.niceness,))
        try:
            return _submit(pool, partial(function, *args, **kwargs)).result()
        except BrokenExecutor:
            self._pool = None  # The next job gets a new process.
            raise


def _submit(pool: ProcessPoolExecutor, job: Callable[[], T]) -> Future[T]:
    try:
        return pool.submit(job)
    except BrokenExecutor:
        raise
    except RuntimeError:  # The site is stopping. The caller must end too, and not record that its work has failed.
        raise SystemExit from None


def _set_up(niceness: int) -> None:
    def end_with_the_site() -> None:
        if site := parent_process():
            site.join()
            os._exit(0)

    Thread(target=end_with_the_site, daemon=True).start()
    signal(SIGINT, SIG_IGN)  # Ctrl+C is for the site.
    os.nice(niceness)


prompt = Helper(niceness=0)  # For what a table is waiting on: a hard bot's move, or a hint.
background = Helper(niceness=15)  # For the rest, which has the time that tables leave.
