"""A night's line: joining and leaving it, and keeping the tables going. Every change ends in `move_on`."""

import json
import logging
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Block, Topic, User
from accounts.refusals import NotAllowed, Refusal
from accounts.selectors.blocks import either_blocks
from accounts.services import push
from accounts.sockets.publishing import publish_on_commit
from clubs import rota, selectors, signals
from clubs.models import Membership, Night, Place, Sitting
from clubs.services import results
from games import engine, timing
from games.models import Match
from games.services import seating, turns

logger = logging.getLogger(__name__)

TIME_TO_COME = timedelta(minutes=3)
SAME_NIGHT = timedelta(hours=12)  # A weekly night that is opened earlier than this is an extra one.
KEPT_EACH_WEEK = ("zone", "weekly", "winners_stay", "boards", "most_tables")

State = Place.State


@transaction.atomic
def join(night_id: int, user: User, partner_id: int | None = None) -> None:
    """A partner is put in the line too. Nobody gains a place by being one."""
    night, _member = _lock(night_id, user)
    place = _enter(night, user.pk)
    if place.partner and partner_id not in {None, place.partner.user_id}:
        _part(place)
    if partner_id and not place.partner_id:
        is_taken = night.places.filter(user=partner_id).exclude(partner=None, is_leaving=False).exists()
        if partner_id == user.pk or is_taken or night.club.rules.duel or either_blocks(user.pk, partner_id):
            raise Refusal(_("That player is not free to be your partner."))
        other = _enter(night, partner_id)
        other.partner, place.partner, place.ticket = place, other, max(place.ticket, other.ticket)
        other.save()
        place.save()
    move_on(night)


@transaction.atomic
def play_alone(night_id: int, user: User) -> None:
    night, _member = _lock(night_id, user)
    if place := night.places.filter(user=user).first():
        _part(place)
    move_on(night)


@transaction.atomic
def add(night_id: int, helper: User, user_id: int) -> None:
    """For somebody who has no phone out."""
    night, member = _lock(night_id, helper)
    if not member.manages:
        raise NotAllowed
    _enter(night, user_id)
    move_on(night)


@transaction.atomic
def leave(night_id: int, user: User) -> None:
    """Somebody who is playing leaves when their game ends."""
    night, _member = _lock(night_id, user)
    if place := night.places.filter(user=user).first():
        _take_out(place, State.LEFT, at_once=False)
    move_on(night)


@transaction.atomic
def mark_absent(night_id: int, user: User, absent_id: int) -> None:
    """By a helper, or by somebody who is waiting for them at a wooden board."""
    night, member = _lock(night_id, user)
    place = night.places.filter(user=absent_id).first()
    beside = night.places.filter(user=user, state=State.SEATED, sitting__state=Sitting.State.WOODEN)
    if not (place and (member.manages or beside.filter(sitting=place.sitting_id or 0).exists())):
        raise NotAllowed
    _take_out(place, State.MISSED, at_once=True)
    move_on(night)


@transaction.atomic
def say_who_won(night_id: int, user: User, sitting_id: int, winner: int) -> None:
    night, _member = _lock(night_id, user)
    if not (sitting := night.sittings.filter(pk=sitting_id, state=Sitting.State.WOODEN).first()):
        raise Refusal(_("That game is no longer on the board, so nothing was done."))
    results.record_wooden(night.club, user, [[place.user_id for place in side] for side in sitting.sides], winner)
    _end(sitting, winner)
    move_on(night)


def note_deal(match: Match) -> None:
    if sitting := _lock_sitting_at(match):
        sitting.state = Sitting.State.PLAYING
        sitting.save(update_fields=["state"])
        move_on(sitting.night)


def note_end(match: Match) -> None:
    """Inside the transaction that ends a match, so that the line moves with it."""
    if sitting := _lock_sitting_at(match):
        gone = [player.user_id for player in match.humans if player.abandoned]
        _end(sitting, match.winner)
        for place in sitting.places.filter(user__in=gone):
            _take_out(place, State.MISSED, at_once=True)
        move_on(sitting.night)


def drop(user: User, nights: Iterable[Night]) -> None:
    """They have left the club, or their account is going."""
    for night_id in sorted(one.pk for one in nights):
        night = Night.objects.lock(night_id)
        night.replies.filter(user=user).delete()
        if place := night.places.filter(user=user).first():
            _take_out(place, State.LEFT, at_once=True)
        move_on(night)


