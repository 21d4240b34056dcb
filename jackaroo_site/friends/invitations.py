"""Inviting a player to a private table, or challenging them to a duel."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.core.cache import cache
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Notification, Topic, User
from accounts.notifications import Action, Kind, naming_sender, register
from accounts.rate_limits import Quota
from accounts.refusals import NotAllowed, Refusal, TooFast
from accounts.selectors.blocks import either_blocks
from accounts.selectors.friends import are_friends, takes_invitations
from accounts.selectors.sanctions import lockout
from accounts.services.friends import lock_pair
from accounts.services.notifications import notify, withdraw
from clubs.selectors import clubmate_ids
from games.engine import RuleSet
from games.models import Challenge, Match
from games.services import rooms, seating
from games.services.turns import store
from games.wording import RULE_SET_NAMES
from leaderboard.services import stakes

LASTS = timedelta(hours=3)
AGAIN_AFTER = timedelta(minutes=2)
INVITATIONS = Quota("invitations", 40, timedelta(hours=1))
INVITATIONS_TO_ONE = Quota("invitations-to-one", 6, timedelta(hours=1))

INVITED = register(
    Kind(
        "table_invitation",
        text=lambda note: naming_sender(_("%(name)s invites you to a table."), note),
        actions=lambda note: [Action(_("Join"), reverse("table", args=[note.data["code"]]), primary=True)],
        topic=Topic.INVITATIONS,
    )
)


def _challenge_text(note: Notification) -> str:
    sentence = _("%(name)s challenges you to a duel.") + f" ({RULE_SET_NAMES[note.data['rules']]})"
    if stake := note.data.get("stake"):
        win, loss = (f"\N{LEFT-TO-RIGHT ISOLATE}{points:+}\N{POP DIRECTIONAL ISOLATE}" for points in stake)
        sentence += " " + _("It is rated: a win %(win)s, a loss %(loss)s.") % {"win": win, "loss": loss}
    return naming_sender(sentence, note)


CHALLENGED = register(
    Kind(
        "challenge",
        text=_challenge_text,
        actions=lambda note: [
            Action(_("Play"), reverse("challenge_accept", args=[note.data["code"]]), post=True, primary=True),
            Action(_("Decline"), reverse("challenge_decline", args=[note.data["code"]]), post=True),
        ],
        topic=Topic.INVITATIONS,
    )
)
ACCEPTED = register(
    Kind(
        "challenge_accepted",
        text=lambda note: naming_sender(_("%(name)s has accepted your challenge, and is waiting for you."), note),
        actions=INVITED.actions,
        topic=Topic.INVITATIONS,
    )
)
DECLINED = register(
    Kind("challenge_declined", text=lambda note: naming_sender(_("%(name)s has declined your challenge."), note))
)


def may_invite(user: User, match: Match) -> bool:
    return match.policy.has_room and not match.ended_at and match.player_for(user.pk) is not None


@transaction.atomic
def invite(user: User, other: User, match_id: int, kind: Kind = INVITED) -> None:
    """Across a block with the inviter or the host nothing is delivered, and the inviter cannot tell."""
    match = Match.objects.lock(match_id)
    if not may_invite(user, match):
        raise NotAllowed(_("Only the players at a private table can invite others to it."))
    if match.player_for(other.pk) or recently_invited(user, match, [other.pk]):
        return
    is_close = are_friends(user.pk, other.pk) or other.pk in clubmate_ids(user.pk)
    if lockout(other.pk) or not takes_invitations(other, is_friend=is_close):
        raise Refusal(_("That player is not taking invitations."))
    if not (INVITATIONS.spend(user.pk) and INVITATIONS_TO_ONE.spend(user.pk, other.pk)):
        raise TooFast(_("You have sent many invitations. Share the table's link instead."))
    cache.set(_key(user, match, other.pk), True, AGAIN_AFTER.total_seconds())
    if not any(either_blocks(pk, other.pk) for pk in {user.pk, match.host_id} if pk):
        withdraw(kind, match.code, user_id=other.pk)  # A reminder takes the place of the first.
        about: dict[str, Any] = {"code": match.code, "rules": match.rules.name}
        if match.rated and kind is CHALLENGED:
            theirs = stakes.foresee([user, other], match.rules.game)[1]
            about["stake"] = [theirs["win"], theirs["loss"]]
        notify(other, kind, sender=user, subject=match.code, lasts=LASTS, **about)


@transaction.atomic
def invite_or_meet(user: User, other: User, match_id: int) -> Match | None:
    """Two who sit alone and invite each other would swap rooms, so the second is given the first one's to go to."""
    lock_pair(user, other)
    lately = user.notifications.filter(kind=INVITED.name, sender=other, created_at__gt=timezone.now() - AGAIN_AFTER)
    theirs = Match.objects.filter(code__in=lately.values("subject"), status=Match.Status.WAITING).last()
    own = Match.objects.get(pk=match_id)
    if theirs and own.is_waiting and [each.user for each in (*own.humans, *theirs.humans)] == [user, other]:
        return theirs
    invite(user, other, match_id)
    return None


