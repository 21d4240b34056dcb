"""Opening tables, sitting down at them, and starting."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.rate_limits import Quota
from accounts.refusals import NotAllowed
from accounts.selectors.blocks import blocked_ids, estranged_ids
from games import engine, timing
from games.engine.snapshot import dump_rules
from games.models import Match, Player
from games.refusals import Barred, SeatTaken, TooManyTables
from games.selectors import tables
from games.services import barring, dealing
from games.services.rated import check_player
from games.services.turns import store
from games.signals import seat_changed

MOST_TABLES = 20  # In progress, for one player.
MOST_SITTINGS = 300  # In an hour, however soon each is left.
COUNTED_FOR = timedelta(days=1)  # Clockless games that a family never finished stay in progress for a month.
LATE_TABLES = 5  # The most that a latecomer is tried at.
HOUR = timedelta(hours=1)


def check_address(address: str) -> None:
    most = settings.JACKAROO_EMPTY_TABLES_PER_ADDRESS
    # A script that leaves each table as it opens it never has an empty one, so openings are counted too.
    if tables.empty_tables_opened_from(address) >= most or not Quota("tables", 20 * most, HOUR).spend(address):
        raise TooManyTables(_("Too many tables have been opened from your network. Try again in a few minutes."))


@transaction.atomic
def play_bots(
    user: User, rules: engine.RuleSet, turn_seconds: float, *, address: str = "", level: str = Match.Level.MEDIUM
) -> Match:
    check_table_quota(user, address)
    match = open_table(Match.Kind.BOTS, rules, turn_seconds, address, bot_level=level)
    sit(match, user, seat=0)
    start(match)
    return match


@transaction.atomic
def play_now(
    user: User, rules: engine.RuleSet, turn_seconds: float, *, address: str = "", level: str = Match.Level.MEDIUM
) -> Match:
    """Join the table that is waiting for these options, or one that has just begun with bots, or open one.

    Strangers are not parted by their taste in bots: a table has the level of whoever opened it.
    """
    check_table_quota(user, address)
    pool = f"{rules.name}:{rules.rounds_to_win}:{rules.quick_start}:{turn_seconds}" + ":duel" * rules.duel
    is_anyone_waiting = Match.objects.exclude(pool="").filter(pool=pool).exists()
    if not is_anyone_waiting and (begun := _join_late(user, rules, turn_seconds)):
        return begun
    while True:
        match = _waiting_table(pool, rules, turn_seconds, address, level)
        if match.player_for(user.pk):
            return match
        if (seat := _seat_among_strangers(match, user)) is not None:
            break
        start(match)  # It has no seat for this player, who waits at the next.
    sit(match, user, seat=seat)
    start(match) if len(match.seats) == rules.players else store(match)
    return match


@transaction.atomic
def join_strangers(match_id: int, user: User) -> None:
    """Sit at one public table, in the seat that Play now would give."""
    check_table_quota(user, "")
    match = Match.objects.lock(match_id)
    if match.player_for(user.pk):
        return
    if match.ended_at or (seat := _seat_among_strangers(match, user)) is None:
        raise SeatTaken
    sit(match, user, seat=seat)
    start(match) if match.is_waiting and len(match.seats) == match.rules.players else store(match)


def start_solo(
    user: User, rules: engine.RuleSet, character: str, ratings: Sequence[dict[str, Any]], *, address: str
) -> Match:
    """With no clock, inside the caller's transaction. `ratings` are the player's and the character's."""
    check_table_quota(user, address)
    match = open_table(Match.Kind.SOLO, rules, None, address)
    match.seats[0] = Player.objects.create(match=match, seat=0, user=user, rating=ratings[0])
    for seat in rules.seats[1::2]:
        match.seats[seat] = match.players.create(seat=seat, is_bot=True, character=character, rating=ratings[1])
    start(match)
    return match


def start_ranked(users: Sequence[User], rules: engine.RuleSet, ratings: Sequence[dict[str, Any]]) -> Match:
    """Seat the matched players in order, inside the caller's transaction. See `Player.rating` for `ratings`."""
    match = open_table(Match.Kind.RANKED, rules, timing.turn_seconds("normal"), "")
    for seat, (user, rating) in enumerate(zip(users, ratings, strict=True)):
        match.seats[seat] = Player.objects.create(match=match, seat=seat, user=user, rating=rating)
    start(match)
    return match


def start_appointed(
    kind: str, users: Sequence[User], rules: engine.RuleSet, turn_seconds: float, *, wait: timedelta, **fields: Any
) -> Match:
    """Seat these players in order, inside the caller's transaction, and give them `wait` to come.

    They are owed this table, so no quota applies, and a full site opens it too.
    """
    match = open_table(kind, rules, turn_seconds, "", **fields)
    for seat, user in enumerate(users):
        match.seats[seat] = Player.objects.create(match=match, seat=seat, user=user)
    dealing.commit(match, wait=wait)
    return match


