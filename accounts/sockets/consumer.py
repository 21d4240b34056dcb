"""What every socket shares: its checks on a message, its refusals, and its dispatch loop."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, ClassVar, NoReturn, ParamSpec, TypeVar

import msgspec
from autobahn.exception import Disconnected
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from django.conf import settings
from django.db import close_old_connections
from django.http import HttpRequest, QueryDict
from django.utils import translation

from accounts.models import Sanction
from accounts.rate_limits import TokenBucket
from accounts.refusals import BadMessage, Refusal, TooFast
from accounts.selectors.blocks import blocked_ids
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

    def call() -> T:
        try:
            return function(*args, **kwargs)
        finally:
            close_old_connections()

    return await asyncio.to_thread(call)  # Channels' `database_sync_to_async` would add a tenth to a move's cost.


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
        self.blocked: frozenset[int] = frozenset()  # Empty until `follow_blocks` is called.
        self._follows_blocks = False
        self._queue = _MessageQueue()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        layer = get_channel_layer()
        assert layer is not None
        self.scope, self.base_send, self.channel_layer = scope, send, layer
        self.channel_name = await layer.new_channel()
        try:
            # The services that it calls then word things for this reader, as they do under a view.
            with translation.override(self._language()):
                await dispatch_all([receive, partial(layer.receive, self.channel_name)], self.dispatch, self._queue)
        except StopConsumer:
            pass
        except (Exception, asyncio.CancelledError):
            # Channels leaves the groups only at a clean end. Daphne cancels a slow end, and does so every second.
            leaving = (layer.group_discard(group, self.channel_name) for group in self.groups)
            await asyncio.shield(asyncio.gather(*leaving, return_exceptions=True))
            raise
        finally:
            signed_in.pop(self, None)

    def hear(self, message: dict[str, Any]) -> None:
        """Take a message from elsewhere in this process, as if from the channel layer."""
        self._queue.put(message)

    async def handle(self, message: Any) -> None:
        """Act on one well-formed message, or raise a refusal."""
        raise NotImplementedError

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels hops to a thread before every message to tidy database connections; `in_database` sees to that.
        await getattr(self, message["type"].replace(".", "_"))(message)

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

    async def follow_blocks(self) -> None:
        """From now on, keep in `self.blocked` the ids of those whom this user has blocked."""
        self._follows_blocks = True
        if self.user_id:
            self.blocked = await in_database(blocked_ids, self.user_id)

    async def blocks_changed(self, message: dict[str, Any]) -> None:
        if self._follows_blocks:
            await self.follow_blocks()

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
        with translation.override(self._language()):
            await self.send_json({"type": "error", "code": refusal.code, "message": str(refusal.message)})

    async def hang_up(self, code: int) -> None:
        self.closing = True
        await self.close(code)

    def _decode(self, text: str | None) -> Any:
        try:
            return self.decoder.decode(text or "")
        except (msgspec.DecodeError, RecursionError) as error:
            raise BadMessage from error

    def _language(self) -> str:
        if (asked := QueryDict(self.scope.get("query_string")).get("lang", "")) in dict(settings.LANGUAGES):
            return asked
        request = HttpRequest()
        request.COOKIES = self.scope.get("cookies", {})
        request.META["HTTP_ACCEPT_LANGUAGE"] = (
            dict(self.scope.get("headers", ())).get(b"accept-language", b"").decode("latin1")
        )
        return translation.get_language_from_request(request)


Message = dict[str, Any]
Source = Callable[[], Awaitable[Message]]


async def dispatch_all(
    sources: Sequence[Source], dispatch: Callable[[Message], Awaitable[None]], queue: "_MessageQueue | None" = None
) -> NoReturn:
    """Handle messages from the browser and the channel layer in order, until `dispatch` or a source raises.

    Channels' own `await_many_dispatch` starts a task for every message, which costs more than answering a ping does.
    """
    queue = queue or _MessageQueue()
    readers = [asyncio.create_task(queue.fill_from(source)) for source in sources]
    try:
        while True:
            await dispatch(await queue.take())
    finally:
        for reader in readers:
            reader.cancel()  # Which is how the Redis layer learns that a channel is finished with.
        await asyncio.wait(readers)  # Unlike `gather`, this passes on no second cancellation.


class _MessageQueue:
    """An `asyncio.Queue` would take 3 kB of every socket."""

    def __init__(self) -> None:
        self._waiting: list[Message | Exception] = []
        self._bell: asyncio.Future[None] | None = None

    async def fill_from(self, source: Source) -> None:
        try:
            while True:
                self.put(await source())
        except Exception as error:
            self.put(error)

    async def take(self) -> Message:
        if not self._waiting:
            self._bell = asyncio.get_running_loop().create_future()
            await self._bell
        if isinstance(first := self._waiting.pop(0), Exception):
            raise first
        return first

    def put(self, item: Message | Exception) -> None:
        self._waiting.append(item)
        if self._bell and not self._bell.done():
            self._bell.set_result(None)
