"""Playing again, with the same partners and colours."""

from contextlib import suppress
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.refusals import NotAllowed, Refusal
from accounts.selectors.blocks import blocked_ids, either_blocks
from games import engine, timing
from games.models import Match, Player
from games.policy import POLICIES
from games.refusals import SeatTaken
from games.services import seating, short_codes
from games.services.rated import allows, check_start, set_agreed
from games.services.turns import store
from games.signals import rematch_opened


@transaction.atomic
def join(match_id: int, user: User, *, address: str = "", rated: bool | None = None) -> Match:
    """Take the same seat at the table that follows this one. It starts by itself when everyone has.

    Whoever is first decides whether it is `rated`, and one who asked for another game is asked to agree.
    """
    seating.check_table_quota(user, address)
    previous = Match.objects.lock(match_id)
    player = previous.player_for(user.pk)
    if not (player and previous.ended_at):
        raise NotAllowed(_("Only the players of a match that has ended can ask for a rematch."))
    if previous.kind == Match.Kind.PUBLIC and previous.turn_seconds and _has_fallen_out(previous, player):
        return seating.play_now(user, previous.rules, previous.turn_seconds, address=address, level=previous.bot_level)
    match = Match.objects.select_for_update().filter(rematch_of=previous).first()
    if match and match.ended_at:  # That one came and went without this player.
        Match.objects.filter(pk=match.pk).update(rematch_of=None)
        match = None
    rated = (previous.rated and previous.policy.has_room if rated is None else rated) and may_be_rated(previous)
    match = match or _open(previous, user, address, rated=rated)
    if match.player_for(user.pk):
        return match
    if match.is_waiting and previous.host_id == user.pk:
        _take_back(match, user)
    seating.check_welcome(match, user)
    seating.sit(match, user, seat=(seat := _seat_for(match, player.seat)))
    is_same_game = (match.rules, match.turn_seconds) == (previous.rules, previous.turn_seconds)
    if match.is_waiting and (match.rated != rated or (rated and not is_same_game)):
        set_agreed(match.seats[seat], agreed=False)
    expected = {other.user_id for other in previous.humans if other.user_id and not other.held}
    if match.is_waiting and expected <= {other.user_id for other in match.humans}:
        with suppress(Refusal):  # The room shows what is wanting.
            check_start(match)
            seating.start(match)
            return match
    store(match)
    return match


def may_be_rated(previous: Match) -> bool:
    """Whether its rematch may."""
    users = [player.user for player in previous.seats.values()]
    return POLICIES[previous.policy.rematch].has_room and allows(previous.rules, previous.turn_seconds, users)


def _open(previous: Match, user: User, address: str, *, rated: bool) -> Match:
    """Friends wait for each other as long as they like."""
    same: dict[str, Any] = {
        "rematch_of": previous,
        "bot_level": previous.bot_level,
        "allow_spectators": previous.allow_spectators,
        "screen_key": previous.screen_key,
    }
    kind, rules, seconds = previous.policy.rematch, previous.rules, previous.turn_seconds
    if not POLICIES[kind].has_room:
        return seating.open_table(kind, rules, seconds, address, wait=timing.REMATCH_WAIT, **same)
    host = previous.player_for(previous.host_id)  # Being quickest to tap makes nobody a host, unless there is none.
    same |= {"host_id": host.user_id if host and not host.held else user.pk, "removed": previous.removed}
    same |= {"allow_voice": previous.has_voice, "silenced": previous.silenced}
    same |= {"guests_may_type": previous.guests_may_type}
    match = seating.open_table(kind, rules, seconds, address, rated=rated, **same)
    Player.objects.bulk_create(
        Player(match=match, seat=seat, is_bot=True) for seat, player in previous.seats.items() if player.is_bot
    )
    short_codes.pass_on(previous, match)
    rematch_opened.send(Match, previous=previous, match=match)
    return match


def _has_fallen_out(match: Match, player: Player) -> bool:
    """Strangers with a block between them are not put opposite each other again."""
    partner = match.seats.get(match.rules.opposite(player.seat))
    return bool(partner and partner.user_id and player.user_id and either_blocks(partner.user_id, player.user_id))


def _take_back(match: Match, host: User) -> None:
    """The table is its old host's again, so it has no seat for anyone they have blocked, however quick to sit down."""
    match.host = host
    match.save(update_fields=["host"])
    blocked = blocked_ids(host.pk)
    for player in match.humans:
        if player.user_id in blocked:
            match.seats.pop(player.seat).delete()


def _seat_for(match: Match, old: engine.Seat) -> engine.Seat:
    """Their old seat, unless somebody has taken it in the waiting room."""
    taken = {player.seat for player in match.humans}
    for seat in (old, *engine.SEATS):
        if seat in match.rules.seats and seat not in taken:
            return seat
    raise SeatTaken
