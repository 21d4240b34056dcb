"""The people at one table. They come, tap, ping and reconnect as the pages do, and note all that they are told."""

import asyncio
import random
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import msgspec

from jackaroo_site.devtools.benchmarks.crowd.line import Line, handshake, request

RETRY_SECONDS = (0.2, 0.6, 1.2, 2)
BOT_DELAY = 0.7  # The site's default.
THINKING_MEDIAN, THINKING_SPREAD = 3, 0.7  # Seconds, log-normal: nine turns in ten take from 1 to 9.5.
TURNS_MISSED = 0.01


@dataclass(frozen=True)
class Seating:
    code: str
    cookies: dict[int, str]  # By seat.


@dataclass
class Tally:
    moves: int = 0
    latencies: list[float] = field(default_factory=list)  # From each tap until its move has reached every seat.
    lateness: list[float] = field(default_factory=list)  # Of each bot's move, beyond its pause.
    view_sizes: list[int] = field(default_factory=list)
    turned_away: int = 0
    reconnections: int = 0


class Seat(msgspec.Struct, gc=False):
    bot: bool


class View(msgspec.Struct, gc=False):
    version: int
    board: str = ""
    status: str = ""
    turn: int | None = None
    winner: int | None = None
    tempo: float = 1  # Bots hurry while no person has a card.
    moves: list[msgspec.Raw] = []
    events: list[msgspec.Raw] = []
    seats: list[Seat | None] = []


_decode = msgspec.json.Decoder(View).decode


def pick(version: int, moves: int) -> int:
    """As good as random, and repeatable, so that a game can be worked out ahead."""
    return (version * 2_654_435_761 >> 9) % moves


async def open_table(port: int, tally: Tally, people: int, level: str) -> Seating:
    """From the home page, as new guests. Whoever is turned away tries again when told to, as that page does."""
    path = "/play/bots/" if people == 1 else "/play/friends/"
    await request(port, "/")
    while "location" not in (answer := await request(port, path, form=f"level={level}")):
        tally.turned_away += 1
        await asyncio.sleep(float(answer.get("retry-after", 10)) * random.uniform(1, 1.5))
    code, cookies = answer["location"].split("/")[2], {0: answer["session"]}
    for seat in (2, 1, 3)[: people - 1]:
        await request(port, f"/t/{code}/room/")
        cookies[seat] = (await request(port, f"/t/{code}/room/sit/", form=f"seat={seat}"))["session"]
    if people > 1:  # Spectators who were turned away would count as pages that were cut off.
        await request(port, f"/t/{code}/room/spectators/", cookies[0], "allowed=on")
        await request(port, f"/t/{code}/room/start/", cookies[0], "")
    for cookie in cookies.values():
        await request(port, f"/t/{code}/", cookie)
    return Seating(code, cookies)


