"""Small live messages for a player. One that finds no page open is lost: what must wait is a notification."""

from typing import Any

from accounts.sockets import groups
from accounts.sockets.publishing import publish_on_commit


def push(user_id: int, message_type: str, **fields: Any) -> None:
    """Send JSON to each of the user's pages, where it becomes a `live:TYPE` event on the document."""
    publish_on_commit(groups.of_pages(user_id), {"type": "page.push", "content": {"type": message_type, **fields}})


def tell_of_blocks(user_id: int) -> None:
    publish_on_commit(groups.of_user(user_id), {"type": "blocks.changed"})
