"""Carrying a sanction to sockets, seats and the queue. Only a running site can, so it is a job of every second."""

import logging
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Sanction, User
from accounts.selectors.sanctions import NO_CHAT, NO_RANKED, in_force
from accounts.services.notifications import notify, withdraw
from accounts.sockets.publishing import close_user
from games.models import Match
from games.services import presence, voice
from games.services.turns import store
from leaderboard.services import listing, queueing
from moderation import news
from moderation.models import PendingEnforcement
from tournaments.services import organising

logger = logging.getLogger(__name__)

# A request or a move that was already on its way can take a seat just after it was given up, and Redis can lose a
# message. So the work is done twice.
RECHECK_AFTER = timedelta(seconds=5)


def enforce() -> None:
    for pk in PendingEnforcement.objects.filter(due_at__lte=timezone.now()).order_by("pk").values_list("pk", flat=True):
        try:
            _carry_out(pk)
        except Exception:
            logger.exception("Enforcement %s failed", pk)
            PendingEnforcement.objects.filter(pk=pk).update(due_at=timezone.now() + RECHECK_AFTER)


@transaction.atomic
def _carry_out(dispatch_id: int) -> None:
    dispatch = PendingEnforcement.objects.select_for_update(skip_locked=True).filter(pk=dispatch_id).first()
    if dispatch is None:
        return
    sanction, event = dispatch.sanction, dispatch.event
    dispatch.delete()
    if (user := sanction.user) is None:
        return
    if event == PendingEnforcement.Event.LIFTED:
        withdraw(news.IMPOSED, str(sanction.pk))
        notify(user, news.LIFTED)
    elif sanction.is_in_force:
        _bite(sanction, user)
        if event == PendingEnforcement.Event.IMPOSED:
            notify(user, news.IMPOSED, subject=str(sanction.pk), sanction=sanction.kind, reason=sanction.reason)
            _plan_rechecks(sanction)
    if sanction.kind == Sanction.Kind.BAN:
        listing.set_unlisted(user, unlisted=in_force(user.pk, [Sanction.Kind.BAN]).exists())
    if sanction.kind == Sanction.Kind.RENAME:
        _at_each_table(user, leave=False)


def _plan_rechecks(sanction: Sanction) -> None:
    moments = [timezone.now() + RECHECK_AFTER] if sanction.kind in NO_RANKED else []
    if sanction.kind == Sanction.Kind.BAN and sanction.ends_at:  # To put the player back on the ladders.
        moments.append(sanction.ends_at)
    PendingEnforcement.objects.bulk_create(
        PendingEnforcement(sanction=sanction, event=PendingEnforcement.Event.RECHECK, due_at=at) for at in moments
    )


def _bite(sanction: Sanction, user: User) -> None:
    """Matches are locked before the queue, as deleting an account does, so that the two cannot deadlock."""
    if sanction.kind in Sanction.LOCKOUTS:
        close_user(user.pk)
        _at_each_table(user, leave=True)
        organising.lose(user, for_good=sanction.kind == Sanction.Kind.BAN)
    if sanction.kind in NO_CHAT:
        voice.recheck_calls_of(user)
    if sanction.kind in NO_RANKED:
        queueing.drop(user)


def _at_each_table(user: User, *, leave: bool) -> None:
    """Give up the seat, or only show the table the new name. A broken table must not spare the player the rest."""
    seats = user.seats.filter(match__ended_at=None)
    for match_id in (seats.filter(held=False) if leave else seats).order_by("match").values_list("match", flat=True):
        try:
            with transaction.atomic():
                presence.leave(match_id, user.pk) if leave else store(Match.objects.lock(match_id))
        except Exception:
            logger.exception("A sanction could not reach match %s", match_id)
