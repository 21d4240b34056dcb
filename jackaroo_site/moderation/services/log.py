from accounts.models import Sanction, User
from jackaroo_site.moderation.models import Case, Entry, Verb


def record(
    actor: User | None,
    verb: Verb,
    detail: str = "",
    *,
    subject: User | None = None,
    case: Case | None = None,
    sanction: Sanction | None = None,
) -> None:
    """Called inside the action's own transaction, so that neither happens without the other."""
    subject = case.subject if case else subject
    Entry.objects.create(
        verb=verb,
        actor=actor,
        actor_name=actor.name if actor else "",
        subject=subject,
        subject_name=subject.name if subject else case.subject_name if case else "",
        case_number=case.pk if case else None,
        sanction_kind=sanction.kind if sanction else "",
        until=sanction.ends_at if sanction and verb == Verb.IMPOSE else None,
        detail=detail,
    )
