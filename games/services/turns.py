"""The one path of a move. A tap, a bot's choice and an expired clock all end in `play_move`."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from games import engine
from games.engine.facts import facts_of
from games.models import Match, Turn
from games.refusals import NoSuchMove, OutOfTurn, Paused, SeatForfeited, StaleVersion
from games.selectors.schedule import By
from games.services import endings, rows
from games.services.attendance import note_attendance
from games.services.changes import store


@transaction.atomic
def play_move(
    match_id: int,
    *,
    seat: engine.Seat,
    version: int,
    move_id: int,
    by: By = By.PLAYER,
    revision: int | None = None,
    user_id: int | None = None,
) -> None:
    """Make one move for `seat`, unless the match has moved past `version`.

    A worker also gives the `revision` that it saw, since a seat's owner may have come back while it thought.
    A socket gives its user, since it may not yet have heard that the seat has changed hands.
    """
    match = rows.read(match_id, lock=True)
    if match.version != version or revision not in {None, match.revision}:
        raise StaleVersion
    if not match.is_playing or user_id not in {None, match.seats[seat].user_id}:
        raise OutOfTurn
    if match.paused_at:
        raise Paused
    if by is By.PLAYER and match.seats[seat].abandoned:
        raise SeatForfeited
    try:
        state, events = engine.play(match.state, seat, move_id)
    except engine.NotYourTurn as error:
        raise OutOfTurn from error
    except engine.IllegalMove as error:
        raise NoSuchMove from error
    now = timezone.now()
    note_attendance(match, seat, by)
    match.advance(state, events, now=now)
    record_turn(match, events, now, by=by.value)
    if state.winner is None:
        store(match, events)
    else:
        endings.end(match, winner=state.winner, events=events)


def record_turn(match: Match, events: Sequence[engine.Event], now: datetime, **notes: str) -> None:
    assert match.started_at
    facts = facts_of(events)
    facts[0] |= {**notes, "at": int((now - match.started_at).total_seconds())}
    rows.insert(Turn(match_id=match.pk, version=match.version, facts=facts))
