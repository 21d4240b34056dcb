"""When the server must next act on a match unasked, and for whom."""

from datetime import datetime
from enum import StrEnum

from games import engine, timing
from games.models import Match, Player


class By(StrEnum):
    """Who chose a move."""

    PLAYER = "player"
    BOT = "bot"
    STAND_IN = "stand_in"
    CLOCK = "clock"
    FORCED = "forced"


def automatic_move(match: Match) -> tuple[By, datetime]:
    """How and when this turn will be played if its owner does nothing."""
    assert match.deadline
    assert match.pause_ends_at
    player = match.seats[match.state.turn]
    expiry = match.deadline + timing.NETWORK_GRACE
    if player.is_bot:
        return By.BOT, match.pause_ends_at
    if player.held:
        return By.STAND_IN, match.pause_ends_at
    if len(engine.legal_moves(match.state)) == 1:
        return By.FORCED, min(match.pause_ends_at, expiry)
    return By.CLOCK, expiry


def stand_in_at(player: Player) -> datetime | None:
    return player.gone_at + timing.RECONNECT_GRACE if player.gone_at and not player.held else None


def abandon_at(match: Match) -> datetime | None:
    return match.deserted_at and match.deserted_at + timing.ABANDON_AFTER


def due_at(match: Match) -> datetime | None:
    if not match.is_playing:
        return match.deadline
    moments = [automatic_move(match)[1], abandon_at(match), *map(stand_in_at, match.humans)]
    return min(moment for moment in moments if moment)
