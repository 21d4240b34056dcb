"""The table socket, and the messages that a browser may send on it. docs/protocol.md describes each.

A socket holds no game: only which match, which seat, and how far its browser has been told.
"""

import asyncio
import secrets
import time
from typing import Annotated, Any, Literal, TypeAlias
from urllib.parse import parse_qs

import msgspec
from django.utils.translation import gettext_lazy as _

from accounts.refusals import NotAllowed
from accounts.selectors.blocks import blocked_ids
from accounts.sockets.consumer import CLOSE_RELOAD, JsonConsumer, Ping, in_database
from games.refusals import OutOfTurn
from games.selectors import messages, tables
from games.services import barring, bot_turns, chat, dealing, hosting, presence, raw_sql, resigning, table_feeds, turns
from games.services.heartbeat import heartbeat
from games.signalling import Signal, Signalling, Silence, Voice


class Play(msgspec.Struct, tag="play"):
    version: int
    move: int


class Sync(msgspec.Struct, tag="sync"):
    pass


class History(msgspec.Struct, tag="history"):
    pass


class Preview(msgspec.Struct, tag="preview"):
    pass


class Pace(msgspec.Struct, tag="pace"):
    pace: Literal["slow", "normal", "quick"]


class TakeBack(msgspec.Struct, tag="return"):
    pass


class Chat(msgspec.Struct, tag="chat"):
    phrase: str = ""
    text: str = ""


class Seed(msgspec.Struct, tag="seed"):
    seed: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{32}\Z")]


class Pause(msgspec.Struct, tag="pause"):
    paused: bool


class Resign(msgspec.Struct, tag="resign"):
    pass


class OfferResignation(msgspec.Struct, tag="offer_resignation"):
    offered: bool = True


class Hint(msgspec.Struct, tag="hint"):
    version: int
    unrated: bool = False


class React(msgspec.Struct, tag="react"):
    reaction: str
    to: int | None = None


_OfTheGame: TypeAlias = Play | Ping | Sync | History | TakeBack | Seed | Pause | Resign | OfferResignation | Hint
Message: TypeAlias = _OfTheGame | Preview | Pace | Chat | React | Voice | Signal | Silence


