"""The people at one real table: they come by the site's pages, think unevenly, and time the bots from their side."""

import asyncio
import random
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import msgspec

from jackaroo_site.devtools.benchmarks.crowd.line import Line, handshake
from jackaroo_site.devtools.benchmarks.crowd.table import ANSWER_SECONDS, PING_SECONDS, RETRY_SECONDS

BOT_DELAY = 0.7  # The site's default.
THINKING_MEDIAN, THINKING_SPREAD = 3, 0.7  # Seconds, log-normal: nine turns in ten take from 1 to 9.5.
TURNS_MISSED = 0.01
SILENCE = PING_SECONDS + ANSWER_SECONDS
_CSRF_TOKEN = "c" * 32


@dataclass
class Notes:
    """What every party has seen since the last reading."""

    moves: int = 0
    taps: list[float] = field(default_factory=list)  # Seconds until the move was shown.
    lateness: list[float] = field(default_factory=list)  # Of each bot's move, beyond its pause.
    turned_away: int = 0
    reconnections: int = 0


class Seat(msgspec.Struct, gc=False):
    bot: bool


class Heard(msgspec.Struct, gc=False):
    type: str
    version: int = -1
    status: str = ""
    seat: int | None = None
    turn: int | None = None
    moves: list[msgspec.Raw] = []
    events: list[msgspec.Raw] = []
    seats: list[Seat | None] = []


_decode = msgspec.json.Decoder(Heard).decode


async def request(port: int, path: str, cookie: str = "", form: str | None = None) -> tuple[int, dict[str, str]]:
    """The status, and the headers by lower-case name. A new login's cookie is under "session"."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        writer.write(
            f"{'GET' if form is None else 'POST'} {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: close\r\n"
            f"Cookie: jackaroo_csrf={_CSRF_TOKEN}; {cookie}\r\nX-CSRFToken: {_CSRF_TOKEN}\r\nAccept-Encoding: gzip\r\n"
            "Content-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(form or '')}\r\n\r\n{form or ''}".encode()
        )
        head = (await reader.read()).partition(b"\r\n\r\n")[0].decode()
    finally:
        writer.close()
    if not head:
        raise ConnectionResetError
    headers = {name.lower(): value for name, value in re.findall(r"\r\n([\w-]+): ([^\r]*)", head)}
    return int(head.split()[1]), headers | {"session": "".join(re.findall(r"jackaroo_session=\w+", head)[:1])}


class Party:
    def __init__(self, port: int, notes: Notes, code: str = "", cookies: tuple[str, ...] = ()) -> None:
        self.port, self.notes, self.code, self.cookies = port, notes, code, cookies
        self.version = -1
        self.has_ended = asyncio.Event()
        self.bot_due_at: float | None = None
        self.tapped: tuple[int, float] | None = None  # The version, and when.

    async def open_table(self, people: int, level: str) -> None:
        """From the home page, as a new guest. Whoever is turned away tries again when told to, as that page does."""
        path = "/play/bots/" if people == 1 else "/play/friends/"
        await request(self.port, "/")
        while (answer := await request(self.port, path, form=f"level={level}"))[0] != 302:
            self.notes.turned_away += 1
            await asyncio.sleep(float(answer[1].get("retry-after", 10)) * random.uniform(1, 1.5))
        self.code, self.cookies = answer[1]["location"].split("/")[2], (answer[1]["session"],)
        for seat in (2, 1, 3)[: people - 1]:
            await request(self.port, f"/t/{self.code}/room/")
            _, headers = await request(self.port, f"/t/{self.code}/room/sit/", form=f"seat={seat}")
            self.cookies += (headers["session"],)
        if people > 1:
            await request(self.port, f"/t/{self.code}/room/start/", self.cookies[0], "")
        for cookie in self.cookies:
            await request(self.port, f"/t/{self.code}/", cookie)

    async def play(self, seconds: float, spectators: int = 0) -> None:
        """Until the game ends, or they close their pages."""
        pages = [asyncio.create_task(self._keep_open(cookie)) for cookie in (*self.cookies, *[""] * spectators)]
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.has_ended.wait(), seconds)
        finally:
            self.bot_due_at = self.tapped = None
            for page in pages:
                page.cancel()

    async def _keep_open(self, cookie: str) -> None:
        greeting = handshake(self.port, f"/ws/t/{self.code}/?seed=1", cookie)
        connect = partial(asyncio.get_running_loop().create_connection, host="127.0.0.1", port=self.port)
        while True:
            page = _Page(self, greeting)
            with suppress(OSError):
                await connect(lambda: page.line)  # noqa: B023 (it is called at once)
                try:
                    await page.ping_while_open()
                finally:
                    page.line.transport.abort()
            self.notes.reconnections += 1
            await asyncio.sleep(random.choice(RETRY_SECONDS))

    def see(self, view: Heard, now: float) -> None:
        """The first page to be shown a version speaks for the table."""
        if view.version <= self.version:
            return
        if self.version > 0:
            self.notes.moves += view.version - self.version
        if self.bot_due_at:
            self.notes.lateness.append(now - self.bot_due_at)
        if self.tapped:
            self.notes.taps.append(now - self.tapped[1])
        self.version, self.tapped = view.version, None
        mover = view.seats[view.turn] if view.turn is not None else None
        # After a deal or a fold the pause may be longer, so those turns are not timed.
        self.bot_due_at = now + BOT_DELAY if mover and mover.bot and len(view.events) == 1 else None
        if view.status in {"finished", "abandoned", "void"}:
            self.has_ended.set()


class _Page:
    def __init__(self, party: Party, greeting: bytes) -> None:
        self.party, self.line = party, Line(greeting, self._hear)
        self._heard_at, self._is_new = time.monotonic(), True

    async def ping_while_open(self) -> None:
        while not self.line.closed.is_set() and (quiet := time.monotonic() - self._heard_at) < SILENCE:
            if quiet >= PING_SECONDS:
                self.line.send(b'{"type":"ping"}')
            wait = ANSWER_SECONDS if quiet >= PING_SECONDS else PING_SECONDS - quiet
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self.line.closed.wait()

    def _hear(self, payload: bytes) -> None:
        self._heard_at = now = time.monotonic()
        if b'"type":"view"' not in payload[:20]:
            return
        view = _decode(payload)
        if self._is_new:
            self._is_new = False
            self.line.send(b'{"type":"history"}')
        if view.status == "starting" and view.seat is not None:
            self.line.send(b'{"type":"seed","seed":"%032x"}' % random.getrandbits(128))
        self.party.see(view, now)
        if len(view.moves) > 1 and random.random() > TURNS_MISSED:  # A lone move is made unasked.
            thinking = THINKING_MEDIAN * random.lognormvariate(0, THINKING_SPREAD)
            asyncio.get_running_loop().call_later(thinking, self._tap, view.version, len(view.moves))

    def _tap(self, version: int, moves: int) -> None:
        if version == self.party.version and not self.line.closed.is_set():
            self.party.tapped = self.party.tapped or (version, time.monotonic())
            self.line.send(b'{"type":"play","version":%d,"move":%d}' % (version, random.randrange(moves)))
