"""What this app does when Django or allauth signs somebody in or out, or changes a password."""

from contextlib import suppress
from typing import Any

from allauth.account import signals as allauth
from allauth.usersessions.models import UserSession
from django.contrib.auth import user_logged_in, user_logged_out
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.middleware import note_visit
from accounts.models import User
from accounts.refusals import Refusal
from accounts.selectors.friends import link_owner
from accounts.services import friends
from accounts.sockets.publishing import close_login, close_sockets_after_response
from accounts.views.friends import ACCEPTED_LINK

NO_ADDRESS = "0.0.0.0"


@receiver(user_logged_in)
def note_arrival(request: HttpRequest, user: User, **_: Any) -> None:
    note_visit(request, user)


@receiver(user_logged_out)
def end_login(request: HttpRequest, **_: Any) -> None:
    key = request.session.session_key
    request.session.flush()  # First, so that a socket which reconnects at once finds it gone.
    UserSession.objects.filter(session_key=key).delete()
    close_login(key)


@receiver([allauth.password_changed, allauth.password_set, allauth.password_reset])
def end_other_logins(user: User, **_: Any) -> None:
    """A new password signs every other device out, and gives this one a new session."""
    known = list(UserSession.objects.filter(user=user))
    close_sockets_after_response([login.session_key for login in known if login.purge()])


@receiver(pre_save, sender=UserSession)
def forget_address(instance: UserSession, **_: Any) -> None:
    """allauth would keep each device's network address for as long as it is signed in."""
    instance.ip = NO_ADDRESS


@receiver(user_logged_in)
def honour_accepted_link(request: HttpRequest, user: User, **_: Any) -> None:
    if not user.is_guest and (owner := link_owner(request.session.pop(ACCEPTED_LINK, ""))):
        with suppress(Refusal):  # Signing in must not fail. The link's page comes next, and can give the reason.
            friends.follow_link(user, owner)
