"""An open socket notices neither a sign-out nor a ban, so it is told. Its page then reloads."""

from accounts.sockets import groups
from accounts.sockets.publishing import publish_on_commit


def close_login(session_key: str | None) -> None:
    """Close the sockets that were opened under this session key."""
    if session_key:
        publish_on_commit(groups.of_login(session_key), {"type": "login.ended"})


def close_user(user_id: int, *, except_login: str | None = None) -> None:
    """Close the user's sockets on every device, or on all but the one with that session key."""
    spared = groups.of_login(except_login) if except_login else None
    publish_on_commit(groups.of_user(user_id), {"type": "login.ended", "spared": spared})
