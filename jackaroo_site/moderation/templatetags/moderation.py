from collections.abc import Iterator
from typing import Any

from django import template
from django.contrib.admin.views.main import PAGE_VAR, ChangeList
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from accounts.selectors.sanctions import time_left
from games.models import Match
from games.phrases import EMOJI, PHRASES
from jackaroo_site.moderation.models import Entry, Notice, Verb
from jackaroo_site.moderation.models.case import REPORTABLE
from jackaroo_site.moderation.services import retention
from jackaroo_site.moderation.services.roles import Role

register = template.Library()
register.filter(time_left)


@register.simple_tag
def current_notice() -> Notice | None:
    return Notice.objects.current().last()


@register.simple_tag
def report_reasons() -> Any:
    return REPORTABLE


@register.simple_tag
def days_kept() -> dict[str, int]:
    return retention.in_days()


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
def detail_in_words(entry: Entry) -> object:
    return Role(entry.detail).label if entry.verb == Verb.APPOINT else entry.detail


@register.filter
def table_kind(match: Match) -> str:
    kinds: dict[str, str] = {
        Match.Kind.PUBLIC: pgettext("table", "Public"),
        Match.Kind.BOTS: pgettext("table", "With bots"),
        Match.Kind.PRIVATE: pgettext("table", "Private"),
        Match.Kind.RANKED: pgettext("table", "Ranked"),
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


@register.filter
def card_face(card: str) -> str:
    return "★" if card.startswith("X") else card[:-1] + dict(zip("SHDC", "♠♥♦♣", strict=True))[card[-1]]