def start(match: Match) -> None:
    """Fill the empty seats of a locked table with bots, and make ready to deal."""
    for player in match.humans:
        if player.held and match.is_patient:  # Away from a rematch's room, but a clockless game waits for them.
            player.held = False
            player.save(update_fields=["held"])
        if match.policy.all_must_arrive and player.gone_at:  # Having been in the room earlier is not arriving.
            player.gone_at, player.held = None, False
            player.save(update_fields=["gone_at", "held"])
    bots = [Player(match=match, seat=seat, is_bot=True) for seat in match.rules.seats if seat not in match.seats]
    match.seats = dict(sorted((match.seats | {bot.seat: bot for bot in Player.objects.bulk_create(bots)}).items()))
    dealing.commit(match)


def sit(match: Match, user: User, *, seat: engine.Seat) -> None:
    """Take a seat of a locked table that is empty, a bot's or a deleted player's."""
    if holder := match.seats.get(seat):
        holder.delete()  # A new row, or a host who meant to remove the bot would remove whoever has just replaced it.
    gone_at = timezone.now() if match.policy.has_host else None  # Until a page connects: a host may never come.
    # The commitment names the seats that may send a seed, and a match with any other seed would fail its check.
    is_late = not match.is_waiting
    match.seats[seat] = Player.objects.create(match=match, seat=seat, user=user, gone_at=gone_at, seed_settled=is_late)
    seat_changed.send(Match, match=match, player=match.seats[seat], joined=True)


def open_table(
    kind: str,
    rules: engine.RuleSet,
    turn_seconds: float | None,
    address: str,
    *,
    wait: timedelta | None = None,
    rated: bool = False,
    **fields: Any,
) -> Match:
    return Match.objects.create(
        kind=kind,
        rated=rated or kind == Match.Kind.RANKED,
        rule_fields=dump_rules(rules),
        turn_seconds=turn_seconds,
        opened_from=address,
        deadline=timezone.now() + wait if wait else None,
        **fields,
    )


def lock_user(user: User) -> None:
    if not User.objects.lock(user.pk):
        raise NotAllowed


def check_table_quota(user: User, address: str) -> None:
    """A known player's first table is always allowed, so that a neighbour's script cannot shut them out."""
    lock_user(user)
    playing = tables.in_progress(user).filter(created_at__gt=timezone.now() - COUNTED_FOR).count()
    if playing >= MOST_TABLES or not Quota("sittings", MOST_SITTINGS, HOUR).spend(user.pk):
        raise TooManyTables
    if playing and address:
        check_address(address)


def check_welcome(match: Match, user: User) -> None:
    """A block is silent, so the answer is the same as for a seat that somebody has just taken."""
    if barring.is_barred(match, user.pk):
        raise Barred
    if user.pk in match.removed:
        raise NotAllowed(_("The host has removed you from this table."))
    host_id, previous = match.host_id, match.rematch_of
    if previous and previous.host_id and previous.player_for(user.pk):  # Not one who only stands in for that host.
        host_id = previous.host_id
    if host_id and user.pk in blocked_ids(host_id):
        raise SeatTaken
    if match.rated:
        check_player(user)


def _waiting_table(pool: str, rules: engine.RuleSet, turn_seconds: float, address: str, level: str) -> Match:
    options: dict[str, Any] = {"wait": timing.BOTS_FILL_AFTER, "pool": pool, "bot_level": level}
    while not (match := Match.objects.select_for_update().exclude(pool="").filter(pool=pool).first()):
        try:
            with transaction.atomic():
                open_table(Match.Kind.PUBLIC, rules, turn_seconds, address, **options)
        except IntegrityError:
            continue  # Somebody else opened it in the same instant.
    return match


def _join_late(user: User, rules: engine.RuleSet, turn_seconds: float) -> Match | None:
    """Take a bot's seat beside somebody who asked for the same game a moment ago."""
    for match_id in tables.just_begun_with_bots(rules, turn_seconds).values_list("pk", flat=True)[:LATE_TABLES]:
        match = Match.objects.lock(match_id)
        if match.ended_at or match.player_for(user.pk) or not any(player.is_present for player in match.humans):
            continue
        if (seat := _seat_among_strangers(match, user)) is not None:
            sit(match, user, seat=seat)
            store(match)
            return match
    return None


def _seat_among_strangers(match: Match, user: User) -> engine.Seat | None:
    """The first seat, free or a bot's, that is not opposite somebody who has a block with this user."""
    estranged = estranged_ids(user.pk)
    barred = {match.rules.opposite(player.seat) for player in match.humans if player.user_id in estranged}
    return min(set(match.rules.seats) - {player.seat for player in match.humans} - barred, default=None)
