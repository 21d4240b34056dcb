"""The names of the groups through which a player's sockets are reached."""

import hashlib


def of_user(user_id: int) -> str:
    """Every socket of the user, whatever it is for."""
    return f"user.{user_id}"


def of_login(session_key: str) -> str:
    """The key signs its holder in, so it is kept out of Redis's list of channels."""
    return f"login.{hashlib.sha256(session_key.encode()).hexdigest()[:32]}"


def of_pages(user_id: int) -> str:
    """Only the user sockets: one for each page that the user has open."""
    return f"pages.{user_id}"
