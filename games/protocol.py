"""What a browser may send on the table socket. docs/protocol.md describes each message."""

from typing import TypeAlias

import msgspec


class Play(msgspec.Struct, tag="play"):
    version: int
    move: int


class Ping(msgspec.Struct, tag="ping"):
    pass


class Sync(msgspec.Struct, tag="sync"):
    pass


class History(msgspec.Struct, tag="history"):
    pass


class TakeBack(msgspec.Struct, tag="return"):
    pass


class Chat(msgspec.Struct, tag="chat"):
    phrase: str = ""
    text: str = ""


Message: TypeAlias = Play | Ping | Sync | History | TakeBack | Chat
