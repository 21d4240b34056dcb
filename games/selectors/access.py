"""Who may see a table."""

from games.models import Match


def is_open(match: Match) -> bool:
    """Whether anyone who has the link may look on. They need to see a waiting room, to choose a seat in it."""
    return match.allow_spectators or match.is_waiting or match.ended_at is not None


def is_listed_for(match: Match, user_id: int | None) -> bool:
    """Whether a profile or a list of friends may give this viewer the table's link."""
    return match.allow_spectators or match.player_for(user_id) is not None
