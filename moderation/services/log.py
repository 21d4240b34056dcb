from collections.abc import Iterable, Mapping
from typing import Any

from accounts.models import Sanction, User
from accounts.names import fold
from accounts.text import in_every_language
from moderation.models import Case, Party, StaffAction, Verb


def record(
    actor: User | None,
    verb: Verb,
    detail: str = "",
    *,
    subject: User | None = None,
    case: Case | None = None,
    sanction: Sanction | None = None,
    parties: Mapping[int, int | None] | None = None,
    undoes: StaffAction | None = None,
    **trail: Any,
) -> None:
    """Called inside the action's own transaction, so that neither happens without the other.

    `parties` gives the change to each one's ratings, by user id. `StaffAction.trail` lists what `trail` may be.
    """
    subject = case.subject if case else subject
    subject_name = subject.name if subject else case.subject_name if case else ""
    old_name = (trail.get("before") or {}).get("name", "")
    entry = StaffAction.objects.create(
        verb=verb,
        actor=actor,
        actor_name=actor.name if actor else "",
        subject=subject,
        subject_name=subject_name,
        case_number=case.pk if case else None,
        sanction=sanction,
        sanction_kind=sanction.kind if sanction else "",
        until=sanction.ends_at if sanction and verb == Verb.IMPOSE else None,
        detail=detail,
        undoes=undoes,
        trail=trail,
        names=" ".join({fold(name) for name in [subject_name, old_name, *_spellings(actor, subject)] if name}),
    )
    Party.objects.bulk_create(Party(entry=entry, user_id=pk, change=change) for pk, change in (parties or {}).items())


def _spellings(*users: User | None) -> Iterable[str]:
    """A guest has a name in each language."""
    return (name for user in users if user for name in in_every_language(user.get_short_name).values())
