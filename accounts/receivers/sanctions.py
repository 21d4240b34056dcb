"""A sanction follows the person: from a guest to an account, and from a deleted account to the next."""

from typing import Any

from django.core.exceptions import ValidationError
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import hooks
from accounts.models import Sanction, User
from accounts.selectors.sanctions import in_force
from accounts.services import sanctions


@receiver(hooks.guest_merging)
def keep_sanctions(guest: User, user: User, **kwargs: Any) -> None:
    in_force(guest.pk, [Sanction.Kind.RENAME]).update(met_at=timezone.now())  # The guest's name is gone.
    Sanction.objects.filter(user=guest).update(user=user)
    sanctions.leave_marks(user)


@receiver(hooks.account_deleting)
def leave_marks(user: User, **kwargs: Any) -> None:
    in_force(user.pk, [Sanction.Kind.RENAME]).update(met_at=timezone.now())
    sanctions.leave_marks(user)


@receiver(hooks.name_proposed)
def refuse_names_taken_away(name: str, **kwargs: Any) -> None:
    if sanctions.is_forbidden_name(name):
        raise ValidationError(_("That name is not allowed here. Choose another."), code="forbidden")


@receiver(hooks.data_requested)
def export(user: User, **kwargs: Any) -> dict[str, Any]:
    fields = ("kind", "reason", "old_name", "imposed_at", "ends_at", "met_at", "lifted_at")
    return {"sanctions": list(Sanction.objects.filter(user=user).order_by("pk").values(*fields))}
