from collections.abc import Iterable
from typing import Any

from django import template
from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language_bidi

from games import lettering, wording
from games.engine import RuleSet
from games.engine.notation import read_position
from games.house_rules import HouseRule
from games.layout import Layout, Point
from games.learning import diagrams

register = template.Library()


@register.inclusion_tag("games/diagram.html")
def diagram(position: str, result: str = "", caption: str = "", close_up: bool = True) -> dict[str, Any]:
    """Without a caption the picture is decoration."""
    return {"diagram": diagrams.diagram(position, result, close_up=close_up), "caption": caption}


@register.inclusion_tag("games/rules/house_rule.html")
def house_rule_picture(rule: HouseRule) -> dict[str, Any]:
    """The card, over its move. A strike moves nothing, so it is shown with cards alone."""
    position, *result = rule.example
    (card,) = read_position(position).hand
    drawn = diagrams.diagram(position, *result, close_up=True) if result else None
    return {"rule": rule, "diagram": drawn, "rank": card[:-1], "suit": card[-1]}


@register.inclusion_tag("games/card_table.html")
def card_table(rules: RuleSet) -> dict[str, Any]:
    powers = wording.long_powers(rules)
    plain = [
        rank for rank, found in rules.powers.items() if found == (("forward", int(rank) if rank.isdigit() else 0),)
    ]
    special: dict[tuple[str, str], list[str]] = {}
    for rank in (rank for rank in rules.powers if rank not in plain):
        if rank in rules.red_powers:
            special |= {(rank, "SC"): powers[rank], (rank, "HD"): powers[f"red {rank}"]}
        else:
            special[rank, ""] = powers[rank]
    return {"special": special, "plain": plain}


@register.simple_tag
def calls_are_relayed() -> bool:
    return bool(settings.JACKAROO_RELAY or settings.JACKAROO_RELAY_ONLY)


@register.filter
def rule_set_name(rules: RuleSet) -> str:
    return str(wording.RULE_SET_NAMES[rules.name])


@register.filter
def game_name(rules: RuleSet) -> str:
    return str(wording.GAME_NAMES[rules.game])


@register.filter
def points(line: Iterable[Point]) -> str:
    return " ".join(f"{x},{y}" for x, y in line)


@register.filter
def holes(plan: Layout) -> str:
    """Every hole as one path of dots, which is far less for a phone to lay out than 108 circles."""
    spots = [*plan.track, *(spot for side in plan.sides for spot in side.safe + side.home)]
    return "".join(f"M{x} {y}h0" for x, y in spots)


@register.filter
def turned(side: int, bottom: int | str) -> int:
    return (side + int(bottom or 0)) % 4


@register.filter
def seat_on(side: int, plan: Layout) -> int:
    return side % len(plan.sides)


@register.simple_tag
def picture_text(
    text: object, x: int, y: int, size: int, style: str = "", anchor: str = "start", room: int = 620
) -> SafeString:
    """A line of a picture to share, at most `room` wide, for a group that is mirrored in Arabic."""
    rtl = get_language_bidi()
    line = lettering.set_line(str(text), size, room, rtl=rtl, bold=style != "soft")
    start = x - line.width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
    across, left = (-line.scale, start + line.width) if rtl else (line.scale, start)
    title = "".join(filter(str.isprintable, str(text)))  # XML has no place for some characters.
    matrix = f"{across:.5f} 0 0 {-line.scale:.5f} {left:.1f} {y}"
    return format_html(
        '<path transform="matrix({})" class="{}" d="{}"><title>{}</title></path>', matrix, style, line.path, title
    )
