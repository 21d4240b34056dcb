"""What every socket shares: its checks on a message, its refusals, and who is at the other end."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, ClassVar, ParamSpec, TypeVar

import msgspec
from autobahn.exception import Disconnected
from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.utils import translation

from accounts.models import Sanction
from accounts.rate_limits import TokenBucket
from accounts.refusals import BadMessage, Refusal, TooFast
from accounts.selectors.sanctions import lockout
from accounts.sockets import publishing
from accounts.sockets.publishing import Login, publish_on, signed_in

logger = logging.getLogger(__name__)

LONGEST_MESSAGE = 8192
# Daphne's limit on a message binds what we send too, and a hand of Sevens is long. Its limit on a frame does not.
LONGEST_VIEW = 512 * 1024
# Daphne lets an application send only these private close codes, so they echo the standard ones.
CLOSE_FLOOD, CLOSE_TOO_BIG, CLOSE_FAULT = 4008, 4009, 4011
CLOSE_RELOAD = 4001  # Who the visitor is has changed, so their page is out of date as well as their socket.

P = ParamSpec("P")
T = TypeVar("T")


class Ping(msgspec.Struct, tag="ping"):
    ref: Annotated[int, msgspec.Meta(ge=0, le=2**31)] | None = None


async def in_database(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Off Django's one shared thread, where a single locked row would stall every table."""
    return await database_sync_to_async(function, thread_sensitive=False)(*args, **kwargs)


def _is_locked_out(user_id: int) -> bool:
    """The first question is far cheaper to ask, and nearly always enough."""
    return Sanction.objects.filter(user_id=user_id).exists() and lockout(user_id) is not None


class JsonConsumer(AsyncWebsocketConsumer):
    """Checks each message's size, rate and shape, and answers a refusal in the reader's language."""

    decoder: ClassVar[msgspec.json.Decoder[Any]]

    def __init__(self) -> None:
        super().__init__()
        self.groups: list[str] = []
        self.bucket = TokenBucket()
        self.closing = False
        self.user_id: int | None = None
        self.blocked: frozenset[int] = frozenset()  # Whom the user has blocked, on a socket that passes on words.

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            # The services that it calls then word things for this reader, as they do under a view.
            with translation.override(_language(scope)):
                await super().__call__(scope, receive, send)
        except (Exception, asyncio.CancelledError):
            # Channels leaves the groups only at a clean end. Daphne cancels a slow end, and does so every second.
            leaving = (self.channel_layer.group_discard(group, self.channel_name) for group in self.groups)
            await asyncio.shield(asyncio.gather(*leaving, return_exceptions=True))
            raise
        finally:
            signed_in.pop(self, None)

    async def handle(self, message: Any) -> None:
        """Act on one well-formed message, or raise a refusal."""
        raise NotImplementedError

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels' own hops to a thread before every message, to tidy connections that `in_database` has tidied."""
        await getattr(self, get_handler_name(message))(message)

    async def websocket_connect(self, message: Any) -> None:
        publish_on(asyncio.get_running_loop())
        self.user_id = getattr(self.scope["user"], "pk", None)
        if self.user_id:
            key = self.scope["session"].session_key or ""
            signed_in[self] = Login(self.user_id, key)
            # Channels joins and leaves these.
            self.groups += [publishing.user_group(self.user_id), publishing.login_group(key)]
            # Listening before asking, so that a ban cannot fall between the two.
            await self.channel_layer.group_add(publishing.user_group(self.user_id), self.channel_name)
            if await in_database(_is_locked_out, self.user_id):
                self.closing = True
                await self.close()
                return
        await super().websocket_connect(message)

    async def join(self, group: str) -> None:
        self.groups.append(group)
        await self.channel_layer.group_add(group, self.channel_name)

    async def blocks_changed(self, message: dict[str, Any]) -> None:
        """Every socket of the user is told, and few need to know."""

    async def login_ended(self, message: dict[str, Any]) -> None:
        if not self.closing:
            await self.hang_up(CLOSE_RELOAD)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.closing:
            return
        if len(bytes_data or (text_data or "").encode()) > LONGEST_MESSAGE:
            await self.refuse(BadMessage())
            await self.hang_up(CLOSE_TOO_BIG)
            return
        try:
            if not self.bucket.spend():
                raise TooFast
            await self.handle(self._decode(text_data))
        except Refusal as refusal:
            await self.refuse(refusal)
            if self.bucket.exhausted:
                await self.hang_up(CLOSE_FLOOD)
        except Exception:
            # Closing properly lets `disconnect` run, and the browser reconnects to a fresh view.
            logger.exception("A socket message could not be handled")
            await self.hang_up(CLOSE_FAULT)

    async def send(  # type: ignore[override]  # As Channels' own, which differs from that of its base.
        self, text_data: str | None = None, bytes_data: bytes | None = None, close: bool = False
    ) -> None:
        # Daphne raises once the browser has begun to close, before telling us. The fault would skip `disconnect`.
        with suppress(Disconnected):
            await super().send(text_data, bytes_data, close)

    async def send_json(self, content: object) -> None:
        await self.send(msgspec.json.encode(content).decode())

    async def refuse(self, refusal: Refusal) -> None:
        await self.send_json({"type": "error", "code": refusal.code, "message": str(refusal.message)})

    async def hang_up(self, code: int) -> None:
        self.closing = True
        await self.close(code)

    def _decode(self, text: str | None) -> Any:
        try:
            return self.decoder.decode(text or "")
        except (msgspec.DecodeError, RecursionError) as error:
            raise BadMessage from error


def _language(scope: dict[str, Any]) -> str:
    if (asked := QueryDict(scope.get("query_string")).get("lang", "")) in dict(settings.LANGUAGES):
        return asked
    request = HttpRequest()
    request.COOKIES = scope.get("cookies", {})
    request.META["HTTP_ACCEPT_LANGUAGE"] = dict(scope.get("headers", ())).get(b"accept-language", b"").decode("latin1")
    return translation.get_language_from_request(request)