class Table:
    """Lifelike people think unevenly, and ask for all that the page does. The others only tap, at the pace set."""

    def __init__(self, port: int, seating: Seating, tally: Tally, *, lifelike: bool = False) -> None:
        self.port, self.seating, self.tally, self.lifelike = port, seating, tally, lifelike
        self.pace: float | None = None  # Seconds from one tap to the next.
        self.seen = dict.fromkeys(seating.cookies, -1)
        self.latest = -1  # The version that any page has been shown.
        self.boards: set[tuple[int, str]] = set()  # Each version that was shown.
        self.tapped: set[int] = set()  # The versions that a tap was to make.
        self.awaited: dict[int, float] = {}  # Those that have not reached every seat, and when each was tapped.
        self.bot_due_at: float | None = None
        self.winner: int | None = None
        self.has_ended = asyncio.Event()
        self._choice: tuple[Line, View] | None = None
        self._next_tap_at = 0.0
        self._timer: asyncio.TimerHandle | None = None

    @property
    def version(self) -> int:
        """The latest that every seat has been shown."""
        return min(self.seen.values())

    async def attend(self, seconds: float | None = None, spectators: int = 0) -> None:
        """Until the game ends, or they close their pages."""
        pages = [asyncio.create_task(self._keep_open(seat)) for seat in (*self.seen, *[None] * spectators)]
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.has_ended.wait(), seconds)
        finally:
            self.bot_due_at, self.awaited = None, {}
            for page in pages:
                page.cancel()

    def set_pace(self, pace: float | None) -> None:
        self.pace, self._next_tap_at = pace, time.monotonic() + random.uniform(0, pace or 0)
        self._schedule()

    async def _keep_open(self, seat: int | None) -> None:
        path = f"/ws/t/{self.seating.code}/{'?seed=1' * self.lifelike}"
        greeting = handshake(self.port, path, "" if seat is None else self.seating.cookies[seat])
        new_line = partial(Line, greeting, partial(self._hear, seat))
        while True:
            with suppress(OSError):
                _, line = await asyncio.get_running_loop().create_connection(new_line, "127.0.0.1", self.port)
                await line.ping_while_open()
            self.tally.reconnections += 1
            await asyncio.sleep(random.choice(RETRY_SECONDS))

    def _hear(self, seat: int | None, line: Line, payload: bytes) -> None:
        if b'"type":"view"' not in payload[:20]:
            return
        view, now = _decode(payload), time.monotonic()
        self.tally.view_sizes.append(len(payload))
        self.boards.add((view.version, view.board))
        if view.version > self.latest:
            self._advance(view, now)
        if seat is not None:
            self.seen[seat] = view.version
        for version in [version for version in self.awaited if version <= self.version]:
            self.tally.latencies.append(now - self.awaited.pop(version))
        if view.status in {"finished", "abandoned", "void"} and not self.awaited:
            self.has_ended.set()
        if self.lifelike:
            self._answer_as_a_person(seat, line, view)
        elif view.turn == seat and view.moves and view.version == self.latest:
            self._choice = (line, view)
            self._schedule()

    def _advance(self, view: View, now: float) -> None:
        if self.latest > 0:
            self.tally.moves += view.version - self.latest
        if self.bot_due_at:
            self.tally.lateness.append(now - self.bot_due_at)
        self.latest, self.winner = view.version, view.winner
        mover = view.seats[view.turn] if view.seats and view.turn is not None else None
        # After a deal or a fold the pause may be longer, so those turns are not timed.
        self.bot_due_at = now + BOT_DELAY * view.tempo if mover and mover.bot and len(view.events) == 1 else None

    def _answer_as_a_person(self, seat: int | None, line: Line, view: View) -> None:
        if not line.has_history:
            line.has_history = True
            line.send(b'{"type":"history"}')
        if view.status == "starting" and seat is not None:
            line.send(b'{"type":"seed","seed":"%032x"}' % random.getrandbits(128))
        if len(view.moves) > 1 and random.random() > TURNS_MISSED:  # A lone move is made unasked.
            thinking = THINKING_MEDIAN * random.lognormvariate(0, THINKING_SPREAD)
            move = random.randrange(len(view.moves))
            asyncio.get_running_loop().call_later(thinking, self._tap, line, view.version, move)

    def _schedule(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self.pace is not None:
            delay = self._next_tap_at - time.monotonic()
            self._timer = asyncio.get_running_loop().call_later(delay, self._tap_on_time, self.pace)

    def _tap_on_time(self, pace: float) -> None:
        """To a timetable, so that a slow answer does not lighten the load."""
        if self._choice:
            (line, view), self._choice = self._choice, None
            if self._tap(line, view.version, pick(view.version, len(view.moves))):
                self._next_tap_at = max(self._next_tap_at + pace, time.monotonic())

    def _tap(self, line: Line, version: int, move: int) -> bool:
        if version != self.latest or line.closed.is_set():
            return False
        line.send(b'{"type":"play","version":%d,"move":%d}' % (version, move))
        self.tapped.add(version + 1)
        self.awaited.setdefault(version + 1, time.monotonic())
        return True