def hand_over(guest: User, user: User) -> None:
    """Where both are in the line, the account keeps its own place."""
    for night_id in guest.night_places.order_by("night").values_list("night", flat=True):
        night = Night.objects.lock(night_id)
        own = night.places.filter(user=user).first()
        if night.is_on and ((own and own.is_in) or not selectors.membership(night.club, user.pk)):
            drop(guest, [night])
            continue
        night.places.filter(user=user).delete()
        night.places.filter(user=guest).update(user=user)
        move_on(night)
    guest.night_replies.exclude(night__in=user.night_replies.values("night")).update(user=user)


def move_on(night: Night) -> None:
    """For a locked night: seat all who can be seated, and tell everybody where they stand."""
    if night.is_open:
        while _seat_next(night):
            pass
    if night.is_on:
        night.active_at = timezone.now()
        night.save(update_fields=["active_at"])
    if night.status == Night.Status.CLOSING and not night.sittings.filter(state__in=Sitting.LIVE).exists():
        night.status, night.ended_at = Night.Status.OVER, timezone.now()
        night.save(update_fields=["status", "ended_at"])
        plan_next(night, after=max(timezone.now(), night.span[0] + SAME_NIGHT))
    calls = json.dumps(selectors.calls(night.club_id))
    publish_on_commit(selectors.group_of(night.club_id), {"type": "page.changed", "calls": calls})


def close(night: Night, *, at_once: bool) -> None:
    """Nobody else is seated. Unless `at_once`, the games that have begun are played out."""
    for sitting in night.sittings.filter(state__in=Sitting.LIVE if at_once else [Sitting.State.CALLED]):
        _end(sitting, None)
    night.places.filter(state=State.WAITING).update(state=State.LEFT, partner=None)
    night.places.filter(state=State.SEATED).update(is_leaving=True)


def plan_next(night: Night, *, after: datetime) -> None:
    """A night has ended or been called off."""
    starts_at = night.local_start
    while starts_at <= after:
        starts_at += timedelta(weeks=1)
    if night.weekly:
        kept = {name: getattr(night, name) for name in KEPT_EACH_WEEK}
        following = night.club.nights.create(starts_at=starts_at, revision=night.revision + 1, **kept)
        if starts_at == night.local_start:  # That was an extra night, and the answers were for this one.
            night.replies.update(night=following)
    signals.night_planned.send(Night, club=night.club, starts_at=starts_at if night.weekly else None)


def end_called_off() -> None:
    """After the commit, since no match may be locked while a night is."""
    for match_id in Match.objects.live().filter(sitting__state=Sitting.State.CALLED_OFF).values_list("pk", flat=True):
        try:
            with transaction.atomic():
                if not (match := Match.objects.lock(match_id)).ended_at:
                    turns.end(match, winner=None, void=True)
        except Exception:  # One broken match must stop no night.
            logger.exception("Could not call off match %s", match_id)


def _lock(night_id: int, user: User) -> tuple[Night, Membership]:
    night = Night.objects.lock(night_id)
    if not (member := selectors.membership(night.club, user.pk)):
        raise NotAllowed
    return night, member


def _lock_sitting_at(match: Match) -> Sitting | None:
    if not (night_id := Sitting.objects.filter(match=match).values_list("night", flat=True).first()):
        return None
    return Night.objects.lock(night_id).sittings.filter(match=match, state__in=Sitting.LIVE).first()


def _enter(night: Night, user_id: int) -> Place:
    if not night.is_open:
        raise Refusal(_("The line is not open."))
    if not selectors.membership(night.club, user_id):
        raise Refusal(_("That person is no longer in the club."))
    place = night.places.get_or_create(user_id=user_id)[0]
    if not place.is_in:
        _to_the_back(place)
    place.is_leaving = False
    place.save()
    return place


def _to_the_back(place: Place) -> None:
    last = Place.objects.filter(night=place.night_id).aggregate(last=Max("ticket"))["last"]
    place.state, place.ticket, place.was_passed, place.stays_on = State.WAITING, last + 1, False, False


def _part(place: Place) -> None:
    Place.objects.filter(pk__in=[place.pk, place.partner_id or 0]).update(partner=None)
    place.partner = None


