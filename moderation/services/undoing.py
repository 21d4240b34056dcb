"""Undoing from the log, and logging the lists' changes so that they can be."""

from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.refusals import Refusal
from moderation.models import Notice, StaffAction, Verb, Word
from moderation.selectors.permissions import check_power
from moderation.services import corrections, log

Values = dict[str, Any] | None  # None for a row that is not there.

VERBS: dict[type[Word | Notice], tuple[Verb, Verb]] = {
    Word: (Verb.SAVE_WORD, Verb.REMOVE_WORD),
    Notice: (Verb.SAVE_NOTICE, Verb.REMOVE_NOTICE),
}


@transaction.atomic
def undo(actor: User, entry_id: int) -> None:
    entry = StaffAction.objects.select_for_update().get(pk=entry_id)
    if not entry.can_be_undone:
        raise Refusal(_("That has been undone already, or cannot be."))
    if "row" in entry.trail:
        _put_back(actor, entry)
    else:
        corrections.undo(actor, entry)


def values_of(row: Word | Notice | None) -> Values:
    if row is None:
        return None
    if isinstance(row, Word):
        return {"text": row.text, "treatment": row.treatment, "place": row.place, "is_shipped": row.is_shipped}
    return {"arabic": row.arabic, "english": row.english, "ends_at": row.ends_at and row.ends_at.isoformat()}


def stored(row: Word | Notice) -> Word | Notice | None:
    """The row as the database has it, locked."""
    return type(row).objects.select_for_update().filter(pk=row.pk).first() if row.pk else None


def record_change(
    actor: User, row: Word | Notice, before: Values, after: Values, undoes: StaffAction | None = None
) -> None:
    saving, removing = VERBS[type(row)]
    text = " / ".join(value for name, value in (after or before or {}).items() if name in {"text", "arabic", "english"})
    log.record(actor, saving if after else removing, text, undoes=undoes, row=row.pk, before=before, after=after)


def _put_back(actor: User, entry: StaffAction) -> None:
    model = next(model for model, verbs in VERBS.items() if entry.verb in verbs)
    check_power(actor, f"moderation.change_{model._meta.model_name}")
    before, after = entry.trail["before"], entry.trail["after"]
    row = model(pk=entry.trail["row"], **before or {})
    if values_of(stored(row)) != after:
        raise Refusal(_("It has been changed again since. Undo the later change first."))
    try:
        with transaction.atomic():
            row.save() if before else model.objects.filter(pk=row.pk).delete()
    except IntegrityError as error:
        raise Refusal(_("That is on the list already, in this or another spelling.")) from error
    record_change(actor, row, after, before, undoes=entry)
