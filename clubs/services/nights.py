"""Setting a club's night, saying who is coming, and opening and ending it, by hand or by the clock."""

import logging
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Topic, User
from accounts.notifications import Action, Kind, naming, register
from accounts.refusals import NotAllowed, Refusal
from accounts.services.notifications import notify, withdraw
from clubs import selectors, signals
from clubs.models import LINE_OPENS, Night, Role
from clubs.services import line, play
from clubs.services.members import lock_as
from games.models import Match

logger = logging.getLogger(__name__)

REMINDED_BEFORE = timedelta(hours=2)
IDLE_FOR = timedelta(hours=3)  # Then it ends by itself.

Status = Night.Status

REMINDER = register(
    Kind(
        "night_reminder",
        text=lambda note: naming(_("The night at %(club)s starts soon."), club=note.data["club"]),
        actions=lambda note: [Action(_("See the night"), note.data["url"], primary=True)],
        topic=Topic.CLUBS,
    )
)
CHANGED = register(
    Kind(
        "night_changed",
        text=lambda note: naming(_("The night at %(club)s has been moved or called off."), club=note.data["club"]),
        actions=REMINDER.actions,
        topic=Topic.CLUBS,
    )
)


@transaction.atomic
def plan(club_id: int, user: User, starts_at: datetime | None = None, **fields: Any) -> Night:
    """Set the club's night, or change it. With no time, a new one starts now and one that is set keeps its own."""
    club = lock_as(club_id, user, Role.HELPER).club
    night = club.nights.current().select_for_update(no_key=True).first()
    night = night or Night(club=club, starts_at=timezone.now())
    is_moved = night.is_planned and (not night.pk or starts_at not in {None, night.starts_at})
    if is_moved:
        night.starts_at = starts_at or night.starts_at
    else:
        fields.pop("zone", None)
    for name, value in fields.items():
        setattr(night, name, value)
    night.revision += 1
    night.save()
    if is_moved:
        _tell_of_change(night, user)
        night.replies.update(is_reminded=False)
        signals.night_planned.send(Night, club=club, starts_at=night.starts_at)
    _attend(night)
    return night


@transaction.atomic
def reply(night_id: int, user: User, *, is_coming: bool) -> None:
    night = Night.objects.lock(night_id)
    if not night.is_planned:
        raise Refusal(_("That night is no longer to come."))
    is_late = night.starts_at - REMINDED_BEFORE <= timezone.now()  # They have only just thought of it.
    night.replies.update_or_create(user=user, defaults={"is_coming": is_coming, "is_reminded": is_late})
    line.move_on(night)


@transaction.atomic
def open_now(night_id: int, user: User) -> None:
    if (night := _lock(night_id, user)).is_planned:
        _open(night)


@transaction.atomic
def call_off(night_id: int, user: User) -> None:
    """Only this one, if it is weekly."""
    if not (night := _lock(night_id, user)).is_planned:
        raise Refusal(_("That night is no longer to come."))
    night.status, night.revision = Status.CANCELLED, night.revision + 1
    night.save(update_fields=["status", "revision"])
    _tell_of_change(night, user)
    line.plan_next(night, after=night.starts_at)
    line.move_on(night)


@transaction.atomic
def end(night_id: int, user: User, *, at_once: bool = False) -> None:
    if (night := _lock(night_id, user)).is_on:
        _close(night, at_once=at_once)


def tick() -> None:
    """Safe to repeat, and to run twice at once."""
    play.call_owed()
    now = timezone.now()
    unreminded = Q(starts_at__lte=now + REMINDED_BEFORE, replies__is_coming=True, replies__is_reminded=False)
    due = Q(status=Status.PLANNED) & (Q(starts_at__lte=now + LINE_OPENS) | unreminded)
    due |= ~Q(status=Status.PLANNED) & Q(active_at__lte=now - IDLE_FOR)
    for night_id in set(Night.objects.current().filter(due).values_list("pk", flat=True)):
        try:
            with transaction.atomic():
                _attend(Night.objects.lock(night_id))
        except Exception:
            logger.exception("Could not attend to night %s", night_id)
    line.end_called_off()
    play.call_the_missing(Match.objects.filter(sitting__state="called"))


def _attend(night: Night) -> None:
    now = timezone.now()
    if night.is_planned and now < night.starts_at <= now + REMINDED_BEFORE:
        owed = night.replies.filter(is_coming=True, is_reminded=False)
        for one in owed.select_related("user"):
            _tell(one.user, REMINDER, night)
        owed.update(is_reminded=True)
    if night.is_planned and night.starts_at <= now + LINE_OPENS:
        _open(night)
    elif night.is_on and night.active_at <= now - IDLE_FOR:
        _close(night, at_once=True)
    else:
        line.move_on(night)


def _open(night: Night) -> None:
    night.status, night.opened_at = Status.OPEN, timezone.now()
    night.save(update_fields=["status", "opened_at"])
    line.move_on(night)


def _close(night: Night, *, at_once: bool) -> None:
    night.status = Status.CLOSING
    night.save(update_fields=["status"])
    line.close(night, at_once=at_once)
    line.move_on(night)


def _lock(night_id: int, user: User) -> Night:
    night = Night.objects.lock(night_id)
    if not ((member := selectors.membership(night.club, user.pk)) and member.manages):
        raise NotAllowed
    return night


def _tell_of_change(night: Night, by: User) -> None:
    for kind in (REMINDER, CHANGED):
        withdraw(kind, night.code)
    for one in night.replies.filter(is_coming=True).exclude(user=by).select_related("user"):
        _tell(one.user, CHANGED, night)


def _tell(user: User, kind: Kind, night: Night) -> None:
    lasts = max(night.starts_at - timezone.now(), timedelta()) + IDLE_FOR
    notify(user, kind, subject=night.code, lasts=lasts, club=night.club.name, url=night.get_absolute_url())
