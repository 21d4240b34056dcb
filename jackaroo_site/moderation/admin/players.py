from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from accounts.models import User
from accounts.models.sanction import Sanction
from accounts.refusals import BadMessage
from jackaroo_site.moderation.admin.desk import site
from jackaroo_site.moderation.admin.sections import Showing, Worksheet, staff
from jackaroo_site.moderation.forms import HOURS, SanctionForm, cleaned
from jackaroo_site.moderation.models import Case
from jackaroo_site.moderation.selectors.reach import within_reach
from jackaroo_site.moderation.services import roles, sanctioning

SHOWN = 20


def record_of(user: User | None, *, but: Case | None = None) -> dict[str, Any]:
    """A player's past, and the choices of the form that adds to it."""
    choices: dict[str, Any] = {"kinds": Sanction.Kind.choices, "lengths": HOURS}
    if user is None:
        return choices
    return choices | {
        "player": user,
        "sanctions": user.sanctions.select_related("appeal").order_by("-pk")[:SHOWN],
        "other_cases": user.cases.exclude(pk=but.pk if but else 0).order_by("-pk")[:SHOWN],
    }


class ByKind(Showing):
    tabs = {"accounts": pgettext_lazy("players", "Accounts"), "guests": pgettext_lazy("players", "Guests")}

    def __init__(self, request: HttpRequest, *args: Any) -> None:
        if staff(request).is_superuser:
            self.tabs = self.tabs | {"staff": pgettext_lazy("players", "Moderators")}  # type: ignore[misc]
        super().__init__(request, *args)

    def queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> QuerySet[User]:
        if self.value() == "staff":
            return queryset.filter(is_staff=True)
        return queryset.exclude(nickname="") if self.value() == "guests" else queryset.filter(nickname="")


@admin.register(User, site=site)
class Players(Worksheet[User]):
    slug, title, place = "players", gettext_lazy("Players"), 3
    list_filter = [ByKind]
    player_path = ""

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.filter(within_reach(staff(request))).order_by("-pk")

    def facts(self, request: HttpRequest, row: User) -> dict[str, Any]:
        return record_of(row) | {"title": row.name}

    def act(self, request: HttpRequest, row: User, button: str) -> None:
        if button == "sanction":
            chosen = cleaned(SanctionForm(request.POST))
            sanctioning.impose(staff(request), row, reason=request.POST.get("reason", ""), **chosen)
            messages.success(request, _("The sanction is in force."))
        elif button in roles.Role.values:
            roles.appoint(staff(request), row, button)
        else:
            raise BadMessage