class TableConsumer(JsonConsumer):
    decoder = msgspec.json.Decoder(Message)

    match_id = 0
    seat: int | None = None
    version = revision = -1
    brings_seed = False
    came_after_the_end = False  # And has no seat, so the chat is not for them.
    signalling: Signalling | None = None  # Made when it is first needed.
    socket = ""  # Its name in `Player.socket`, from when it may have spoken for a seat until it is known not to.

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """The table's feed and the browser share one inbox, so that their messages are handled one at a time."""

        async def read_the_browser() -> None:
            while True:
                self.inbox.put_nowait(await receive())

        self.inbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        reading = asyncio.create_task(read_the_browser())
        try:
            await super().__call__(scope, self.inbox.get, send)
        finally:
            reading.cancel()
            heartbeat.listeners.discard(self)
            table_feeds.unfollow(self.match_id, self)
            if self.socket:  # A fault skips `disconnect`, or breaks it.
                heartbeat.departures.add((self.match_id, self.user_id, self.socket))

    async def connect(self) -> None:
        match_id = await in_database(self._find)
        if match_id is None:
            await self.close()
            return
        self.brings_seed = "seed" in parse_qs(self.scope["query_string"].decode("latin1"))
        self.match_id = match_id
        await table_feeds.follow(match_id, self)  # Before reading, so that no change falls between the two.
        await self.accept()
        self.socket = f"{heartbeat.name}.{secrets.token_hex(8)}"
        await self.deliver(await in_database(self._enter), whole=True)
        heartbeat.listeners.add(self)

    async def disconnect(self, code: int) -> None:
        heartbeat.listeners.discard(self)
        if self.seat is not None:
            await in_database(presence.depart, self.match_id, self.user_id, self.socket)
        self.socket = ""

    async def handle(self, message: Message) -> None:
        match message:
            case Play(version, move):
                if self.seat is None:
                    raise OutOfTurn
                began = time.monotonic()
                await in_database(
                    turns.play_move, self.match_id, seat=self.seat, version=version, move_id=move, user_id=self.user_id
                )
                heartbeat.time_move(time.monotonic() - began)
            case Ping(ref):
                pong = {"type": "pong", "version": self.version, "revision": self.revision}
                await self.send_json(pong if ref is None else pong | {"ref": ref})
            case Sync():
                await self.deliver(await in_database(self._look), whole=True)
            case History():
                await self.send_json(await in_database(self._history))
            case Preview():
                await self.send_json(await in_database(self._preview))
            case Pace(pace):
                await in_database(bot_turns.set_pace, self.match_id, self.user_id, pace)
            case TakeBack():
                if self.seat is None:
                    raise OutOfTurn
                await in_database(presence.arrive, self.match_id, self.user_id, self.socket)
            case Chat(phrase, text):
                if self.came_after_the_end:
                    raise NotAllowed(_("The match has ended, and its chat is for those who were there."))
                await in_database(chat.say, self.match_id, self.user_id, phrase=phrase, text=text)
            case Seed(seed):
                await in_database(dealing.add_seed, self.match_id, self.user_id, seed)
            case Pause(paused):
                await in_database(hosting.set_paused, self.match_id, self.user_id, paused=paused)
            case Resign():
                await in_database(resigning.resign_alone, self.match_id, self.user_id)
            case OfferResignation(offered):
                await in_database(resigning.offer, self.match_id, self.user_id, offered=offered)
            case Hint(version, unrated):
                await in_database(bot_turns.ask_for_hint, self.match_id, self.user_id, version, unrated=unrated)
            case React(reaction, to):
                await in_database(chat.react, self.match_id, self.user_id, reaction, to)
            case Voice() | Signal() | Silence():
                await self._signalling().handle(message)

    async def dispatch(self, message: dict[str, Any]) -> None:
        if not (self.closing and message["type"].startswith("table.")):  # Whoever is shut out hears no more.
            await super().dispatch(message)

    async def table_changed(self, announcement: dict[str, Any]) -> None:
        # Two processes can publish out of order, and every announcement is whole, so a late one is dropped.
        if announcement["revision"] > self.revision:
            if announcement["version"] > self.version:
                self.bucket.earn()  # One answer to each view is never a flood, however fast the game.
            is_a_move = announcement["version"] > self.version
            await self.deliver(announcement)
            if not is_a_move:
                await self.table_recheck({})

    async def table_voice(self, news: dict[str, Any]) -> None:
        if self.seat is not None:
            await self._signalling().hear(news)

    async def table_recheck(self, message: dict[str, Any]) -> None:
        if self.signalling and not self.closing:
            await self.signalling.recheck()

    async def blocks_changed(self, message: dict[str, Any]) -> None:
        await in_database(self._read_blocks)
        await self.table_recheck({})

    async def table_reaction(self, message: dict[str, Any]) -> None:
        if message["reaction"]["player"] not in self.blocked:
            await self.send_json(message["reaction"])

    async def table_hint(self, hint: dict[str, Any]) -> None:
        if hint["user"] == self.user_id:
            await self.send_json({"type": "hint", "version": hint["version"], "move": hint["move"]})

    async def table_chat(self, message: dict[str, Any]) -> None:
        line = message["line"]
        if self.seat is None:
            may_hear = message["overheard"] and not self.came_after_the_end
        else:
            may_hear = line["seat"] is not None
        if may_hear and line["player"] not in self.blocked:
            await self.send_json(line)

    async def deliver(self, announcement: dict[str, Any], *, whole: bool = False) -> None:
        """Pass on this user's part. The seat is looked up afresh each time, since seats can change hands."""
        mine = next((player for player in announcement["players"] if player["user"] == self.user_id), None)
        seat = mine["seat"] if mine else None
        if not (mine or announcement["spectator"]):
            closed = NotAllowed(_("The host has closed this table to spectators."))
            await self.refuse(
                closed if self.seat is None else NotAllowed(_("The host has removed you from this table."))
            )
            await self.hang_up(CLOSE_RELOAD)
            return
        if whole or announcement["version"] != self.version or seat != self.seat:
            await self.send(mine["view"] if mine else announcement["spectator"])
        else:
            await self.send(announcement["table"])
        self.seat, self.version, self.revision = seat, announcement["version"], announcement["revision"]
        if mine and mine["unattended"]:
            await in_database(presence.still_here, self.match_id, self.user_id, self.socket)
        if mine and mine["seed_wanted"] and not self.brings_seed:
            await in_database(dealing.add_seed, self.match_id, self.user_id, "")

    def _signalling(self) -> Signalling:
        self.signalling = self.signalling or Signalling(self, self.match_id)
        return self.signalling

    def _find(self) -> int | None:
        match = tables.find(self.scope["url_route"]["kwargs"]["code"], only=["kind"])
        return match.pk if match and not barring.is_barred(match, self.user_id) else None

    def _read_blocks(self) -> None:
        self.blocked = blocked_ids(self.user_id) if self.user_id else frozenset()

    def _history(self) -> dict[str, Any]:
        match = raw_sql.read(self.match_id)
        player = match.player_for(self.user_id)
        if not (player or tables.is_open(match)):
            raise NotAllowed
        return messages.history(match, player.seat if player else None, unheard=self.blocked)

    def _preview(self) -> dict[str, Any]:
        match = raw_sql.read(self.match_id)
        if not (player := match.player_for(self.user_id)):
            raise NotAllowed
        return messages.preview(match, player.seat)

    def _look(self) -> dict[str, Any]:
        return messages.announcement(raw_sql.read(self.match_id), only_for=[self.user_id])

    def _enter(self) -> dict[str, Any]:
        self._read_blocks()
        match = raw_sql.read(self.match_id)
        if match.player_for(self.user_id):  # A spectator takes no lock.
            if match.is_starting and not self.brings_seed:  # Such a client's first view can hold its cards.
                dealing.add_seed(self.match_id, self.user_id, "")
            match = presence.arrive(self.match_id, self.user_id, self.socket)
        else:
            self.came_after_the_end = match.ended_at is not None
        return messages.announcement(match, only_for=[self.user_id])


class ScreenConsumer(TableConsumer):
    """The big screen's. It is nobody, whoever is signed in on the television, and it hears no chat."""

    decoder = msgspec.json.Decoder(Ping | Sync)

    async def connect(self) -> None:
        self.user_id = None
        await super().connect()

    async def deliver(self, announcement: dict[str, Any], *, whole: bool = False) -> None:
        screen = announcement.get("screen")
        if screen and screen["key"] == self.scope["url_route"]["kwargs"]["key"]:
            await super().deliver(announcement | {"spectator": screen["view"]}, whole=whole)
        else:
            await self.hang_up(CLOSE_RELOAD)

    async def table_chat(self, message: dict[str, Any]) -> None:
        pass

    def _find(self) -> int | None:
        match = tables.on_screen(self.scope["url_route"]["kwargs"]["key"])
        return match.pk if match else None
