"""Bots at a live table. A bot thinks with no lock held, so that it holds nobody up."""

from contextlib import suppress
from datetime import datetime
from functools import partial

from celery import current_app
from django.core.cache import cache
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.refusals import NotAllowed
from accounts.sockets.publishing import publish
from games import engine, thinking
from games.models import Match
from games.refusals import HintUnrates, OutOfTurn, StaleVersion
from games.selectors import messages, schedule
from games.selectors.schedule import By
from games.services import capacity, raw_sql
from games.services.turns import play_move, store

QUEUE = "bots"
_ASK_AGAIN_SECONDS, _ASK_AGAIN_AT_LATEST = 5, 30


def level_for(match: Match, by: By) -> str:
    """A level, or a character's key.

    A bot that plays for a person is never easy. A timed-out turn is late already, so it does not queue.
    """
    if by is By.BOT and (character := match.seats[match.state.turn].character):
        return character
    if by is By.BOT and match.bot_level == Match.Level.EASY and match.seats[match.state.turn].is_substitute:
        return Match.Level.MEDIUM
    if by is By.BOT or (by is By.STAND_IN and match.bot_level == Match.Level.HARD):
        return match.bot_level
    return Match.Level.MEDIUM


def move_for(match: Match, by: By) -> None:
    """Make the move that is due, or hand it to the hard bots' own queue."""
    if level_for(match, by) not in thinking.THINKERS or len(engine.legal_moves(match.state)) == 1:
        _move(match, by)
    else:
        _enqueue("games.think", match.pk, match.revision, due_at=match.due_at)


def think(match_id: int, revision: int) -> None:
    match = raw_sql.at_revision(match_id, revision)
    if match and (move := schedule.automatic_move(match)):
        if not match.deserted_at:
            capacity.note_lateness(QUEUE, (timezone.now() - move[1]).total_seconds())
        _move(match, move[0])


def is_queued(match_id: int, revision: int) -> bool:
    return cache.has_key(f"games.think:{match_id}:{revision}")


def patience(due_at: datetime | None) -> float:
    """Seconds until a task is taken for lost. The longer a match or the queues have waited, the longer that is."""
    overdue = (timezone.now() - due_at).total_seconds() if due_at else 0
    return min(_ASK_AGAIN_SECONDS + 2 * max([overdue - 2, 0, *capacity.lateness().values()]), _ASK_AGAIN_AT_LATEST)


@transaction.atomic
def ask_for_hint(match_id: int, user_id: int | None, version: int, *, unrated: bool = False) -> None:
    """At a solo table the player must first agree, with `unrated`, that the game will not count."""
    match = Match.objects.lock(match_id)
    player = match.player_for(user_id)
    if not match.policy.hints:
        raise NotAllowed(_("Hints are for games against bots only."))
    if match.version != version:
        raise StaleVersion
    if not (player and player.user_id and match.is_playing and match.state.turn == player.seat):
        raise OutOfTurn
    if match.policy.solo and not player.took_hint:
        if not unrated:
            raise HintUnrates
        player.took_hint = True
        player.save(update_fields=["took_hint"])
        store(match)
    transaction.on_commit(partial(_enqueue, "games.hint", match_id, player.user_id, version))


@transaction.atomic
def set_pace(match_id: int, user_id: int | None, pace: str) -> None:
    match = Match.objects.lock(match_id)
    player = match.player_for(user_id)
    if not (player and match.pace):
        raise NotAllowed(_("Only somebody who plays alone with bots can set their pace."))
    if player.pace != pace and not match.ended_at:
        player.pace = pace
        player.save(update_fields=["pace"])
        store(match)


def send_hint(match_id: int, user_id: int, version: int) -> None:
    if match := Match.objects.live().filter(pk=match_id, version=version).first():
        hint = {"type": "table.hint", "user": user_id, "version": version, "move": _choose(match, Match.Level.HARD)}
        publish(messages.group_of(match_id), hint)


def _move(match: Match, by: By) -> None:
    seat, move_id = match.state.turn, _choose(match, level_for(match, by))
    with suppress(StaleVersion):
        play_move(
            match.pk, seat=seat, version=match.version, move_id=move_id, by=by, revision=match.revision, as_read=match
        )


def _choose(match: Match, level: str) -> int:
    return thinking.choose(level, engine.seat_view(match.state, match.state.turn))


def _enqueue(task: str, *args: int, due_at: datetime | None = None) -> None:
    if cache.add(":".join([task, *map(str, args)]), True, patience(due_at)):
        current_app.send_task(task, args, queue=QUEUE, retry=False, ignore_result=True)
