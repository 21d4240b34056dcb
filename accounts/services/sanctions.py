"""A sanction's row, from its start to its end. `moderation` decides who may write one."""

import secrets
from collections.abc import Collection, Iterable
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import Sanction, SanctionedEmail, User
from accounts.nicknames import new_nickname
from accounts.refusals import BadMessage
from accounts.selectors import mailboxes
from accounts.selectors.sanctions import in_force
from accounts.text import one_line

KEPT_AFTER_END = timedelta(days=365)


@transaction.atomic
def impose(user: User | None, kind: str, reason: str, *, lasts: timedelta | None = None) -> Sanction:
    """With no user it waits, for `mark` to say whose it is."""
    reason = one_line(reason)
    if not 0 < len(reason) <= Sanction.LONGEST_REASON:
        raise BadMessage(_("Give a reason, of 500 characters at most."))
    if kind == Sanction.Kind.SUSPEND and not lasts:
        raise BadMessage(_("A suspension needs an end. To keep someone out for good, ban them."))
    if kind in Sanction.DEMANDS:
        lasts = None  # Waiting is no way to meet one.
    now = timezone.now()
    sanction = Sanction(user=user, kind=kind, reason=reason, imposed_at=now, ends_at=now + lasts if lasts else None)
    if user and kind == Sanction.Kind.RENAME:
        _take_name(user, sanction)
    sanction.save()
    mark([sanction], mailboxes.left_by(user) if user else [])
    return sanction


@transaction.atomic
def lift(sanction: Sanction) -> bool:
    """False if it had been lifted already. A name that was taken is given back, unless another has been chosen."""
    sanction.refresh_from_db(from_queryset=Sanction.objects.select_for_update())
    if sanction.lifted_at:
        return False
    sanction.lifted_at = timezone.now()
    sanction.save(update_fields=["lifted_at"])
    sanction.marks.all().delete()
    user = sanction.user
    if user and sanction.old_name and not sanction.met_at and not User.objects.named(sanction.old_name).exists():
        setattr(user, field := "chosen_name" if user.is_guest else "username", sanction.old_name)
        user.save(update_fields=[field])
    return True


def acknowledge(user: User, sanction_id: int) -> None:
    """A guest is given a new name, so reading is all that a change of name asks of them too."""
    kinds = Sanction.DEMANDS if user.is_guest else [Sanction.Kind.WARN]
    Sanction.objects.in_force().filter(pk=sanction_id, user=user, kind__in=kinds).update(met_at=timezone.now())


@transaction.atomic
def choose_name(user: User, name: str) -> bool:
    """False, and no change, unless the player has been asked for one."""
    if not in_force(user.pk, [Sanction.Kind.RENAME]).update(met_at=timezone.now()):
        return False
    user.username = name
    user.save(update_fields=["username"])
    return True


def check_name(name: str) -> None:
    taken = Sanction.objects.filter(kind=Sanction.Kind.RENAME, lifted_at=None).values_list("old_name", flat=True)
    if names.fold(name) in map(names.fold, taken):
        raise ValidationError(_("That name is not allowed here. Choose another."), code="forbidden")


def mark(sanctions: Iterable[Sanction], hashes: Collection[str]) -> None:
    marks = [SanctionedEmail(sanction=sanction, mailbox=each) for sanction in sanctions for each in hashes]
    SanctionedEmail.objects.bulk_create(marks, ignore_conflicts=True)


def leave_marks(user: User) -> None:
    mark(in_force(user.pk), mailboxes.left_by(user))


def inherit(user: User) -> list[Sanction]:
    """Give an account what others on the same inbox have yet to serve.

    A deleted account's sanction, with its reason, goes only to someone who has shown that the address is theirs.
    Anyone else gets a copy. A copy has the same kind and start, so one that was lifted is not made twice.
    """
    marked = Sanction.objects.in_force().filter(marks__mailbox__in=mailboxes.reaching(user)).distinct()
    unclaimed = set(marked.filter(user=None, marks__mailbox__in=mailboxes.owned_by(user)))
    known = {(own.kind, own.imposed_at): own for own in Sanction.objects.filter(user=user)}
    inherited = []
    for sanction in marked.order_by("pk"):
        if own := known.get((sanction.kind, sanction.imposed_at)):
            if sanction in unclaimed and own.original_id == sanction.pk and own.is_in_force:
                _succeed(own, sanction)
        elif sanction in unclaimed or sanction.kind not in Sanction.DEMANDS:
            own = known[sanction.kind, sanction.imposed_at] = sanction if sanction in unclaimed else _copy(sanction)
            own.user = user
            own.save()
            inherited.append(own)
    leave_marks(user)  # On its own sanctions too, since the address may have just been confirmed.
    return inherited


def forget_old() -> None:
    current = Sanction.objects.in_force().values("pk")
    SanctionedEmail.objects.exclude(sanction__in=current).delete()
    long_ago = timezone.now() - KEPT_AFTER_END
    over = Q(ends_at__lt=long_ago) | Q(lifted_at__lt=long_ago) | Q(met_at__lt=long_ago)
    Sanction.objects.filter(over | Q(user=None, marks=None, imposed_at__lt=long_ago)).delete()


def _take_name(user: User, sanction: Sanction) -> None:
    if user.is_guest:
        sanction.old_name, user.nickname, user.chosen_name = user.chosen_name, new_nickname(), ""
    elif not in_force(user.pk, [Sanction.Kind.RENAME]).exists():  # Or the name is already one of ours.
        sanction.old_name = user.username
        user.username = f"Player {secrets.randbelow(9 * 10**8) + 10**8}"
    user.save(update_fields=["username", "nickname", "chosen_name"])


def _copy(sanction: Sanction) -> Sanction:
    return Sanction(
        original_id=sanction.original_id or sanction.pk,
        kind=sanction.kind,
        reason=Sanction.COPY_REASON,
        imposed_at=sanction.imposed_at,
        ends_at=sanction.ends_at,
    )


def _succeed(copy: Sanction, original: Sanction) -> None:
    """The copy's holder has turned out to be the one who was sanctioned, so theirs becomes the original."""
    Sanction.objects.filter(Q(original=original) | Q(pk=original.pk)).update(original=copy)
    copy.original, copy.reason = None, original.reason
    copy.save(update_fields=["original", "reason"])


def hand_over(guest: User, user: User) -> None:
    _give_up_name(guest)
    Sanction.objects.filter(user=guest).update(user=user)
    leave_marks(user)


def outlive(user: User) -> None:
    """Before an account is deleted: its sanctions will find whoever signs up with its address."""
    _give_up_name(user)
    leave_marks(user)


def _give_up_name(user: User) -> None:
    in_force(user.pk, [Sanction.Kind.RENAME]).update(met_at=timezone.now())
