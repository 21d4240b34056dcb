"""Sending a static file in one piece, through ASGI's `pathsend` extension, which Daphne lacks.

Without it, ServeStatic starts a thread for each file. The files are small, and a first visit asks for dozens.
"""

from pathlib import Path
from typing import Any

_PATHSEND = "http.response.pathsend"


class PathSend:
    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        async def send_whole(event: dict[str, Any]) -> None:
            if event["type"] == _PATHSEND:
                event = {"type": "http.response.body", "body": Path(event["path"]).read_bytes()}
            await send(event)

        await self.application(scope | {"extensions": {_PATHSEND: {}}}, receive, send_whole)
