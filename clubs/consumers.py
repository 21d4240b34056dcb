"""The socket of a club's night, and what it shares with a tournament's. docs/protocol.md describes the messages."""

from typing import Any, ClassVar

import msgspec

from accounts.services.presence import roster
from accounts.sockets.consumer import JsonConsumer, Ping, in_database
from clubs import selectors
from clubs.models import Club
from games import codes


class FollowingConsumer(JsonConsumer):
    """Says only that a page has changed, and where this player is wanted."""

    decoder = msgspec.json.Decoder(Ping)
    unwanted: ClassVar[dict[str, None]]

    followed = 0
    is_counted = False

    def find(self, code: str) -> tuple[int, str] | None:
        """The id and the group of what has this code, if this player may see it."""
        raise NotImplementedError

    def call(self) -> dict[str, Any]:
        raise NotImplementedError

    async def __call__(self, *args: Any, **kwargs: Any) -> None:
        try:
            await super().__call__(*args, **kwargs)
        finally:
            if self.user_id and self.is_counted:
                roster.leave(self.user_id)

    async def connect(self) -> None:
        if not (found := await in_database(self.find, self.scope["url_route"]["kwargs"]["code"])):
            await self.close()
            return
        self.followed, group = found
        await self.join(group)
        await self.accept()
        await self._send_call("changed")
        if self.user_id:  # So that a guest who is looking is sent no push either.
            self.is_counted = True
            roster.enter(self.user_id)

    async def handle(self, message: Ping) -> None:
        await self._send_call("pong")  # Redis replays nothing, and a missed table would cost a player their match.

    async def page_changed(self, message: dict[str, Any]) -> None:
        """`calls` is everybody's, by id, as JSON: the in-memory layer would copy a dictionary for each socket."""
        if not self.closing:
            calls = msgspec.json.decode(message["calls"])
            own = {} if calls is None else self.unwanted | calls.get(str(self.user_id), {})
            await self.send_json({"type": "changed"} | own)

    async def _send_call(self, kind: str) -> None:
        await self.send_json({"type": kind} | self.unwanted | await in_database(self.call))


class ClubConsumer(FollowingConsumer):
    unwanted = {"table": None, "board": None, "place": None}

    def find(self, code: str) -> tuple[int, str] | None:
        club = Club.objects.filter(code=codes.in_address(code)).first()
        return (club.pk, selectors.group_of(club.pk)) if club and selectors.membership(club, self.user_id) else None

    def call(self) -> dict[str, Any]:
        return selectors.calls(self.followed).get(self.user_id or 0, {})
