"""An open socket notices neither a sign-out nor a ban, so it is told. Its page then reloads."""

from accounts.sockets import groups
from accounts.sockets.publishing import publish_on_commit


def close_login(session_key: str | None) -> None:
    """Close the sockets that were opened under this session key."""
    if session_key:
        publish_on_commit(groups.of_login(session_key), {"type": "login.ended"})


def close_user(user_id: int) -> None:
    """Close the user's sockets on every device."""
    publish_on_commit(groups.of_user(user_id), {"type": "login.ended"})
