"""What keeps a rush of page requests, or one huge one, from harming the tables."""

import asyncio
import time
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from accounts.auth import hashers

# How many requests each lane may have in hand, with a thread and a database connection each.
LANES = {"tables": 10, "accounts": 4, "pictures": 1, "analysis": 2, "others": 10}
AT_ONCE = 2  # Of those, how many may be working.
LONGEST_SECONDS = 0.5  # After this, one is taken to be waiting, as for a lock or a provider.


class RequestLimiter:
    """Many requests at once would leave a move no turn at Python's lock.

    So they take turns, in lanes. A crowd at the front page, sign-up or pictures keeps nobody from their table.
    """

    def __init__(self, application: Any) -> None:
        self.application = application
        self._lanes = {name: (asyncio.Semaphore(most), asyncio.Semaphore(AT_ONCE)) for name, most in LANES.items()}

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        hashers.asked_at.set(time.monotonic())
        in_hand, working = self._lanes[_lane_of(scope["method"], scope["path"])]
        async with in_hand, asyncio.TaskGroup() as tasks, working:
            await asyncio.wait([tasks.create_task(self.application(scope, receive, send))], timeout=LONGEST_SECONDS)


def _lane_of(method: str, path: str) -> str:
    if path.endswith("/picture.png"):
        return "pictures"
    if path.startswith(("/analysis.json", "/analysis/answer", "/analysis/play")):
        return "analysis"
    if path.startswith("/t/"):
        return "tables"
    return "accounts" if method == "POST" and path.startswith("/accounts/") else "others"


class BodyLimitMiddleware(MiddlewareMixin):
    """Django's own limit leaves out the files in a multipart body. This site takes no files."""

    def process_request(self, request: HttpRequest) -> None:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length[:20]) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig("Request body exceeded settings.DATA_UPLOAD_MAX_MEMORY_SIZE.")
