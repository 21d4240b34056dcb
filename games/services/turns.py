"""The one path of a move, and what follows from it: missed turns, the end of a match, and telling the table.

A tap, a bot's choice and an expired clock all end in `play_move`. Every other change ends in `store`.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts.sockets.publishing import publish
from games import engine, timing
from games.bots.choices import choice_of
from games.engine.facts import facts_of
from games.models import Match, Player, Record
from games.refusals import NoSuchMove, OutOfTurn, Paused, SeatForfeited, StaleVersion
from games.selectors import messages, schedule
from games.selectors.schedule import By
from games.services import countdowns, raw_sql, results
from games.signals import match_finished


def play_move(
    match_id: int,
    *,
    seat: engine.Seat,
    version: int,
    move_id: int,
    by: By = By.PLAYER,
    revision: int | None = None,
    user_id: int | None = None,
    as_read: Match | None = None,
) -> None:
    """Make one move for `seat`, unless the match has moved past `version`.

    A worker also gives the `revision` that it saw, since a seat's owner may have come back while it thought, and the
    match `as_read`. A socket gives its user, since it may not yet have heard that the seat has changed hands.
    """

    def outcome(match: Match) -> tuple[engine.State, Sequence[engine.Event]]:
        if match.version != version or revision not in {None, match.revision}:
            raise StaleVersion
        if not match.is_playing or user_id not in {None, match.seats[seat].user_id}:
            raise OutOfTurn
        if match.paused_at:
            raise Paused
        if by is By.PLAYER and match.seats[seat].abandoned:
            raise SeatForfeited
        try:
            return engine.play(match.state, seat, move_id)
        except engine.NotYourTurn as error:
            raise OutOfTurn from error
        except engine.IllegalMove as error:
            raise NoSuchMove from error

    # Nearly every move changes only the match's row and adds a turn. Those need no lock: the one write checks that
    # nobody has changed the match since it was read.
    match = as_read or raw_sql.read(match_id)
    state, events = outcome(match)
    if state.winner is None and not _changes_attendance(match, seat, by):
        now = timezone.now()
        match.advance(state, events, now=now)
        _revise(match)
        if raw_sql.add_turn_if_unchanged(match, _CHANGING, _facts(match, events, now, by=by.value)):
            _tell(match, events)
            return

    with transaction.atomic():
        match = raw_sql.read(match_id, lock=True)
        state, events = outcome(match)
        now = timezone.now()
        note_attendance(match, seat, by)
        match.advance(state, events, now=now)
        record_turn(match, events, now, by=by.value)
        if state.winner is None:
            carry_on(match, events)
        else:
            end(match, winner=state.winner, events=events)


def record_turn(match: Match, events: Sequence[engine.Event], now: datetime, **notes: str) -> None:
    match.turns.create(version=match.version, facts=_facts(match, events, now, **notes))


def _facts(match: Match, events: Sequence[engine.Event], now: datetime, **notes: str) -> list[dict[str, Any]]:
    assert match.started_at
    facts = facts_of(events)
    facts[0] |= {**notes, "at": int((now - match.started_at).total_seconds())}
    return facts


def _changes_attendance(match: Match, seat: engine.Seat, by: By) -> bool:
    """False only where `note_attendance` is sure to write nothing."""
    player = match.seats[seat]
    if player.is_bot or player.abandoned:
        return False
    if by is By.STAND_IN:
        return match.policy.strict_attendance
    return by is By.CLOCK or bool(player.timeouts or player.held or player.choices_missed)


def note_attendance(match: Match, seat: engine.Seat, by: By) -> None:
    """Called with the move about to be made for `seat`."""
    player = match.seats[seat]
    if player.is_bot or player.abandoned:
        return
    before = (player.timeouts, player.held, player.choices_missed)
    if by is By.PLAYER:
        player.timeouts, player.held, player.choices_missed = 0, False, 0
    elif by is By.CLOCK:
        player.timeouts += 1
        player.held = player.timeouts >= timing.TIMEOUTS_BEFORE_STAND_IN
    if match.policy.strict_attendance and by in {By.CLOCK, By.STAND_IN} and _is_real_choice(match.state):
        player.choices_missed += 1
    if (player.timeouts, player.held, player.choices_missed) != before:
        player.save(update_fields=["timeouts", "held", "choices_missed"])
    if player.choices_missed >= timing.RANKED_CHOICES_MISSED:
        forfeit(player, Player.Abandoned.IDLE)


def forfeit(player: Player, reason: Player.Abandoned) -> None:
    """A bot finishes the match for this player, who cannot take the seat back."""
    player.abandoned, player.held, player.offers_resignation = reason, True, False
    player.save(update_fields=["abandoned", "held", "offers_resignation"])


def carry_on(match: Match, events: Sequence[engine.Event] = ()) -> None:
    """Store a locked match in which somebody may have forfeited. In a duel, the one who stayed has then won."""
    gone = [player.seat for player in match.humans if player.abandoned]
    if gone and match.is_playing and match.rules.duel:
        match.resigned = len(gone) == 1
        end(match, winner=match.rules.opposite(gone[0]) if match.resigned else None, events=events)
    else:
        store(match, events)


def concede(match: Match, player: Player) -> None:
    """End a locked match as an ordinary loss for this player's team."""
    match.resigned = True
    end(match, winner=1 - engine.team_of(player.seat))


