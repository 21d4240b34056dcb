from allauth.usersessions.models import UserSession
from django.contrib.sessions.models import Session
from django.db import transaction

from accounts import signals
from accounts.models import Friendship, Notification, User
from accounts.services import sanctions
from accounts.services.notifications import discard
from accounts.sockets.publishing import close_user, send_to_pages


@transaction.atomic
def delete_account(user: User) -> None:
    """What was the user's alone goes with them. What they shared with others stays, without their name."""
    if not User.objects.lock(user.pk):
        return
    signals.account_deleting.send(User, user=user)
    # The rows go with the account. This clears them from the pages that others have open.
    discard(Notification.objects.filter(sender=user))
    for pair in Friendship.objects.of(user.pk).values_list("asker_id", "asked_id"):
        send_to_pages(pair[0] if pair[1] == user.pk else pair[1], "friends")
    sanctions.outlive(user)
    close_user(user.pk)
    Session.objects.filter(pk__in=UserSession.objects.filter(user=user).values("session_key")).delete()
    User.objects.filter(pk=user.pk).delete()
