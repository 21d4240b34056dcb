from typing import Any

from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from accounts.models import User
from accounts.refusals import BadMessage
from games.forms.room import ChosenForm
from games.models import Match, Player
from leaderboard import models as ladder
from moderation.admin.admin_site import site
from moderation.admin.log import entries_for
from moderation.admin.players import confirm, grounds_of, record_of
from moderation.admin.sections import Showing, Worksheet, staff
from moderation.admin.tables import without_cards
from moderation.forms import SanctionForm, cleaned
from moderation.models import Case, Reason
from moderation.selectors import suspicions
from moderation.selectors.permissions import may_judge, within_sight
from moderation.services import cases, corrections, sanctioning, titles

REPORTS_SHOWN = 50
MATCHES_SHOWN = 10
ABOUT_PLAY = {Reason.CHEATING, *suspicions.REASONS.values()}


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
        return Case.objects.filter(within_sight(staff(request))).select_related("subject", "claimed_by")

    def facts(self, request: HttpRequest, row: Case) -> dict[str, Any]:
        reports = row.reports.select_related("reporter").order_by("-pk")
        tables = Prefetch("match", without_cards(Match.objects.all()))
        may_act = row.is_open and row.holder in {None, request.user}
        outranks = may_judge(staff(request), row.subject)
        is_about_play = not row.reasons or not ABOUT_PLAY.isdisjoint(row.reasons)
        owed = corrections.changes_in(corrections.refundable(row))
        return record_of(row.subject, but=row) | {
            "title": str(row),
            "case": row,
            "may_act": may_act,
            "outranks": outranks,
            "may_correct": outranks and (may_act or row.status == Case.Status.UPHELD),
            "open_case": row.subject and row.subject.cases.filter(status=Case.Status.OPEN).first(),
            "has_action": cases.has_action(row),
            "reports": reports.prefetch_related(tables)[: None if "all" in request.GET else REPORTS_SHOWN],
            "report_count": reports.count(),
            "notes": row.notes.select_related("author").order_by("pk"),
            "entries": entries_for(staff(request)).filter(case_number=row.pk).order_by("pk"),
            "checks": is_about_play and row.subject and suspicions.so_far(row.subject),
            "matches": _ranked_matches(row),
            "refund_days": corrections.REFUND_REACHES.days,
            "owed": {"players": len(owed), "points": -sum(owed.values())},
        }

    def player_of(self, row: Case) -> User | None:
        return row.subject

    def grounds(self, row: Case, button: str | None = None) -> dict[str, object]:
        if button in {"claim", "release", "note"}:
            return {}
        facts = grounds_of(row.subject) | {
            "case": row.status,
            "reports": list(row.reports.order_by("pk").values_list("pk", flat=True)),
            "notes": row.notes.count(),
        }
        if button in {None, "refund"}:
            facts["losses"] = list(corrections.refundable(row).values_list("pk", flat=True))
        return facts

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
            case "remove_title":
                titles.remove(actor, row.pk, cleaned(ChosenForm(typed))["id"])
                messages.success(request, _("The name has been removed."))
            case "refund":
                corrections.refund_victims(actor, row.pk)
                messages.success(request, _("The victims have their points back."))
            case "sanction" | "sanction_and_close":
                chosen = cleaned(SanctionForm(typed))
                sanction = sanctioning.impose_in_case(actor, row.pk, reason=typed.get("reason", ""), **chosen)
                if button == "sanction_and_close":
                    cases.close(actor, row.pk)
                confirm(request, sanction)
            case "reopen":
                cases.reopen(actor, row.pk)
                messages.success(request, _("The case is open again."))
            case "close":
                cases.close(actor, row.pk)
                messages.success(request, _("The case is closed."))
            case _:
                raise BadMessage
        # After a sanction, the page stays while there are ranked matches to put right.
        is_done = button == "close" or (button == "sanction_and_close" and not row.matches().exists())
        return self.url() if is_done else None


def _ranked_matches(case: Case) -> QuerySet[Match]:
    """The latest, and any others that a fair-play flag rests on."""
    voided = ladder.RatingChange.objects.filter(match=OuterRef("pk"), note=ladder.RatingChange.Note.VOIDED).reversals()
    seats = Prefetch("players", Player.objects.select_related("user").order_by("seat"))
    matches = without_cards(case.matches()).exclude(started_at=None)
    flags = case.reports.filter(reason__in=suspicions.REASONS.values()).values_list("evidence", flat=True)
    flagged = [game["code"] for evidence in flags for game in evidence["fair_play"]["games"]]
    matches = matches.filter(Q(pk__in=matches.order_by("-pk").values("pk")[:MATCHES_SHOWN]) | Q(code__in=flagged))
    staked = ladder.Stake.objects.filter(match=OuterRef("pk")).exclude(win=0)
    matches = matches.annotate(is_voided=Exists(voided), has_stakes=Exists(staked))
    return matches.prefetch_related(seats).order_by("-pk")
