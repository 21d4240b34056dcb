from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django import template
from django.contrib.admin.views.main import PAGE_VAR, ChangeList
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from accounts.models import User
from accounts.selectors.sanctions import time_left
from games.models import Match
from games.phrases import EMOJI, PHRASES
from leaderboard.wording import moment, until
from moderation.models import REPORTABLE, Case, Notice, Reason, StaffAction, Verb, Word
from moderation.selectors import suspicions
from moderation.selectors.permissions import may_judge
from moderation.services import retention
from moderation.services.roles import Role

register = template.Library()
register.filter(time_left)
register.filter(moment)
register.filter(until)


@register.simple_tag
def current_notice() -> Notice | None:
    return Notice.objects.current().last()


@register.simple_tag
def report_reasons() -> Any:
    return REPORTABLE


@register.simple_tag
def days_kept() -> dict[str, int]:
    return retention.in_days()


@register.inclusion_tag("moderation/admin/parts/fair_play.html")
def fair_play(found: dict[str, Any]) -> dict[str, Any]:
    """Any honest game has moments that look telling, so they are shown only with evidence."""
    scenes = [] if found["strength"] == "none" else list(suspicions.scenes(found))
    return {"found": found, "scenes": scenes, "odds": f"{found['odds']:,}"}


@register.filter
def reason_label(reason: str) -> object:
    return Reason(reason).label


@register.simple_tag
def list_tabs(changelist: ChangeList) -> list[Any]:
    return [choice for spec in changelist.filter_specs for choice in spec.choices(changelist)]


@register.filter
def page(changelist: ChangeList, step: int) -> str:
    """The query of a neighbouring page, or nothing if there is none."""
    number = changelist.page_num + step
    return changelist.get_query_string({PAGE_VAR: number}) if number in changelist.paginator.page_range else ""


@register.filter
def said(line: dict[str, Any]) -> object:
    return line["text"] or {**PHRASES, **EMOJI}.get(line["phrase"], line["phrase"])


@register.filter
def detail_in_words(entry: StaffAction) -> object:
    return Role(entry.detail).label if entry.verb == Verb.APPOINT else entry.detail


@register.simple_tag(takes_context=True)
def player_link(context: template.Context, player: User | None, name: str = "") -> str:
    """To the player's page in admin, if the reader may open it."""
    shown = format_html("<bdi>{}</bdi>", name or player or _("Former player"))
    if not (player and may_judge(context["user"], player)):
        return shown
    return format_html('<a href="{}">{}</a>', reverse("admin:accounts_user_change", args=[player.pk]), shown)


@register.filter
def changes(entry: StaffAction) -> list[dict[str, object]]:
    """Each value that the action changed: its `old` and its `new`, in words."""
    before, after = (entry.trail.get(when) or {} for when in ("before", "after"))
    return [
        {"old": name in before and _value(name, before[name]), "new": name in after and _value(name, after[name])}
        for name in ("name", "role", "status", "answer", "text", "treatment", "place", "arabic", "english", "ends_at")
        if (name in before or name in after) and (before.get(name, ...) != after.get(name, ...))
    ]


def _value(name: str, value: Any) -> object:
    if name == "ends_at":
        return until(datetime.fromisoformat(value) if value else None)
    choices = {"role": Role, "status": Case.Status, "treatment": Word.Treatment, "place": Word.Place}
    return choices[name](value).label if name in choices else value


@register.filter
def table_kind(match: Match) -> str:
    kinds: dict[str, str] = {
        Match.Kind.PUBLIC: pgettext("table", "Public"),
        Match.Kind.BOTS: pgettext("table", "With bots"),
        Match.Kind.PRIVATE: pgettext("table", "Private"),
        Match.Kind.RANKED: pgettext("table", "Ranked"),
        Match.Kind.SOLO: _("The ladder of bots"),
        Match.Kind.CLUB: pgettext("table", "Club"),
        Match.Kind.CLUB_NIGHT: pgettext("table", "Club"),
        Match.Kind.TOURNAMENT: pgettext("table", "Tournament"),
        Match.Kind.PUBLIC_CUP: pgettext("table", "Tournament"),
    }
    return kinds[match.kind]


@register.filter
def moves_in_words(evidence: dict[str, Any]) -> list[dict[str, Any]]:
    return list(_moves(evidence))


def _moves(evidence: dict[str, Any]) -> Iterator[dict[str, Any]]:
    names = {player["seat"]: player["name"] for player in evidence["players"]}
    before = None
    for fact in evidence["moves"]:
        legs = fact.get("legs", [])
        notes = [
            fact["type"] == "fold" and _("Folded"),
            fact.get("kind") == "burn" and _("Burn"),
            fact.get("kind") == "strike" and _("Strike"),
            *(
                _("Killed a marble of %(name)s") % {"name": names[hit["colour"]]}
                for leg in legs
                for hit in leg["kills"]
            ),
            fact.get("by") == "clock" and _("Ran out of time"),
            fact.get("by") == "stand_in" and _("A bot stood in"),
        ]
        yield {
            "seat": fact["seat"],
            "name": names[fact["seat"]],
            "cards": fact.get("cards") or [fact["card"]],
            "path": "  ".join(f"{leg['from']}→{leg['to']}".replace("home", "⌂") for leg in legs),
            "notes": list(filter(None, notes)),
            "seconds": fact["at"] - before if "at" in fact and before is not None else None,
        }
        before = fact.get("at", before)


@register.inclusion_tag("games/card.html")
def playing_card(card: str) -> dict[str, str]:
    return {"rank": "★", "suit": "X"} if card.startswith("X") else {"rank": card[:-1], "suit": card[-1]}


@register.filter
def card_face(card: str) -> str:
    return "★" if card.startswith("X") else card[:-1] + dict(zip("SHDC", "♠♥♦♣", strict=True))[card[-1]]
