import logging
import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import SESSION_KEY, login
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from accounts import signals
from accounts.addresses import address_hash
from accounts.models import User
from accounts.nicknames import new_nickname
from accounts.rate_limits import Quota
from accounts.refusals import TooFast
from accounts.services import blocks, naming, sanctions
from accounts.services.deletion import delete_account
from accounts.sockets.publishing import close_sockets_after_response

logger = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=1, seconds=settings.SESSION_COOKIE_AGE)  # Until no cookie can lead back to the guest.
MOST_AT_ONCE = 500
NEWCOMERS = Quota("newcomers", 600, timedelta(hours=1))  # Guests made at one address by joining a club or a cup.


def create_guest() -> User:
    return User.objects.create_user(f"guest-{secrets.token_hex(6)}", nickname=new_nickname())


def user_or_new_guest(request: HttpRequest) -> User:
    """For the moment when a visitor sits down. Merely looking at a page never makes a user."""
    if isinstance(request.user, User):
        return request.user
    signals.entering.send(User, request=request, user=None)
    guest = create_guest()
    login(request, guest)
    return guest


def newcomer(request: HttpRequest) -> User:
    """As `user_or_new_guest`, for a form with accounts/guest_name.html in it. A refusal makes no user."""
    typed = request.POST.get("own_name", "").strip()
    name = typed and getattr(request.user, "is_guest", True) and naming.guests_name(typed)
    if not (request.user.is_authenticated or NEWCOMERS.spend(address_hash(request))):
        raise TooFast
    user = user_or_new_guest(request)
    if name:
        naming.choose(user, name)
    return user


def hand_over(request: HttpRequest, user: User) -> None:
    """Give `user`, who is signing in, all that this browser's guest had."""
    if guest := getattr(request, "guest", None):
        merge(guest, user)
        close_sockets_after_response([str(request.session.session_key)])
        request.session.pop(SESSION_KEY, None)  # Django would otherwise empty the session, invitations and all.


@transaction.atomic
def merge(guest: User, user: User) -> None:
    if not ((locked := User.objects.lock(guest.pk)) and locked.is_guest):
        return  # Another tab got there first.
    signals.guest_merging.send(User, guest=guest, user=user)
    blocks.inherit_blocks(guest, user)
    guest.push_mutes.exclude(topic__in=user.push_mutes.values("topic")).update(user=user)
    guest.notifications.update(user=user, subject="")  # The account may have its own on the same subject.
    sanctions.hand_over(guest, user)
    User.objects.filter(pk=guest.pk).delete()


def forget_absent_guests() -> None:
    absent = User.objects.guests().filter(last_seen_at__lt=timezone.now() - KEPT_FOR)
    for guest in absent.order_by("last_seen_at")[:MOST_AT_ONCE]:
        try:
            delete_account(guest)
        except Exception:
            logger.exception("Guest %s could not be deleted", guest.pk)
