from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from accounts.models import Sanction, User
from accounts.refusals import BadMessage
from accounts.text import wait_in_words
from moderation.admin.admin_site import site
from moderation.admin.sections import Showing, Worksheet, staff
from moderation.forms import HOURS, SanctionForm, cleaned
from moderation.models import Case
from moderation.selectors.permissions import within_reach
from moderation.services import cases, roles, sanctioning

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


def grounds_of(user: User | None) -> dict[str, object]:
    """What any decision about a player rests on."""
    return {
        "player": user and (user.username, user.nickname, roles.role_of(user)),
        "sanctions": user and list(user.sanctions.order_by("pk").values_list("pk", "lifted_at")),
    }


def confirm(request: HttpRequest, sanction: Sanction) -> None:
    """Says what was imposed, on whom and for how long."""
    name = sanction.old_name or (sanction.user.name if sanction.user else _("Former player"))
    parts = [str(sanction), f"\u2068{name}\u2069"]
    if sanction.kind not in Sanction.DEMANDS:
        parts.append(wait_in_words(sanction.ends_at - sanction.imposed_at) if sanction.ends_at else _("No end"))
    messages.success(request, f"{_('The sanction is in force.')} {' · '.join(parts)}")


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
        return record_of(row) | {"title": row.name, "open_case": row.cases.filter(status=Case.Status.OPEN).first()}

    def grounds(self, row: User, button: str | None = None) -> dict[str, object]:
        return {} if button == "open" else grounds_of(row)

    def act(self, request: HttpRequest, row: User, button: str) -> str | None:
        if button == "open":
            return cases.open_for(staff(request), row).get_absolute_url()
        if button == "sanction":
            chosen = cleaned(SanctionForm(request.POST))
            confirm(request, sanctioning.impose(staff(request), row, reason=request.POST.get("reason", ""), **chosen))
        elif button in roles.Role.values:
            roles.appoint(staff(request), row, button)
            messages.success(request, _("Done."))
        else:
            raise BadMessage
        return None
