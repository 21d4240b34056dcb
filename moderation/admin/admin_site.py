"""The moderators' admin site, and its first page: the site at a glance."""

from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from allauth.mfa.utils import is_mfa_enabled
from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Min, Q
from django.db.models.functions import TruncDate
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, include, path, reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.generic import RedirectView

from accounts.access import is_registered
from accounts.models import Lease, User
from games.models import Match, Player
from leaderboard.selectors.queue import searching
from moderation.admin.sections import Section, staff
from moderation.models import Appeal, Case
from moderation.selectors.permissions import left_to_the_host, within_reach, within_sight

DAYS = 14
DAYS_KEPT_SECONDS = 60


class Day(NamedTuple):
    date: date
    matches: int
    abandoned: int


def _waiting_for(actor: User) -> dict[str, Any]:
    cases = Case.objects.filter(within_sight(actor), status=Case.Status.OPEN)
    appeals = Appeal.objects.filter(within_reach(actor, "sanction__user"), status=Appeal.Status.WAITING)
    return {
        "cases": cases.aggregate(count=Count("pk"), oldest=Min("opened_at")),
        "appeals": appeals.aggregate(count=Count("pk"), oldest=Min("made_at")),
    }


def _activity() -> dict[str, Any]:
    """A guest has no socket but the table's, so counts as online only while seated."""
    with_a_page = Lease.objects.filter(expires_at__gt=timezone.now()).values("user")
    seated = Player.objects.filter(match__ended_at=None, user__isnull=False).exclude(socket="").values("user")
    days: list[Day] = cache.get_or_set("dashboard:days", _days, DAYS_KEPT_SECONDS) or []
    played = sum(day.matches for day in days)
    return {
        "online": with_a_page.union(seated).count(),
        "tables": Match.objects.live().count(),
        "searching": searching().count(),
        "days": days,
        "busiest": max(1, *(day.matches for day in days)),
        "abandon_rate": round(100 * sum(day.abandoned for day in days) / played) if played else 0,
    }


def _days() -> list[Day]:
    """Matches that were dealt, by the day that they ended. One is abandoned if all left it, or a ranked player did."""
    dates = [timezone.localdate() - timedelta(days=back) for back in reversed(range(DAYS))]
    ended = Match.objects.filter(ended_at__gte=timezone.make_aware(datetime.combine(dates[0], time.min)))
    by_day = ended.exclude(started_at=None).values_list(TruncDate("ended_at"))
    walked_out = Player.objects.filter(match__in=ended.with_policy("strict_attendance")).exclude(abandoned="")
    left = Q(status=Match.Status.ABANDONED) | Q(pk__in=walked_out.values("match"))
    counts = {day: (total, gone) for day, total, gone in by_day.annotate(n=Count("pk"), gone=Count("pk", filter=left))}
    return [Day(day, *counts.get(day, (0, 0))) for day in dates]


class ModerationAdminSite(admin.AdminSite):
    def sections(self) -> list[Section[Any]]:
        ours = (section for section in self._registry.values() if isinstance(section, Section))
        return sorted(ours, key=lambda section: section.place)

    def get_urls(self) -> list[URLResolver | URLPattern]:
        """Admin's own forms for passwords would get round allauth, and its `r/` redirects give away tables' codes."""
        return [
            path("", self.admin_view(self.index), name="index"),
            path("login/", self.login, name="login"),
            path("logout/", RedirectView.as_view(pattern_name="account_logout"), name="logout"),
            *(path(f"{section.slug}/", include(section.urls)) for section in self.sections()),
        ]

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        """It takes no password, so allauth's rate limits and second step cannot be avoided."""
        if not is_registered(request.user):
            return redirect_to_login(request.GET.get("next", reverse("admin:index")))
        if not self.has_permission(request):
            raise PermissionDenied
        return redirect("admin:index")

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        waiting = _waiting_for(staff(request))
        tabs = [
            {"url": section.url(), "title": section.title, "count": waiting.get(section.slug, {}).get("count")}
            for section in self.sections()
            if section.has_view_permission(request)
        ]
        return {"tabs": tabs, "waiting": waiting}

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        context = self.each_context(request) | _activity()
        context |= {"title": _("Overview"), "two_factor": is_mfa_enabled(request.user)}
        context["has_unread_cases"] = staff(request).is_superuser and left_to_the_host().exists()
        return TemplateResponse(request, "moderation/admin/dashboard.html", context)


site = ModerationAdminSite()
