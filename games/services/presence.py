"""Players coming and going, and the bots that hold their seats meanwhile."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Topic
from accounts.services import push
from games.models import Match, Player
from games.selectors import tables
from games.services import dealing, hosting, outages, raw_sql, turns
from games.services.turns import store
from games.signals import seat_changed

_FIELDS = ["socket", "gone_at", "held", "timeouts"]
# A phone that was put away just as its turn came seems to be connected for a while, so a turn is looked at again.
WAITING = (timedelta(seconds=10), timedelta(minutes=3))


@transaction.atomic
def arrive(match_id: int, user_id: int | None, socket: str) -> Match:
    """A page has connected, or its player has said that they are back. Either takes the seat from a bot."""
    match = raw_sql.read(match_id, lock=True)
    if (player := match.player_for(user_id)) and not match.ended_at:
        is_news = not player.socket or player.gone_at or player.held or match.paused_at or not match.is_playing
        player.socket, player.gone_at = socket, None
        if player.held and not player.abandoned:
            player.held, player.timeouts = False, 0
        if match.paused_at and not match.policy.has_host:  # Its one player had stepped out.
            hosting.pause(match, paused=False)
        is_forgiven = outages.forgive(match)  # So that whoever comes back after one sees the clock that will count.
        if match.is_starting:
            dealing.note_arrival(match)
        if is_news or is_forgiven:
            _save(match, player)
        else:  # One socket has taken another's place, as all do after a restart. Nobody else need hear of it.
            player.save(update_fields=["socket"])
    return match


@transaction.atomic
def still_here(match_id: int, user_id: int | None, socket: str) -> None:
    """No socket speaks for a seat, perhaps because one tab has closed, but this one is open."""
    match = raw_sql.read(match_id, lock=True)
    if (player := match.player_for(user_id)) and not match.ended_at and not player.socket:
        player.socket, player.gone_at = socket, None
        _save(match, player)


@transaction.atomic
def depart(match_id: int, user_id: int | None, socket: str) -> None:
    """A socket has closed. A bot steps in only if no other follows it in time."""
    match = raw_sql.read(match_id, lock=True)
    if (player := match.player_for(user_id)) and not match.ended_at and player.socket == socket:
        player.socket, player.gone_at = "", timezone.now()
        _save(match, player)


@transaction.atomic
def leave(match_id: int, user_id: int | None) -> None:
    """Get up from the table: a bot holds the seat at once or, before the start, it is freed. A solo game is lost."""
    match = raw_sql.read(match_id, lock=True)
    player = match.player_for(user_id)
    if player is None or match.ended_at:
        return
    if match.policy.solo:
        turns.concede(match, player) if match.is_playing else turns.end(match, winner=None)
        return
    if match.is_waiting:
        match.seats.pop(player.seat).delete()
    else:
        player.held = True
        player.save(update_fields=["held"])
        seat_changed.send(Match, match=match, player=player, joined=False)
    if match.host_id == user_id:
        hosting.pass_on(match)
    store(match) if match.humans else turns.end(match, winner=None)


@transaction.atomic
def step_out(match_id: int, user_id: int | None) -> None:
    """A player is off to sign up, or to another game. With nobody else kept waiting, this one stops meanwhile."""
    match = Match.objects.lock(match_id)
    if match.is_playing and not match.policy.strict_attendance and match.humans == [match.player_for(user_id)]:
        hosting.pause(match, paused=True)
        store(match)


def put_aside(user_ids: Collection[int], *, but: str = "") -> None:
    """They have found people. Their games against bots stop until they are back, and Play now waits no more."""
    for match_id, user_id, status in _casual(user_ids, paused_at=None, deserted_at=None).exclude(match__code=but):
        leave(match_id, user_id) if status == Match.Status.WAITING else step_out(match_id, user_id)


def stop_games(user_ids: Collection[int]) -> None:
    """Those against bots, while their players are asked a question over the top of them."""
    for match_id, user_id, _status in _casual(user_ids, paused_at=None, deserted_at=None):
        step_out(match_id, user_id)


def resume_games(user_ids: Collection[int]) -> None:
    """Those whose pages are still open. Any other goes on when its player arrives."""
    for match_id, user_id, _status in _casual(user_ids, paused_at__isnull=False).exclude(socket=""):
        with transaction.atomic():
            match = Match.objects.lock(match_id)
            if match.paused_at and (player := match.player_for(user_id)) and player.socket:
                hosting.pause(match, paused=False)
                store(match)


def _casual(user_ids: Collection[int], **of_match: object) -> "QuerySet[Player, tuple[int, int, str]]":
    matches = Match.objects.live().filter(kind__in=[Match.Kind.PUBLIC, Match.Kind.BOTS], **of_match)
    return Player.objects.filter(user__in=user_ids, match__in=matches).values_list("match", "user", "match__status")


def _save(match: Match, player: Player) -> None:
    player.save(update_fields=_FIELDS)
    store(match)
    seat_changed.send(Match, match=match, player=player, joined=False)


def remind() -> None:
    """Push "your turn" to somebody who has left a clockless table. A job does it, so that no move pays for it."""
    soonest, latest = (timezone.now() - wait for wait in WAITING)
    clockless = Match.objects.live().with_policy("has_room").filter(turn_seconds=None, paused_at=None)
    for match in tables.with_seats(
        clockless.filter(status=Match.Status.PLAYING, pause_ends_at__range=(latest, soonest))
    ):
        player = match.seats[match.state.turn]
        if player.user_id and not (player.socket or player.held) and len(match.humans) > 1:
            url, once = match.get_absolute_url(), f"{match.pk}:{match.version}"
            push.send(
                [player.user_id], Topic.TURNS, lambda: _("It is your turn."), url, lasts=timedelta(days=1), once=once
            )
