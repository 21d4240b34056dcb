from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from accounts.models import Sanction, User
from accounts.refusals import BadMessage
from moderation.admin.admin_site import site
from moderation.admin.players import confirm, grounds_of, record_of
from moderation.admin.sections import Showing, Worksheet, staff
from moderation.models import Appeal
from moderation.selectors.permissions import within_reach
from moderation.services import appeals, sanctioning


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


def _facts(sanction: Sanction) -> dict[str, Any]:
    return record_of(sanction.user) | {
        "sanction": sanction,
        "copies": sanction.copies.filter(lifted_at=None).count(),
        "can_impose_again": sanctioning.can_impose_again(sanction),
    }


def _grounds(sanction: Sanction) -> dict[str, object]:
    """The reason for lifting is also the answer to an appeal, so one that has just come in must be seen."""
    return {
        "sanctions": (sanction.lifted_at, grounds_of(sanction.user)["sanctions"]),
        "appeal": list(Appeal.objects.filter(sanction=sanction).values_list("status", "answer")),
    }


def _reverse(request: HttpRequest, sanction: Sanction, button: str) -> None:
    if button == "again":
        confirm(request, sanctioning.impose_again(staff(request), sanction))
    elif button == "reopen" and hasattr(sanction, "appeal"):
        appeals.reopen(staff(request), sanction.appeal.pk)
        messages.success(request, _("The appeal is waiting for an answer again."))
    else:
        raise BadMessage


@admin.register(Sanction, site=site)
class Sanctions(Worksheet[Sanction]):
    slug, title, place = "sanctions", gettext_lazy("Sanctions"), 4
    list_filter = [ByForce]
    player_path = "user__"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Sanction]:
        found = Sanction.objects.filter(within_reach(staff(request), "user"))
        return found.select_related("user", "appeal").order_by("-pk")

    def facts(self, request: HttpRequest, row: Sanction) -> dict[str, Any]:
        return _facts(row) | {"title": str(row)}

    def player_of(self, row: Sanction) -> User | None:
        return row.user

    def grounds(self, row: Sanction, button: str | None = None) -> dict[str, object]:
        return _grounds(row)

    def act(self, request: HttpRequest, row: Sanction, button: str) -> None:
        if button != "lift":
            _reverse(request, row, button)
            return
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
        return _facts(row.sanction) | {"title": str(row), "appeal": row}

    def player_of(self, row: Appeal) -> User | None:
        return row.sanction.user

    def grounds(self, row: Appeal, button: str | None = None) -> dict[str, object]:
        return _grounds(row.sanction)

    def act(self, request: HttpRequest, row: Appeal, button: str) -> str | None:
        if button not in {"grant", "refuse"}:
            _reverse(request, row.sanction, button)
            return None
        appeals.decide(staff(request), row.pk, request.POST.get("answer", ""), granted=button == "grant")
        messages.success(request, _("The sanction is lifted.") if button == "grant" else _("The sanction stands."))
        return self.url()
