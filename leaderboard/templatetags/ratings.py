from typing import Any

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from accounts.access import is_registered
from accounts.models import User
from games.models import Match
from games.services import rematches
from games.wording import GAME_NAMES
from leaderboard import chart, tiers, wording
from leaderboard.selectors import careers
from leaderboard.services import stakes

register = template.Library()

register.filter("tier", tiers.tier_of)
register.filter("tier_above", tiers.tier_above)
register.filter("season_name", wording.season_name)
register.filter("plot", chart.plot)


@register.filter
def rules_name(rule_set: str) -> str:
    return str(GAME_NAMES[rule_set])


@register.filter
def signed(change: int) -> str:
    return f"{change:+}".replace("-", "\N{MINUS SIGN}")


@register.simple_tag
def tier_badge(tier: tiers.Tier, *, named: bool = True) -> SafeString:
    """`named` is false where the tier's name stands beside it."""
    name = tier.name if named else ""
    source = static(f"leaderboard/tiers/{tier.key}.svg")
    return format_html('<img class="tier" src="{}" alt="{}" title="{}" width="32" height="32">', source, name, name)


@register.simple_tag
def stakes_at(match: Match, viewer: User) -> dict[str, Any]:
    """For a waiting room: each sitter's rating, and what the viewer has at stake in their seat or a free one."""
    may_sit = not match.rated or is_registered(viewer)
    if not (match.rated and match.is_waiting):
        return {"may_sit": may_sit}
    users = [match.seats[seat].user if seat in match.seats else None for seat in match.rules.seats]
    if may_sit and viewer not in users and None in users:
        users[users.index(None)] = viewer
    shown = stakes.foresee(users, match.rules.game)
    return {
        "may_sit": may_sit,
        "seats": [(seat, shown[seat]) for seat in match.seats],
        "own": shown[users.index(viewer)] if viewer in users else None,
        "is_exact": None not in users,
    }


@register.simple_tag
def rematch_stakes(match: Match, viewer: User) -> int | None:
    """The most that it could win or lose, if it may be rated."""
    return careers.most_at_stake(viewer)[match.rules.game] if rematches.may_be_rated(match) else None


@register.inclusion_tag("leaderboard/profile.html")
def honours_of(user: User) -> dict[str, Any]:
    return {"subject": user, **careers.honours(user)._asdict()}
