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
from games.services.rated import ask_again, check_player, check_start, set_agreed
from games.services.rated import check as check_rated
from games.services.turns import store
from games.signals import player_removed


@transaction.atomic
def open_room(
    user: User,
    rules: engine.RuleSet,
    turn_seconds: float,
    *,
    address: str = "",
    level: str = Match.Level.MEDIUM,
    rated: bool = False,
) -> Match:
    """A host who has a room waiting with these options goes back to it, since its link may be out already.

    Not to yesterday's, which would close just as the guests arrived.
    """
    seating.lock_user(user)
    recent = tables.in_progress(user).filter(rated=rated, created_at__gt=timezone.now() - timing.ROOM_LASTS / 2)
    for waiting in recent.filter(host=user, kind=Match.Kind.PRIVATE, status=Match.Status.WAITING, rematch_of=None):
        held = (waiting.rules.game, waiting.rules.rounds_to_win, waiting.rules.quick_start, waiting.turn_seconds)
        if (*held, waiting.bot_level) == (rules.game, rules.rounds_to_win, rules.quick_start, turn_seconds, level):
            return waiting
    return open_another_room(user, rules, turn_seconds, address=address, level=level, rated=rated)


@transaction.atomic
def open_another_room(
    user: User,
    rules: engine.RuleSet,
    turn_seconds: float | None,
    *,
    address: str,
    level: str,
    kind: str = Match.Kind.PRIVATE,
    rated: bool = False,
) -> Match:
    if rated:
        check_player(user)
        check_rated(rules, turn_seconds)
    seating.check_table_quota(user, address)
    options = {"host": user, "allow_spectators": POLICIES[kind].unlisted, "bot_level": level}
    match = seating.open_table(kind, rules, turn_seconds, address, wait=None, rated=rated, **options)
    seating.sit(match, user, seat=0)
    short_codes.issue(match)
    store(match)
    return match


@transaction.atomic
def take_seat(match_id: int, user: User, seat: engine.Seat, *, as_rated: bool | None = None) -> None:
    """Sit in an empty seat or a bot's. Once the cards are out nobody changes seats, having seen a hand.

    To sit, or to sit again, is to agree to the table's terms, unless the page that asked showed others: `as_rated`.
    """
    seating.lock_user(user)
    match = Match.objects.lock(match_id)
    check_seat(match, seat, user)
    if not (player := match.player_for(user.pk)):
        seating.check_table_quota(user, "")
        seating.sit(match, user, seat=seat)
    elif player.seat != seat:
        if not match.is_waiting:
            raise AlreadyStarted
        _swap(match, player, seat)
    elif not player.must_agree:
        return
    set_agreed(match.seats[seat], agreed=as_rated in {None, match.rated} or not match.is_waiting)
    store(match)


def check_seat(match: Match, seat: engine.Seat, user: User | None) -> None:
    if not match.policy.has_room:
        raise NotAllowed
    if match.ended_at:
        raise NotAllowed(_("This table has closed."))
    _check_exists(match, seat)
    if not (user and match.player_for(user.pk)):
        if match.rated and not match.is_waiting:
            raise AlreadyStarted
        if user:
            seating.check_welcome(match, user)
        elif match.rated:
            check_player(None)
    holder = match.seats.get(seat)
    if holder and not holder.is_bot and holder.user_id is not None and holder.user != user:
        raise SeatTaken


@transaction.atomic
def add_bot(match_id: int, host_id: int | None, seat: engine.Seat) -> None:
    match = _waiting(match_id, host_id)
    _check_exists(match, seat)
    if match.rated:
        raise Refusal(_("A rated game has no bots, so every seat needs a player."))
    if seat not in match.seats:
        match.seats[seat] = Player.objects.create(match=match, seat=seat, is_bot=True)
        store(match)


@transaction.atomic
def move(match_id: int, host_id: int | None, player_id: int, seat: engine.Seat) -> None:
    """Put a player in a seat. Whoever was there takes the one that is left."""
    match = _waiting(match_id, host_id)
    _check_exists(match, seat)
    if (player := _find(match, player_id)) and player.seat != seat:
        has_new_partner = not match.rules.duel and engine.team_of(seat) != engine.team_of(player.seat)
        _swap(match, player, seat)
        if match.rated and has_new_partner:
            ask_again(match)
        store(match)


@transaction.atomic
def remove(match_id: int, host_id: int | None, player_id: int) -> None:
    """Send a bot or a player away. In a game that has started, a bot takes the seat."""
    match = lock_as_host(match_id, host_id)
    player = _find(match, player_id)
    if player is None or (player.is_bot and not match.is_waiting):
        return
    if match.policy.strict_attendance and not match.is_waiting:
        raise NotAllowed(_("Nobody can be removed from a rated game once it has started."))
    if player.user_id == host_id:
        raise NotAllowed(_("To give up your own seat, leave the table."))
    if match.is_playing:
        player_removed.send(Match, match=match, player=player)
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
    match_id: int,
    host_id: int | None,
    rules: engine.RuleSet,
    turn_seconds: float | None,
    level: str,
    *,
    rated: bool | None = None,
) -> None:
    match = _waiting(match_id, host_id)
    rated = match.rated if rated is None else rated
    if rated:
        check_rated(rules, turn_seconds, [player.user for player in match.humans])
        for bot in [player for player in match.seats.values() if player.is_bot]:
            match.seats.pop(bot.seat).delete()
    _make_do_with(match, rules.seats)
    if (rules, turn_seconds, rated) != (match.rules, match.turn_seconds, match.rated):
        Challenge.objects.filter(match=match, state=Challenge.State.ASKED).update(state=Challenge.State.CHANGED)
        if rated or match.rated:
            ask_again(match)
    match.rules, match.rule_fields, match.rated = rules, dump_rules(rules), rated
    match.turn_seconds, match.bot_level = turn_seconds, level
    store(match, also=["rule_fields", "turn_seconds", "bot_level", "rated"])


@transaction.atomic
def set_open_to(match_id: int, host_id: int | None, open_to: str) -> None:
    match = _waiting(match_id, host_id)
    match.open_to = open_to
    store(match, also=["open_to"])


@transaction.atomic
def start(match_id: int, host_id: int | None) -> None:
    match = lock_as_host(match_id, host_id)
    if match.is_waiting:
        if host := match.player_for(host_id):
            set_agreed(host, agreed=True)
        check_start(match)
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
