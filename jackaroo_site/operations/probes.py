"""Health and metrics. They stand before Django, since a probe has no host name, HTTPS, session or language."""

import json
import secrets
from typing import Any

from django.conf import settings
from prometheus_client import CONTENT_TYPE_LATEST

from accounts.sockets.consumer import in_database
from games.services.heartbeat import heartbeat
from jackaroo_site.operations import health, metrics

SOCKET_KINDS = {
    "t": "table",
    "me": "page",
    "ranked": "queue",
    "lobby": "lobby",
    "tv": "screen",
    "clubs": "club",
    "tournaments": "tournament",
}  # By the part of the path that follows /ws/.

Answer = tuple[int, str, bytes]


class HealthMiddleware:
    """The outermost layer of the application."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        heartbeat.start()  # A plain `daphne` gives no earlier chance.
        if scope["type"] == "websocket":
            kind = SOCKET_KINDS.get(scope["path"].removeprefix("/ws/").partition("/")[0], "other")
            heartbeat.sockets[kind] += 1
            try:
                await self.application(scope, receive, send)
            finally:
                heartbeat.sockets[kind] -= 1
        elif scope["type"] == "http" and (answer := await _answer(scope)):
            status, content_type, body = answer
            headers = [(b"content-type", content_type.encode()), (b"cache-control", b"no-store")]
            await send({"type": "http.response.start", "status": status, "headers": headers})
            await send({"type": "http.response.body", "body": body})
        else:
            await self.application(scope, receive, send)


async def _answer(scope: dict[str, Any]) -> Answer | None:
    stopped = dict.fromkeys(health.stopped, False)
    match scope["path"].rstrip("/"):
        case "/health/live":
            return _report({"web": True})
        case "/health/ready":
            return _report({"web": heartbeat.is_well, **stopped})
        case "/health":
            return _report({"web": heartbeat.is_well, **await in_database(health.parts), **stopped})
        case "/metrics" if _bears_the_token(scope):
            return 200, CONTENT_TYPE_LATEST, await in_database(metrics.exposition)
    return None


def _report(parts: dict[str, bool]) -> Answer:
    return 200 if all(parts.values()) else 503, "application/json", json.dumps(parts).encode()


def _bears_the_token(scope: dict[str, Any]) -> bool:
    token, given = settings.JACKAROO_METRICS_TOKEN, dict(scope["headers"]).get(b"authorization", b"")
    return bool(token) and secrets.compare_digest(given, f"Bearer {token}".encode())
