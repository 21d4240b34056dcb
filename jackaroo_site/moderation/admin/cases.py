from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from accounts.refusals import BadMessage
from games.models import Match, Player
from jackaroo_site.moderation.admin.desk import site
from jackaroo_site.moderation.admin.players import record_of
from jackaroo_site.moderation.admin.sections import Showing, Worksheet, staff
from jackaroo_site.moderation.admin.tables import without_cards
from jackaroo_site.moderation.forms import SanctionForm, cleaned
from jackaroo_site.moderation.models import Case, Entry
from jackaroo_site.moderation.selectors.reach import within_reach
from jackaroo_site.moderation.services import cases, corrections, sanctioning
from leaderboard import models as ladder

REPORTS_SHOWN = 50
MATCHES_SHOWN = 10


class ByStatus(Showing):
    tabs = {"open": pgettext_lazy("cases", "Open"), "closed": pgettext_lazy("cases", "Closed")}

    def queryset(self, request: HttpRequest, queryset: QuerySet[Case]) -> QuerySet[Case]:
        if self.value() == "open":
            return queryset.filter(status=Case.Status.OPEN).order_by("-severity", "-weight", "pk")
        return queryset.exclude(status=Case.Status.OPEN).order_by("-closed_at")


@admin.register(Case, site=site)
class Cases(Worksheet[Case]):
    slug, title, place = "cases", gettext_lazy("Cases"), 1
    list_filter = [ByStatus]
    player_path = "subject__"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        return Case.objects.filter(within_reach(staff(request), "subject")).select_related("subject", "claimed_by")

    def facts(self, request: HttpRequest, row: Case) -> dict[str, Any]:
        reports = row.reports.select_related("reporter").order_by("-pk")
        tables = Prefetch("match", without_cards(Match.objects.all()))
        return record_of(row.subject, but=row) | {
            "title": str(row),
            "case": row,
            "may_act": row.is_open and row.holder in {None, request.user},
            "has_action": cases.has_action(row),
            "reports": reports.prefetch_related(tables)[:REPORTS_SHOWN],
            "notes": row.notes.select_related("author").order_by("pk"),
            "entries": Entry.objects.filter(case_number=row.pk).order_by("pk"),
            "matches": _ranked_matches(row),
            "refund_days": corrections.REFUND_REACHES.days,
        }

    def act(self, request: HttpRequest, row: Case, button: str) -> str | None:
        actor, typed = staff(request), request.POST
        match button:
            case "claim":
                cases.claim(actor, row.pk)
            case "release":
                cases.release(actor, row.pk)
            case "note":
                cases.add_note(actor, row.pk, typed.get("note", ""))
            case "void":
                corrections.void_match(actor, row.pk, typed.get("match", "").replace("\0", ""))
                messages.success(request, _("The match is void."))
            case "refund":
                corrections.refund_victims(actor, row.pk)
                messages.success(request, _("The victims have their points back."))
            case "sanction" | "sanction_and_close":
                with transaction.atomic():
                    chosen = cleaned(SanctionForm(typed))
                    sanctioning.impose_in_case(actor, row.pk, reason=typed.get("reason", ""), **chosen)
                    if button == "sanction_and_close":
                        cases.close(actor, row.pk)
                messages.success(request, _("The sanction is in force."))
            case "close":
                cases.close(actor, row.pk)
                messages.success(request, _("The case is closed."))
            case _:
                raise BadMessage
        return self.url() if button in {"close", "sanction_and_close"} else None


def _ranked_matches(case: Case) -> QuerySet[Match]:
    voided = ladder.Entry.objects.filter(match=OuterRef("pk"), note=ladder.Entry.Note.VOIDED)
    seats = Prefetch("players", Player.objects.select_related("user").order_by("seat"))
    matches = without_cards(case.matches()).exclude(started_at=None).annotate(is_voided=Exists(voided))
    return matches.prefetch_related(seats).order_by("-pk")[:MATCHES_SHOWN]
