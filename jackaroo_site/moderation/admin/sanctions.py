from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from accounts.models.sanction import Sanction
from accounts.refusals import BadMessage
from jackaroo_site.moderation.admin.desk import site
from jackaroo_site.moderation.admin.players import record_of
from jackaroo_site.moderation.admin.sections import Showing, Worksheet, staff
from jackaroo_site.moderation.models import Appeal
from jackaroo_site.moderation.selectors.reach import within_reach
from jackaroo_site.moderation.services import appeals, sanctioning


class ByForce(Showing):
    tabs = {"current": pgettext_lazy("sanctions", "In force"), "all": pgettext_lazy("sanctions", "All")}

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.in_force() if self.value() == "current" else queryset


class ByAnswer(Showing):
    tabs = {"waiting": pgettext_lazy("appeals", "Waiting"), "answered": pgettext_lazy("appeals", "Answered")}

    def queryset(self, request: HttpRequest, queryset: QuerySet[Appeal]) -> QuerySet[Appeal]:
        if self.value() == "waiting":
            return queryset.filter(status=Appeal.Status.WAITING).order_by("pk")
        return queryset.exclude(status=Appeal.Status.WAITING).order_by("-pk")


@admin.register(Sanction, site=site)
class Sanctions(Worksheet[Sanction]):
    slug, title, place = "sanctions", gettext_lazy("Sanctions"), 4
    list_filter = [ByForce]
    player_path = "user__"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Sanction]:
        found = Sanction.objects.filter(within_reach(staff(request), "user"))
        return found.select_related("user", "appeal").order_by("-pk")

    def facts(self, request: HttpRequest, row: Sanction) -> dict[str, Any]:
        return record_of(row.user) | {"title": str(row), "sanction": row}

    def act(self, request: HttpRequest, row: Sanction, button: str) -> None:
        if button != "lift":
            raise BadMessage
        sanctioning.lift(staff(request), row, request.POST.get("reason", ""))
        messages.success(request, _("The sanction is lifted."))


@admin.register(Appeal, site=site)
class Appeals(Worksheet[Appeal]):
    slug, title, place = "appeals", gettext_lazy("Appeals"), 2
    list_filter = [ByAnswer]
    player_path = "sanction__user__"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Appeal]:
        return Appeal.objects.filter(within_reach(staff(request), "sanction__user")).select_related("sanction__user")

    def facts(self, request: HttpRequest, row: Appeal) -> dict[str, Any]:
        return record_of(row.sanction.user) | {"title": str(row), "appeal": row, "sanction": row.sanction}

    def act(self, request: HttpRequest, row: Appeal, button: str) -> str:
        if button not in {"grant", "refuse"}:
            raise BadMessage
        appeals.decide(staff(request), row.pk, request.POST.get("answer", ""), granted=button == "grant")
        messages.success(request, _("The sanction is lifted.") if button == "grant" else _("The sanction stands."))
        return self.url()