def _is_real_choice(state: engine.State) -> bool:
    """Two cards of one rank, or two ways to the same board, are no choice."""
    return len({choice_of(state.board, move, state.rules) for move in engine.legal_moves(state)}) > 1


def end(match: Match, *, winner: engine.Team | None, events: Sequence[engine.Event] = (), void: bool = False) -> None:
    """End a locked match, as abandoned if nobody won it, and compact its turns into its record."""
    if not events:
        match.version += 1
    unfinished = Match.Status.VOID if void else Match.Status.ABANDONED
    match.status = unfinished if winner is None else Match.Status.FINISHED
    match.winner, match.ended_at = winner, timezone.now()
    match.deadline = match.pause_ends_at = match.paused_at = None
    match.opened_from = match.pool = ""
    if match.started_at:
        turns = match.turns.order_by("version").values_list("facts", flat=True)
        Record.objects.create(match=match, packed=Record.pack([fact for facts in turns for fact in facts]))
        match.turns.all().delete()
    store(match, events, also=["status", "winner", "resigned", "paused_at", "ended_at", "opened_from", "pool"])
    results.note_results(match)
    match_finished.send(Match, match=match)


def forget_undealt() -> None:
    """A table that everyone left before the deal is in nobody's history."""
    long_ago = timezone.now() - timing.UNDEALT_KEPT
    undealt = Match.objects.filter(status=Match.Status.ABANDONED, started_at=None)
    # The window keeps this to a short stretch of the index.
    undealt.filter(ended_at__range=(long_ago - timing.UNDEALT_KEPT, long_ago)).delete()


_CHANGING = ["version", "revision", "snapshot", "deadline", "pause_ends_at", "deserted_at", "due_at"]


def store(match: Match, events: Sequence[engine.Event] = (), *, also: Sequence[str] = ()) -> None:
    """Save a locked match. `also` names changed fields beyond those that any move changes."""
    _revise(match)
    match.save(update_fields=[*_CHANGING, *also])
    _tell(match, events)


def _revise(match: Match) -> None:
    deserted = match.is_playing and all(player.held for player in match.humans)
    match.deserted_at = (match.deserted_at or timezone.now()) if deserted else None
    match.due_at = schedule.due_at(match)
    match.revision += 1


def _tell(match: Match, events: Sequence[engine.Event]) -> None:
    """A failure here undoes no move: browsers notice that they are behind, and the sweep finds the bot."""

    def announce() -> None:
        publish(messages.group_of(match.pk), messages.announcement(match, events))

    transaction.on_commit(announce, robust=True)
    if (due_at := match.due_at) and _worth_a_countdown(match):
        transaction.on_commit(lambda: countdowns.book(match.pk, match.revision, due_at), robust=True)
    if (previous := match.rematch_of_id) and (not events or match.ended_at):
        transaction.on_commit(lambda: _show_who_is_ready(previous), robust=True)


def _show_who_is_ready(match_id: int) -> None:
    """A result lists who is at its rematch. This comes after the commit, since the older match is locked first."""
    if Match.objects.filter(pk=match_id).update(revision=F("revision") + 1):
        publish(messages.group_of(match_id), messages.announcement(raw_sql.read(match_id)))


def _worth_a_countdown(match: Match) -> bool:
    """A clock seldom runs out, so it is left to the sweep. A pause always does, and must be prompt."""
    if match.due_at is None:
        return False
    if not match.is_playing:
        return match.due_at - timezone.now() <= timing.FIRST_ARRIVAL_WAIT
    return match.due_at == match.pause_ends_at
