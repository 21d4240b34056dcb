"""Making and ending friendships. Each change locks both players, and may safely be repeated."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import FriendSettings, Friendship, User
from accounts.models.friends import new_link_token
from accounts.notifications import Action, Kind, naming_sender, register
from accounts.rate_limits import Quota
from accounts.refusals import NotAllowed, Refusal, TooFast
from accounts.selectors.blocks import blocks
from accounts.services.notifications import notify, withdraw
from accounts.services.presence import online_friends_of
from accounts.sockets.publishing import send_to_pages

MOST_FRIENDS = 500
MOST_UNANSWERED = 100
REQUESTS = Quota("friend-requests", 30, timedelta(hours=1))
REQUESTS_TO_ONE = Quota("friend-requests-to-one", 3, timedelta(days=1))

REQUESTED = register(
    Kind(
        "friend_request",
        text=lambda note: naming_sender(_("%(name)s wants to be your friend."), note),
        actions=lambda note: [
            Action(_("Accept"), reverse("friend_accept", args=[note.sender_id]), post=True, primary=True),
            Action(_("Decline"), reverse("friend_decline", args=[note.sender_id]), post=True),
        ],
    )
)
BEFRIENDED = register(Kind("new_friend", text=lambda note: naming_sender(_("You and %(name)s are now friends."), note)))


class NoSuchPlayer(Refusal):
    code, status = "no_such_player", 404
    message = gettext_lazy("That player is no longer here.")


class TooManyFriends(Refusal):
    code = "too_many_friends"


@transaction.atomic
def ask(user: User, other: User) -> None:
    """Send a request. If the other has sent one already, both want it, and they are friends."""
    if friendship := _begin(user, other):
        if friendship.asked_id == user.pk and not friendship.accepted_at:
            _seal(friendship, user, other)
        return
    _check_friend_limit(user)
    if Friendship.objects.pending().filter(asker=user).count() >= MOST_UNANSWERED:
        raise TooManyFriends(_("Too many of your requests are waiting for an answer. Cancel some first."))
    if not REQUESTS.spend(user.pk):
        raise TooFast(_("You have sent many friend requests. Try again in an hour."))
    if not REQUESTS_TO_ONE.spend(user.pk, other.pk):
        raise TooFast(_("You have asked this player several times. Try again tomorrow."))
    # A blocked player's request is stored like any other. It is never shown, and so looks unanswered.
    Friendship.objects.create(asker=user, asked=other)
    notify(other, REQUESTED, sender=user, subject=str(user.pk))
    refresh_lists(user, other)


@transaction.atomic
def accept(user: User, other: User) -> None:
    friendship = _begin(user, other)
    if friendship and friendship.accepted_at:
        return
    if friendship is None or friendship.asked_id != user.pk:
        raise Refusal(_("That request has been withdrawn."))
    _seal(friendship, user, other)


@transaction.atomic
def follow_link(user: User, owner: User) -> None:
    """The owner agreed by sharing the link, so there is nothing for them to accept."""
    friendship = _begin(user, owner)
    if blocks(owner.pk, user.pk):
        ask(user, owner)
    elif not (friendship and friendship.accepted_at):
        _seal(friendship or Friendship(asker=owner, asked=user), user, owner)


@transaction.atomic
def drop_request(user: User, other: User) -> None:
    """Decline or cancel. A request that has been accepted meanwhile stays a friendship."""
    lock_pair(user, other)
    if Friendship.objects.between(user.pk, other.pk).pending().exists():
        remove(user, other)


@transaction.atomic
def remove(user: User, other: User) -> None:
    lock_pair(user, other)
    if Friendship.objects.between(user.pk, other.pk).delete()[0]:
        _withdraw_news(user, other)
        refresh_lists(user, other)


def settings_of(user: User) -> FriendSettings:
    return FriendSettings.objects.get_or_create(user=user)[0]


def choose_settings(user: User, *, invited_by: str, seen_by: str, hears_wishes: bool = False) -> None:
    watching = online_friends_of([user.pk])
    chosen = {"invited_by": invited_by, "seen_by": seen_by, "hears_wishes": hears_wishes}
    FriendSettings.objects.update_or_create(user=user, defaults=chosen)
    for friend_id in watching | online_friends_of([user.pk]):
        send_to_pages(friend_id, "friends")


def renew_link(user: User) -> None:
    FriendSettings.objects.update_or_create(user=user, defaults={"link_token": new_link_token()})


def lock_pair(user: User, other: User) -> None:
    """In the order of their ids, so that two who act on each other at once cannot deadlock."""
    if user.pk == other.pk:
        raise NotAllowed(_("That is your own account."))
    if not all(map(User.objects.lock, sorted([user.pk, other.pk]))):
        raise NoSuchPlayer


def refresh_lists(*users: User) -> None:
    for user in users:
        send_to_pages(user.pk, "friends")


def _begin(user: User, other: User) -> Friendship | None:
    lock_pair(user, other)
    if user.is_guest or other.is_guest:
        raise NotAllowed(_("A guest must sign up before making friends."))
    if blocks(user.pk, other.pk):
        raise Refusal(_("You have blocked this player. Unblock them first."))
    return Friendship.objects.between(user.pk, other.pk).first()


def _seal(friendship: Friendship, user: User, other: User) -> None:
    _check_friend_limit(user)
    if _is_full(other):
        raise TooManyFriends(_("That player's list of friends is full."))
    friendship.accepted_at = timezone.now()
    friendship.save()
    _withdraw_news(user, other)
    notify(other, BEFRIENDED, sender=user, subject=str(user.pk))
    refresh_lists(user, other)


def _withdraw_news(one: User, other: User) -> None:
    for kind in (REQUESTED, BEFRIENDED):
        withdraw(kind, str(one.pk), user_id=other.pk)
        withdraw(kind, str(other.pk), user_id=one.pk)


def _check_friend_limit(user: User) -> None:
    if _is_full(user):
        raise TooManyFriends(_("Your list of friends is full. Remove someone first."))


def _is_full(user: User) -> bool:
    return Friendship.objects.of(user.pk).accepted().count() >= MOST_FRIENDS
