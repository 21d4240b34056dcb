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


def automatic_move(match: Match) -> tuple[By, datetime] | None:
    """How and when this turn will be played if its owner does nothing."""
    if not match.is_playing or match.paused_at or (match.is_patient and match.deserted_at):
        return None
    assert match.pause_ends_at
    player = match.seats[match.state.turn]
    expiry = match.deadline and match.deadline + timing.NETWORK_GRACE
    if player.is_bot:
        return By.BOT, match.pause_ends_at
    if player.held:
        return By.STAND_IN, match.pause_ends_at
    if _is_forced(match):
        return By.FORCED, min(match.pause_ends_at, expiry or match.pause_ends_at)
    return (By.CLOCK, expiry) if expiry else None


def stand_in_at(match: Match, player: Player) -> datetime | None:
    """At a strict table the clock runs for the absent instead: a quick bot would use up their missed choices."""
    if not player.gone_at or player.held:
        return None
    is_awaited = match.is_waiting and match.rematch_of_id is not None  # The result no longer shows them as ready.
    is_replaced = match.is_playing and not (match.is_patient or match.policy.strict_attendance)
    return player.gone_at + timing.RECONNECT_GRACE if is_awaited or is_replaced else None


def forfeit_at(match: Match, player: Player) -> datetime | None:
    if match.policy.strict_attendance and match.is_playing and player.gone_at and not player.abandoned:
        return max(player.gone_at, match.started_at or player.gone_at) + timing.RANKED_ABSENCE
    return None


def heir(match: Match) -> Player | None:
    """Who would host a private table next: whoever is present and sat down first. If it can stall, a rival first."""
    others = [player for player in match.humans if player.is_present and player.user_id != match.host_id]
    if match.is_playing and match.policy.limits_stalling and (host := match.player_for(match.host_id)):
        others = [player for player in others if engine.team_of(player.seat) != engine.team_of(host.seat)] or others
    return min(others, key=lambda player: player.pk, default=None)


def turn_stalls_at(match: Match, seat: engine.Seat) -> datetime | None:
    """When this seat will have kept a clockless game waiting for too long."""
    if match.policy.limits_stalling and match.is_playing and not (match.turn_seconds or match.paused_at):
        assert match.pause_ends_at
        return match.pause_ends_at + timing.LONGEST_STALL if match.state.turn == seat else None
    return None


def host_passes_at(match: Match) -> datetime | None:
    if not (match.policy.has_host and (successor := heir(match))):
        return None
    if host := match.player_for(match.host_id):
        moments = [host.gone_at and host.gone_at + timing.HOST_GRACE]
        if match.paused_at and match.policy.limits_stalling:
            moments.append(match.paused_at + timing.LONGEST_STALL)
        if (team := engine.team_of(host.seat)) != engine.team_of(successor.seat):
            moments += [turn_stalls_at(match, seat) for seat in match.seats if engine.team_of(seat) == team]
        return min(filter(None, moments), default=None)
    return match.created_at + timing.REMATCH_HOST_GRACE if match.host_id else match.created_at


def abandon_at(match: Match) -> datetime | None:
    if match.is_waiting and match.policy.has_room:
        return match.created_at + timing.ROOM_LASTS
    if not match.is_playing or match.policy.played_out:
        return None
    if match.is_patient:
        waiting_since = match.paused_at or match.pause_ends_at
        return waiting_since and waiting_since + (timing.SOLO_PATIENCE if match.policy.solo else timing.PATIENCE)
    return match.deserted_at and match.deserted_at + timing.ABANDON_AFTER


def housekeeping_at(match: Match) -> datetime | None:
    """The next moment for anything but a move."""
    moments = [None if match.is_playing else match.deadline, abandon_at(match), host_passes_at(match)]
    for player in match.humans:
        moments += [stand_in_at(match, player), forfeit_at(match, player)]
    return min(filter(None, moments), default=None)


def due_at(match: Match) -> datetime | None:
    if match.ended_at:
        return None
    move = automatic_move(match)
    return min(filter(None, [move and move[1], housekeeping_at(match)]), default=None)


def _is_forced(match: Match) -> bool:
    state = match.state
    if match.policy.forces_only_last_card and len(state.hands[state.turn]) > 1:
        return False
    return len(engine.legal_moves(state)) == 1
