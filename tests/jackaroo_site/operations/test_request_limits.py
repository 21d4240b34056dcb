import asyncio

import pytest

from jackaroo_site.once import SeenThrough
from jackaroo_site.operations import request_limits
from tests.support import loops
from tests.support.site import PATIENCE


@pytest.mark.parametrize(
    ("method", "path", "most"), [("POST", "/accounts/login/", 4), ("GET", "/t/code/picture.png", 1)]
)
def test_a_crowd_that_is_stuck_holds_a_few_threads_and_a_table_still_opens(method, path, most):
    async def rush():
        taken, may_go = [], asyncio.Event()

        async def pages(scope, _receive, _send):
            taken.append(scope["path"])
            if scope["path"] == path:
                await may_go.wait()

        limited = request_limits.RequestLimiter(pages)
        crowd = asyncio.gather(*(limited({"method": method, "path": path}, None, None) for _ in range(30)))
        async with asyncio.timeout(PATIENCE):
            while len(taken) < most:
                await asyncio.sleep(0.01)
            await limited({"method": "GET", "path": "/t/code/"}, None, None)
            assert taken == [path] * most + ["/t/code/"]
            may_go.set()
            await crowd
        assert len(taken) == 31

    loops.run(rush())


def test_a_slow_form_that_daphne_gives_up_on_keeps_its_place_and_is_finished():
    async def give_up():
        has_begun, may_go, finished = asyncio.Event(), asyncio.Event(), []

        async def pages(*_):
            has_begun.set()
            await may_go.wait()
            finished.append(True)

        limited = request_limits.RequestLimiter(SeenThrough(pages))
        form = asyncio.create_task(limited({"method": "POST", "path": "/play/bots/"}, None, None))
        await has_begun.wait()
        for _ in range(3):  # Daphne does so every second.
            form.cancel()
            await asyncio.wait([form], timeout=0.01)
        assert not form.done()
        may_go.set()
        await asyncio.wait([form], timeout=PATIENCE)
        assert (finished, form.cancelled()) == ([True], True)

    loops.run(give_up())