def _take_out(place: Place, state: str, *, at_once: bool) -> None:
    """A game that has been dealt goes on. One that has not is called off, and its others are first in line again."""
    _part(place)
    if place.state == State.SEATED and (sitting := place.sitting):
        if sitting.state == Sitting.State.PLAYING or (sitting.state == Sitting.State.WOODEN and not at_once):
            Place.objects.filter(pk=place.pk).update(is_leaving=True)
            return
        _end(sitting, None)
    Place.objects.filter(pk=place.pk).update(state=state, is_leaving=False)


def _end(sitting: Sitting, winner: int | None) -> None:
    """With no winner, its players have not had their game, and keep their places."""
    was_called = sitting.state == Sitting.State.CALLED
    sitting.state = Sitting.State.CALLED_OFF if was_called else Sitting.State.ENDED
    sitting.save(update_fields=["state"])
    if was_called:
        transaction.on_commit(end_called_off, robust=True)
    for place in sorted(sitting.places.filter(state=State.SEATED), key=lambda one: one.side != winner):
        place.state = State.WAITING
        if place.is_leaving:
            place.state, place.is_leaving = State.LEFT, False
        elif place.side == winner and sitting.night.winners_stay:
            place.stays_on, place.was_passed = True, False
        elif winner is not None:
            _to_the_back(place)
        place.save()


def _seat_next(night: Night) -> bool:
    """Winners get their challengers first. Then a free wooden board is filled, and then a table is opened."""
    waiting, size = (
        list(night.places.filter(state=State.WAITING).select_related("user", "sitting")),
        night.club.rules.players // 2,
    )
    if len(waiting) < 2 * size:
        return False
    live = list(night.sittings.filter(state__in=Sitting.LIVE))
    free = {  # Numbers, by whether they are wooden.
        is_wooden: sorted(set(range(1, most + 1)) - {one.number for one in live if is_wooden == (not one.match_id)})
        for is_wooden, most in ((True, night.boards), (False, night.most_tables))
    }
    challengers = [place for place in waiting if not place.stays_on]
    for last in dict.fromkeys(place.sitting for place in waiting if place.stays_on and place.sitting):
        holders = [place for place in waiting if place.stays_on and place.sitting == last]
        if len(holders) == size <= len(challengers) and last and last.number in free[not last.match_id]:
            _seat(night, [holders, *_choose(challengers, 1, size)], last.number, is_wooden=not last.match_id)
            return True
    if not (free[True] or free[False]):
        return False
    for place in waiting:  # Winners who have no table left are simply first in line.
        place.stays_on = False
    Place.objects.bulk_update(waiting, ["stays_on"])
    _seat(night, _choose(waiting, 2, size), (free[True] or free[False])[0], is_wooden=bool(free[True]))
    return True


def _choose(line: list[Place], sides: int, size: int) -> list[list[Place]]:
    places, by_user = {place.pk: place for place in line}, {place.user_id: place.pk for place in line}
    blocks = Block.objects.filter(blocker__in=by_user, blocked__in=by_user).values_list("blocker", "blocked")
    apart = {frozenset(by_user[pk] for pk in two) for two in blocks}
    choice = rota.choose([rota.Waiter(one.pk, one.partner_id, one.was_passed) for one in line], sides, size, apart)
    Place.objects.filter(pk__in=choice.passed).update(was_passed=True)
    return [[places[pk] for pk in side] for side in choice.sides]


def _seat(night: Night, sides: list[list[Place]], number: int, *, is_wooden: bool) -> None:
    club, seats = night.club, [place for facing in zip(*sides, strict=True) for place in facing]
    if is_wooden:
        sitting = night.sittings.create(number=number, state=Sitting.State.WOODEN)
        called = [place.user_id for place in seats if not place.stays_on]
        words = lambda: _("It is your turn: %(board)s") % {"board": sitting}  # noqa: E731
        push.send(called, Topic.MATCHES, words, night.get_absolute_url(), lasts=TIME_TO_COME)
    else:
        seconds = club.turn_seconds or timing.turn_seconds("slow")  # People are waiting for this game to end.
        users = [place.user for place in seats]
        match = seating.start_appointed(Match.Kind.CLUB_NIGHT, users, club.rules, seconds, wait=TIME_TO_COME)
        club.tables.create(match=match)
        sitting = night.sittings.create(number=number, state=Sitting.State.CALLED, match=match)
    for seat, place in enumerate(seats):
        place.state, place.sitting, place.side = State.SEATED, sitting, engine.team_of(seat)
    Place.objects.bulk_update(seats, ["state", "sitting", "side"])
