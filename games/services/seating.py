"""Opening tables, sitting down at them, and starting."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.refusals import NotAllowed
from games import engine, timing
from games.engine.snapshot import dump_rules
from games.models import Match, Player
from games.refusals import TooManyTables
from games.selectors import tables
from games.services.changes import store
from games.services.turns import record_turn

MOST_TABLES = 20  # In progress, for one player.


def check_address(address: str) -> None:
    if tables.empty_tables_opened_from(address) >= settings.JACKAROO_EMPTY_TABLES_PER_ADDRESS:
        raise TooManyTables(_("Too many tables have been opened from your network. Try again in a few minutes."))


@transaction.atomic
def play_bots(user: User, rules: engine.RuleSet, turn_seconds: float, *, address: str = "") -> Match:
    check_room(user, address)
    match = open_table(Match.Kind.BOTS, rules, turn_seconds, address)
    sit(match, user, seat=0)
    start(match)
    return match


@transaction.atomic
def play_now(user: User, rules: engine.RuleSet, turn_seconds: float, *, address: str = "") -> Match:
    """Join the table that is waiting for these options, or open it."""
    check_room(user, address)
    pool = f"{rules.name}:{rules.rounds_to_win}:{rules.quick_start}:{turn_seconds}"
    while not (match := Match.objects.select_for_update().exclude(pool="").filter(pool=pool).first()):
        try:
            with transaction.atomic():
                open_table(Match.Kind.PUBLIC, rules, turn_seconds, address, wait=timing.BOTS_FILL_AFTER, pool=pool)
        except IntegrityError:
            continue  # Somebody else opened it in the same instant.
    if not match.player_for(user.pk):
        sit(match, user, seat=min(set(engine.SEATS) - set(match.seats)))
        start(match) if len(match.seats) == len(engine.SEATS) else store(match)
    return match


@transaction.atomic
def join_rematch(match_id: int, user: User, *, address: str = "") -> Match:
    """Take the same seat at the table that follows this one. It starts when everyone has, or after a wait."""
    check_room(user, address)
    previous = Match.objects.lock(match_id)
    player = previous.player_for(user.pk)
    if not (player and previous.ended_at):
        raise NotAllowed(_("Only the players of a match that has ended can ask for a rematch."))
    match = Match.objects.select_for_update().filter(rematch_of=previous).first()
    if match and match.ended_at:  # That one came and went without this player.
        Match.objects.filter(pk=match.pk).update(rematch_of=None)
        match = None
    match = match or open_table(
        previous.kind, previous.rules, previous.turn_seconds, address, wait=timing.REMATCH_WAIT, rematch_of=previous
    )
    if not match.player_for(user.pk):
        sit(match, user, seat=player.seat)
        expected = {other.seat for other in previous.humans if other.user_id and not other.held}
        start(match) if match.is_waiting and expected <= set(match.seats) else store(match)
        store(previous)
    return match


def start(match: Match) -> None:
    """Fill the empty seats of a locked table with bots, and deal."""
    bots = [Player(match=match, seat=seat, is_bot=True) for seat in engine.SEATS if seat not in match.seats]
    match.seats.update({bot.seat: bot for bot in Player.objects.bulk_create(bots)})
    now = timezone.now()
    match.status, match.started_at, match.pool = Match.Status.PLAYING, now, ""
    state, events = engine.new_match(match.rules, match.shuffler)
    match.advance(state, events, now=now)
    record_turn(match, events, now)
    store(match, events, also=["status", "started_at", "pool"])


def sit(match: Match, user: User, *, seat: engine.Seat) -> None:
    """Take a seat of a locked table that is empty or a bot's."""
    player = match.seats.setdefault(seat, Player(match=match, seat=seat))
    player.user, player.is_bot = user, False
    player.save()


def open_table(
    kind: str, rules: engine.RuleSet, turn_seconds: float, address: str, *, wait: timedelta | None = None, **fields: Any
) -> Match:
    return Match.objects.create(
        kind=kind,
        rule_fields=dump_rules(rules),
        turn_seconds=turn_seconds,
        opened_from=address,
        deadline=timezone.now() + wait if wait else None,
        **fields,
    )


def check_room(user: User, address: str) -> None:
    """A known player's first table is always allowed, so that a neighbour's script cannot shut them out."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    playing = tables.in_progress(user).count()
    if playing >= MOST_TABLES:
        raise TooManyTables
    if playing:
        check_address(address)
