"""A private table's room: opening it, choosing seats and options, and starting."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.refusals import NotAllowed, Refusal
from games import engine, timing
from games.engine.snapshot import dump_rules
from games.models import Challenge, Match, Player
from games.policy import POLICIES
from games.refusals import AlreadyStarted, NoSuchSeat, SeatTaken
from games.selectors import tables
from games.services import seating, short_codes
from games.services.hosting import lock_as_host
from games.services.turns import store


@transaction.atomic
def open_room(
    user: User, rules: engine.RuleSet, turn_seconds: float, *, address: str = "", level: str = Match.Level.MEDIUM
) -> Match:
    """A host who has a room waiting with these options goes back to it, since its link may be out already.

    Not to yesterday's, which would close just as the guests arrived.
    """
    seating.lock_user(user)
    recent = tables.in_progress(user).filter(created_at__gt=timezone.now() - timing.ROOM_LASTS / 2)
    for waiting in recent.filter(host=user, kind=Match.Kind.PRIVATE, status=Match.Status.WAITING, rematch_of=None):
        held = (waiting.rules.game, waiting.rules.rounds_to_win, waiting.rules.quick_start, waiting.turn_seconds)
        if (*held, waiting.bot_level) == (rules.game, rules.rounds_to_win, rules.quick_start, turn_seconds, level):
            return waiting
    return open_another_room(user, rules, turn_seconds, address=address, level=level)


@transaction.atomic
def open_another_room(
    user: User,
    rules: engine.RuleSet,
    turn_seconds: float | None,
    *,
    address: str,
    level: str,
    kind: str = Match.Kind.PRIVATE,
) -> Match:
    seating.check_table_quota(user, address)
    options = {"host": user, "allow_spectators": POLICIES[kind].unlisted, "bot_level": level}
    match = seating.open_table(kind, rules, turn_seconds, address, wait=None, **options)
    seating.sit(match, user, seat=0)
    short_codes.issue(match)
    store(match)
    return match


@transaction.atomic
def take_seat(match_id: int, user: User, seat: engine.Seat) -> None:
    """Sit in an empty seat or a bot's. Once the cards are out nobody changes seats, having seen a hand."""
    seating.lock_user(user)
    match = Match.objects.lock(match_id)
    check_seat(match, seat, user)
    if player := match.player_for(user.pk):
        if player.seat == seat:
            return
        if not match.is_waiting:
            raise AlreadyStarted
        _swap(match, player, seat)
    else:
        seating.check_table_quota(user, "")
        seating.sit(match, user, seat=seat)
    store(match)


def check_seat(match: Match, seat: engine.Seat, user: User | None) -> None:
    if not match.policy.has_room:
        raise NotAllowed
    if match.ended_at:
        raise NotAllowed(_("This table has closed."))
    _check_exists(match, seat)
    if user and not match.player_for(user.pk):
        seating.check_welcome(match, user)
    holder = match.seats.get(seat)
    if holder and not holder.is_bot and holder.user_id is not None and holder.user != user:
        raise SeatTaken


@transaction.atomic
def add_bot(match_id: int, host_id: int | None, seat: engine.Seat) -> None:
    match = _waiting(match_id, host_id)
    _check_exists(match, seat)
    if seat not in match.seats:
        match.seats[seat] = Player.objects.create(match=match, seat=seat, is_bot=True)
        store(match)


@transaction.atomic
def move(match_id: int, host_id: int | None, player_id: int, seat: engine.Seat) -> None:
    """Put a player in a seat. Whoever was there takes the one that is left."""
    match = _waiting(match_id, host_id)
    _check_exists(match, seat)
    if (player := _find(match, player_id)) and player.seat != seat:
        _swap(match, player, seat)
        store(match)


@transaction.atomic
def remove(match_id: int, host_id: int | None, player_id: int) -> None:
    """Send a bot or a player away. In a game that has started, a bot takes the seat."""
    match = lock_as_host(match_id, host_id)
    player = _find(match, player_id)
    if player is None or (player.is_bot and not match.is_waiting):
        return
    if player.user_id == host_id:
        raise NotAllowed(_("To give up your own seat, leave the table."))
    if player.user_id:
        match.removed.append(player.user_id)
    match.seats.pop(player.seat).delete()
    if not match.is_waiting:
        match.seats[player.seat] = Player.objects.create(match=match, seat=player.seat, is_bot=True, is_substitute=True)
    store(match, also=["removed"])


@transaction.atomic
def readmit(match_id: int, host_id: int | None, user_id: int) -> None:
    match = lock_as_host(match_id, host_id)
    match.removed = [removed for removed in match.removed if removed != user_id]
    store(match, also=["removed"])


@transaction.atomic
def set_options(
    match_id: int, host_id: int | None, rules: engine.RuleSet, turn_seconds: float | None, level: str
) -> None:
    match = _waiting(match_id, host_id)
    _make_do_with(match, rules.seats)
    if (rules, turn_seconds) != (match.rules, match.turn_seconds):
        Challenge.objects.filter(match=match, state=Challenge.State.ASKED).update(state=Challenge.State.CHANGED)
    match.rules, match.rule_fields = rules, dump_rules(rules)
    match.turn_seconds, match.bot_level = turn_seconds, level
    store(match, also=["rule_fields", "turn_seconds", "bot_level"])


@transaction.atomic
def start(match_id: int, host_id: int | None) -> None:
    match = lock_as_host(match_id, host_id)
    if match.is_waiting:
        seating.start(match)


def _waiting(match_id: int, host_id: int | None) -> Match:
    match = lock_as_host(match_id, host_id)
    if not match.is_waiting:
        raise AlreadyStarted
    return match


def _check_exists(match: Match, seat: engine.Seat) -> None:
    if seat not in match.rules.seats:
        raise NoSuchSeat


def _make_do_with(match: Match, seats: tuple[engine.Seat, ...]) -> None:
    """When a table becomes a duel, its people move to the seats that are left, and spare bots go."""
    if len(match.humans) > len(seats):
        raise Refusal(_("A duel has two seats, and more people are sitting here. Remove somebody first."))
    for player in match.humans:
        if player.seat not in seats:
            _swap(match, player, min(set(seats) - {other.seat for other in match.humans}))
    for seat in set(match.seats) - set(seats):
        match.seats.pop(seat).delete()


def _find(match: Match, player_id: int) -> Player | None:
    """The host names a player and not a seat, which somebody else may have taken since the page was drawn."""
    return next((player for player in match.seats.values() if player.pk == player_id), None)


def _swap(match: Match, player: Player, seat: engine.Seat) -> None:
    """The constraint on seats is checked row by row, so both rows go and come back."""
    moved = [match.seats.pop(player.seat)]
    if other := match.seats.pop(seat, None):
        other.seat = player.seat
        moved.append(other)
    player.seat = seat
    Player.objects.filter(pk__in=[each.pk for each in moved]).delete()
    match.seats.update({each.seat: each for each in Player.objects.bulk_create(moved)})