@transaction.atomic
def challenge(
    user: User, other: User, rules: RuleSet, turn_seconds: float, *, address: str, level: str, rated: bool = False
) -> Match:
    """Open a private duel, and ask `other` to it. If they cannot be asked, none is opened.

    Two who challenge each other meet in the room of whoever was first.
    """
    lock_pair(user, other)
    between = Challenge.objects.filter(Q(match__host=user, user=other) | Q(match__host=other, user=user))
    match = None
    for earlier in between.filter(match__ended_at=None, expires_at__gt=timezone.now()).order_by("pk"):
        room = Match.objects.lock(earlier.pk)
        seated = {player.user_id for player in room.humans if not player.held}
        if seated == {user.pk, other.pk}:
            if not room.started_at or room.started_at > timezone.now() - AGAIN_AFTER:
                return room
        elif not room.is_waiting or earlier.user_id in room.removed:
            continue
        elif seated == {other.pk} and _challenge_to(user, room):
            accept_challenge(user, room.pk, is_wanted=(room.rules, room.rated) == (rules, rated))
            return room
        elif seated == {user.pk} and (room.rules, room.turn_seconds, room.rated) == (rules, turn_seconds, rated):
            match = room
            if earlier.state == Challenge.State.CHANGED:  # No repeat, since its notice tells of another game.
                cache.delete(_key(user, room, other.pk))
    match = match or rooms.open_another_room(user, rules, turn_seconds, address=address, level=level, rated=rated)
    invite(user, other, match.pk, CHALLENGED)
    asked = {"user": other, "state": Challenge.State.ASKED, "expires_at": timezone.now() + LASTS}
    Challenge.objects.update_or_create(match=match, defaults=asked)
    withdraw(DECLINED, match.code)
    return match


@transaction.atomic
def accept_challenge(user: User, match_id: int, *, is_wanted: bool = True) -> None:
    """Take the free seat. Both have now said yes, so the duel begins if the challenger is still there.

    If they are not, they are called back. If the game is not the one that the notice told of, or that this player
    asked for (`is_wanted`), the challenger must start it, and a rated one must first be agreed to.
    """
    seating.lock_user(user)
    match = Match.objects.lock(match_id)
    if not (note := _challenge_to(user, match)):
        return
    is_as_told = (note.data["rules"], "stake" in note.data) == (match.rules.name, match.rated)
    is_agreed = is_wanted and is_as_told and Challenge.objects.filter(match=match, state=Challenge.State.ASKED).exists()
    if not match.player_for(user.pk):
        free = set(match.rules.seats) - {player.seat for player in match.humans}
        rooms.take_seat(match_id, user, min(free, default=0), as_rated=match.rated and is_agreed)
    host = match.player_for(match.host_id)
    if host and host.user and not host.is_present:
        notify(host.user, ACCEPTED, sender=user, subject=match.code, lasts=LASTS, code=match.code)
    elif host and is_agreed:
        rooms.start(match_id, host.user_id)


@transaction.atomic
def decline_challenge(user: User, match_id: int) -> None:
    """The room tells a challenger who is in it, and the inbox one who is not."""
    match = Match.objects.lock(match_id)
    if not _challenge_to(user, match):
        return
    note_answer(match, user.pk, Challenge.State.DECLINED)
    store(match)
    host = match.player_for(match.host_id)
    if host and host.user and not host.is_present:
        notify(host.user, DECLINED, sender=user, subject=match.code, lasts=LASTS)


def note_answer(match: Match, user_id: int, state: Challenge.State) -> None:
    """They have sat down or declined, so whatever asks them next is new, and no repeat."""
    for kind in (INVITED, CHALLENGED):
        withdraw(kind, match.code, user_id=user_id)
    Challenge.objects.filter(match=match, user=user_id).update(state=state)
    cache.delete_many([_key(player.user, match, user_id) for player in match.humans if player.user])


def _challenge_to(user: User, match: Match) -> Notification | None:
    unexpired = user.notifications.filter(expires_at__gt=timezone.now())
    return unexpired.filter(kind=CHALLENGED.name, subject=match.code).last()


def recently_invited(user: User, match: Match, other_ids: Iterable[int]) -> set[int]:
    """Kept apart from the notifications, whose absence would give a block away."""
    keys = {_key(user, match, pk): pk for pk in other_ids}
    return {keys[key] for key in cache.get_many(keys)}


def _key(user: User, match: Match, other_id: int) -> str:
    return f"invited:{match.code}:{user.pk}:{other_id}"
