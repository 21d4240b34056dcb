"""Everything that the server does at a table unasked: bots, forced moves, clocks, absences and late starts."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from games import engine
from games.bots import heuristic
from games.models import Match
from games.refusals import StaleVersion
from games.selectors import schedule
from games.services import endings, seating
from games.services.changes import store
from games.services.turns import play_move

_TIMER_SLACK = timedelta(milliseconds=50)  # A countdown can fire a shade early.


def attend(match_id: int, revision: int) -> None:
    """Do what is due, unless the match has changed since `revision`. So it is safe to call twice, or late."""
    match = Match.objects.filter(pk=match_id, revision=revision).first()
    now = timezone.now() + _TIMER_SLACK
    if match is None or match.due_at is None or match.due_at > now:
        return
    if match.is_playing:
        by, moment = schedule.automatic_move(match)
        if moment <= match.due_at:
            _move_for(match, by)
            return
    _keep_house(match_id, revision, now)


def _move_for(match: Match, by: schedule.By) -> None:
    """The bot thinks before the lock is taken, so that it holds nobody up."""
    seat = match.state.turn
    move_id = heuristic.choose(engine.seat_view(match.state, seat))
    with suppress(StaleVersion):
        play_move(match.pk, seat=seat, version=match.version, move_id=move_id, by=by, revision=match.revision)


@transaction.atomic
def _keep_house(match_id: int, revision: int, now: datetime) -> None:
    match = Match.objects.lock(match_id)
    if match.revision != revision:
        return
    if match.is_waiting:
        seating.start(match)
    elif (moment := schedule.abandon_at(match)) and moment <= now:
        endings.end(match, winner=None)
    else:
        for player in match.humans:
            if (moment := schedule.stand_in_at(player)) and moment <= now:
                player.held = True
                player.save(update_fields=["held"])
        store(match)
