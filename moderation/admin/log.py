"""Reading, exporting and undoing from the action log."""

import csv
import json

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from accounts import names, refusals
from accounts.addresses import next_page
from accounts.models import User
from accounts.refusals import Refusal
from accounts.text import one_line, plain
from moderation.admin.admin_site import site
from moderation.admin.sections import Section, staff
from moderation.models import Case, Party, StaffAction, Verb
from moderation.selectors.permissions import within_sight
from moderation.services import log, undoing

COLUMNS = ("at", "actor_name", "verb", "subject_name", "case_number", "sanction_kind", "until", "detail")
TRAIL = ("players", "tables", "before", "after")
MOST_EXPORTED = 20_000


@admin.register(StaffAction, site=site)
class Log(Section[StaffAction]):
    """A list only: it has no page that could edit or delete, for a superuser either."""

    slug, title, place = "log", gettext_lazy("Action log"), 8
    player_path = "subject__"

    def get_queryset(self, request: HttpRequest) -> QuerySet[StaffAction]:
        return entries_for(staff(request))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[StaffAction], search_term: str
    ) -> tuple[QuerySet[StaffAction], bool]:
        return queryset.filter(_matching(search_term)) if names.fold(search_term) else queryset, False

    def get_urls(self) -> list[URLPattern]:
        export = self.admin_site.admin_view(require_POST(self.export))
        undo = self.admin_site.admin_view(require_POST(self.undo))
        return [
            path("export/", export, name="export_log"),
            path("<int:entry_id>/undo/", undo, name="undo"),
            *super().get_urls(),
        ]

    def undo(self, request: HttpRequest, entry_id: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        entry = get_object_or_404(self.get_queryset(request), pk=entry_id)
        try:
            undoing.undo(staff(request), entry.pk)
            messages.success(request, _("It is undone."))
        except Refusal as refusal:
            refusals.tell(request, refusal)
        return redirect(next_page(request) or self.url())

    def export(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        log.record(staff(request), Verb.EXPORT)
        headers = {"Content-Disposition": 'attachment; filename="moderation-log.csv"'}
        response = HttpResponse("\ufeff", "text/csv; charset=utf-8", headers=headers)  # Or Excel garbles Arabic.
        writer = csv.writer(response, quoting=csv.QUOTE_ALL)
        writer.writerow([*COLUMNS, *TRAIL])
        for entry in self.get_queryset(request)[:MOST_EXPORTED].iterator(500):
            writer.writerow(map(_as_text, [*(getattr(entry, column) for column in COLUMNS), *_trail(entry)]))
        return response


def _trail(entry: StaffAction) -> list[str]:
    players = (f"{party.user or '?'} {party.change or 0:+d}" for party in entry.parties.all())
    values = (entry.trail.get(when) for when in ("before", "after"))
    tables = " ".join(map(str, entry.trail.get("matches", [])))
    return ["; ".join(players), tables, *(json.dumps(each, ensure_ascii=False) if each else "" for each in values)]


def _as_text(value: object) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = "" if value is None else str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else text


def entries_for(actor: User) -> QuerySet[StaffAction]:
    """The newest first, with all that a row shows."""
    visible = StaffAction.objects.filter(within_sight(actor) | Q(verb=Verb.APPOINT))
    visible = visible.annotate(has_case=Exists(Case.objects.filter(pk=OuterRef("case_number"))))
    parties = Prefetch("parties", Party.objects.select_related("user"))
    return visible.select_related("subject", "undone_by").prefetch_related(parties).order_by("-pk")


def _matching(text: str) -> Q:
    """By the name, then or now, of the moderator or of any player touched; by the reason; or by a case's number."""
    key, number = names.fold(text), plain(text).removeprefix("#")
    touched = Party.objects.filter(user__name_key__contains=key).values("entry")
    found = Q(names__contains=key) | Q(actor__name_key__contains=key) | Q(subject__name_key__contains=key)
    found |= Q(pk__in=touched) | Q(detail__icontains=one_line(text))
    return found | Q(case_number=int(number)) if number.isdecimal() and len(number) < 18 else found
