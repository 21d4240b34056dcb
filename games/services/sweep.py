"""Everything that the server does at a table unasked: bots, forced moves, clocks, absences and late starts.

`run_slot` does what was booked in `countdowns`. The sweep runs every second, and finds whatever else is overdue,
including any task that was lost. Under load, people's tables come first, and nothing that is queued is queued again.
"""

import logging
import time
from datetime import datetime, timedelta

from django.core.cache import cache
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from games import timing
from games.models import Match, Player, Process, Sweep
from games.selectors import schedule
from games.selectors.schedule import By
from games.services import bot_turns, capacity, countdowns, dealing, hosting, outages, presence, raw_sql, seating, turns
from games.services.countdowns import wake
from games.services.turns import store

logger = logging.getLogger(__name__)

MOST_DEPARTURES = 100  # In one sweep, which must stay short.
# Tables that everyone has left get this many moves, and none while others are running later than `SPARE_SECONDS`.
DESERTED_A_SLOT, DESERTED_A_SWEEP = 2, 4
SPARE_SECONDS = 0.1
_LISTED = ("pk", "revision", "due_at", "deserted_at")
_IN_HAND_SECONDS = 0.5  # How long a slot's task may take to reach a move, beyond the site's lateness.
_TIMER_SLACK = timedelta(milliseconds=50)  # A countdown can fire a shade early.


def sweep() -> None:
    """Each overdue match gets a task of its own, so that a broken or slow one holds up no other."""
    outages.note_sweep()
    now = timezone.now()
    _wake_overdue(now)
    calm_since = now - timing.OUTAGE  # Until then the players are connecting elsewhere, and this would only slow them.
    for process in Process.objects.filter(lost_at__lt=calm_since):
        if not Sweep.objects.filter(recovered_at__gt=calm_since).exists():
            _close_sockets_of(process)


def _wake_overdue(now: datetime) -> None:
    lateness = capacity.lateness()
    overdue = Match.objects.filter(due_at__lte=now)
    if "celery" in lateness:  # Slots are being run, so a recent move has not been lost: its slot's task is coming.
        in_hand = now - timedelta(seconds=lateness["celery"] + _IN_HAND_SECONDS)
        overdue = overdue.exclude(Q(due_at__gt=in_hand) & Q(due_at=F("pause_ends_at")))
    spare = DESERTED_A_SWEEP if _has_time_to_spare(lateness) else 0
    for match_id, revision, due_at, deserted_at in overdue.order_by("due_at").values_list(*_LISTED):
        if (deserted_at and not spare) or bot_turns.is_queued(match_id, revision):
            continue
        if cache.add(_queued(match_id, revision), True, bot_turns.patience(due_at)):
            spare -= bool(deserted_at)
            wake(match_id, revision)


def run_slot(slot: int) -> None:
    """Do all that falls due in this slot, each at its moment."""
    begins, ends = countdowns.start_of(slot), countdowns.start_of(slot + 1)
    capacity.note_lateness("celery", (timezone.now() - begins).total_seconds())
    due = list(Match.objects.filter(due_at__gte=begins, due_at__lt=ends).order_by("due_at").values_list(*_LISTED))
    spare = DESERTED_A_SLOT if any(row[3] for row in due) and _has_time_to_spare(capacity.lateness()) else 0
    for match_id, revision, due_at, deserted_at in due:
        if deserted_at and (spare := spare - 1) < 0:
            continue
        time.sleep(min(max(0, (due_at - timezone.now()).total_seconds()), 2 * countdowns.SLOT_SECONDS))
        try:
            _run(match_id, revision)
        except Exception:
            logger.exception("Could not attend to match %s", match_id)


def _has_time_to_spare(lateness: dict[str, float]) -> bool:
    return max(lateness.values(), default=0) < SPARE_SECONDS


def _queued(match_id: int, revision: int) -> str:
    return f"games.run_due:{match_id}:{revision}"


def _close_sockets_of(process: Process) -> None:
    """A killed process has told no table that its players are gone."""
    left = Player.objects.filter(match__ended_at=None, socket__startswith=f"{process.name}.")
    seats = left.values_list("match_id", "user_id", "socket")[:MOST_DEPARTURES]
    for match_id, user_id, socket in seats:
        try:
            presence.depart(match_id, user_id, socket)
        except Exception:
            logger.exception("Could not close a socket of match %s", match_id)
    if len(seats) < MOST_DEPARTURES:
        Process.objects.filter(name=process.name, lost_at=process.lost_at).delete()


def run_due(match_id: int, revision: int) -> None:
    """Do what is due, unless the match has changed since `revision`. So it is safe to call twice, or late."""
    try:
        _run(match_id, revision)
    finally:
        cache.delete(_queued(match_id, revision))


def _run(match_id: int, revision: int) -> None:
    match = raw_sql.at_revision(match_id, revision)
    now = timezone.now() + _TIMER_SLACK
    if match is None or match.due_at is None or match.due_at > now:
        return
    move = schedule.automatic_move(match)
    by = move[0] if move and move[1] == match.due_at else None
    if _goes_against_a_player(match, by):
        now = outages.up_until(now)  # This task may have waited out an outage, in which more fell due.
        if match.due_at > now or _forgive(match_id):
            return  # The sweep comes back to it.
    if by:
        bot_turns.move_for(match, by)
    else:
        _keep_house(match_id, revision, now)


def _goes_against_a_player(match: Match, by: By | None) -> bool:
    if by:
        return by is By.CLOCK or outages.stand_in_counts_against(match)
    return match.is_playing or match.policy.all_must_arrive or match.policy.has_room


@transaction.atomic
def _forgive(match_id: int) -> bool:
    match = Match.objects.lock(match_id)
    if forgiven := outages.forgive(match):
        store(match)
    return forgiven


@transaction.atomic
def _keep_house(match_id: int, revision: int, now: datetime) -> None:
    match = Match.objects.lock(match_id)
    if match.revision != revision:
        return
    if _has_come(schedule.abandon_at(match), now):
        turns.concede(match, match.humans[0]) if match.policy.solo else turns.end(match, winner=None)
    elif match.is_waiting and _has_come(match.deadline, now):
        seating.start(match)
    elif match.is_starting and _has_come(match.deadline, now):
        dealing.stop_waiting(match)
    else:
        _see_to_absences(match, now)
        turns.carry_on(match)


def _see_to_absences(match: Match, now: datetime) -> None:
    if _has_come(schedule.host_passes_at(match), now):
        hosting.pass_on(match)
    for player in match.humans:
        if _has_come(schedule.forfeit_at(match, player), now):
            turns.forfeit(player, Player.Abandoned.AWAY)
        elif _has_come(schedule.stand_in_at(match, player), now):
            player.held = True
            player.save(update_fields=["held"])


def _has_come(moment: datetime | None, now: datetime) -> bool:
    return moment is not None and moment <= now
