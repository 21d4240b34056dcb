"""Reading the action log."""

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from accounts.models import User
from accounts.names import fold
from accounts.text import one_line, plain
from moderation.models import Case, Party, StaffAction, Verb
from moderation.selectors.permissions import within_sight


def entries_for(actor: User) -> QuerySet[StaffAction]:
    """The newest first, with all that a row shows."""
    visible = StaffAction.objects.filter(within_sight(actor) | Q(verb=Verb.APPOINT))
    visible = visible.annotate(has_case=Exists(Case.objects.filter(pk=OuterRef("case_number"))))
    parties = Prefetch("parties", Party.objects.select_related("user"))
    return visible.select_related("subject", "undone_by").prefetch_related(parties).order_by("-pk")


def matching(text: str) -> Q:
    """By the name, then or now, of the moderator or of any player touched; by the reason; or by a case's number."""
    key, number = fold(text), plain(text).removeprefix("#")
    touched = Party.objects.filter(user__name_key__contains=key).values("entry")
    found = Q(names__contains=key) | Q(actor__name_key__contains=key) | Q(subject__name_key__contains=key)
    found |= Q(pk__in=touched) | Q(detail__icontains=one_line(text))
    return found | Q(case_number=int(number)) if number.isdecimal() and len(number) < 18 else found
