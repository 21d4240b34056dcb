import csv

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from jackaroo_site.moderation.admin.desk import site
from jackaroo_site.moderation.admin.sections import Section, staff
from jackaroo_site.moderation.models import Entry, Verb
from jackaroo_site.moderation.selectors.reach import within_reach
from jackaroo_site.moderation.services import log

COLUMNS = ("at", "actor_name", "verb", "subject_name", "case_number", "sanction_kind", "until", "detail")
MOST_EXPORTED = 20_000


@admin.register(Entry, site=site)
class Log(Section[Entry]):
    """A list only: it has no page that could edit or delete, for a superuser either."""

    slug, title, place = "log", gettext_lazy("Action log"), 8
    player_path = "subject__"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entry]:
        visible = within_reach(staff(request), "subject") | Q(verb=Verb.APPOINT)
        return Entry.objects.filter(visible).order_by("-pk")

    def get_urls(self) -> list[URLPattern]:
        export = self.admin_site.admin_view(require_POST(self.export))
        return [path("export/", export, name="export_log"), *super().get_urls()]

    def export(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        log.record(staff(request), Verb.EXPORT)
        headers = {"Content-Disposition": 'attachment; filename="moderation-log.csv"'}
        response = HttpResponse("\ufeff", "text/csv; charset=utf-8", headers=headers)  # Or Excel garbles Arabic.
        rows = self.get_queryset(request).values_list(*COLUMNS)[:MOST_EXPORTED]
        csv.writer(response, quoting=csv.QUOTE_ALL).writerows([COLUMNS, *(map(_as_text, row) for row in rows)])
        return response


def _as_text(value: object) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = "" if value is None else str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else text
