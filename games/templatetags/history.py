from datetime import datetime
from typing import NamedTuple

from django import template
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext, ngettext, pgettext

from games import engine
from games.forms.history import OUTCOME_NAMES
from games.house_rules import house_differences
from games.models import Match, Player, Result

register = template.Library()


class Side(NamedTuple):
    players: list[Player]
    points: int
    won: bool


@register.filter
def outcome_name(result: Result) -> str:
    was_taken_back = result.outcome == Result.Outcome.ABANDONED and result.match.winner is not None
    if result.match.status == Match.Status.VOID or was_taken_back:
        return pgettext("result", "Called off")
    return str(OUTCOME_NAMES[result.outcome])


@register.filter
def rating_change(result: Result) -> str:
    change = (result.match.seats[result.seat].rating or {}).get("change")
    return "" if not change else f"{change:+d}".replace("-", "\N{MINUS SIGN}")


@register.filter
def accuracy(result: Result) -> str:
    """For a result from `page_of`."""
    summary = getattr(result.match, "summary", None)
    found = summary[result.seat]["accuracy"] if summary else None
    return "" if found is None else f"{found:.0f}%"


@register.filter
def teams_from(match: Match, seat: engine.Seat) -> list[Side]:
    """Both teams, starting with this seat."""
    assert match.snapshot
    sides = []
    for first in (seat, engine.team_of(seat + 1)):
        team, players = engine.team_of(first), [*filter(None, [match.seats[first], match.partner_of(first)])]
        sides.append(Side(players, match.snapshot["score"][team], won=team == match.winner))
    return sides


@register.filter
def has_house_rules(match: Match) -> bool:
    return bool(house_differences(match.rules))


@register.filter
def duration(match: Match) -> str:
    assert match.started_at
    assert match.ended_at
    minutes = max(1, round((match.ended_at - match.started_at).total_seconds() / 60))
    hours, days = round(minutes / 60), round(minutes / (24 * 60))
    if minutes < 3 * 60:
        return ngettext("%(count)d minute", "%(count)d minutes", minutes) % {"count": minutes}
    if hours < 48:
        return ngettext("%(count)d hour", "%(count)d hours", hours) % {"count": hours}
    return ngettext("%(count)d day", "%(count)d days", days) % {"count": days}


@register.filter
def ago(moment: datetime) -> str:
    """The server does not know the reader's time zone, so it gives a date only once the hour no longer matters."""
    minutes = int((timezone.now() - moment).total_seconds() // 60)
    hours, days = minutes // 60, minutes // (24 * 60)
    if minutes < 1:
        return gettext("Just now")
    if hours < 1:
        return ngettext("%(count)d minute ago", "%(count)d minutes ago", minutes) % {"count": minutes}
    if days < 1:
        return ngettext("%(count)d hour ago", "%(count)d hours ago", hours) % {"count": hours}
    if days < 14:
        return ngettext("%(count)d day ago", "%(count)d days ago", days) % {"count": days}
    return date_format(moment, "j F Y")


@register.filter
def how_given_up(match: Match) -> str:
    is_forfeit = match.rules.duel and any(player.abandoned for player in match.humans)
    return gettext("By forfeit") if is_forfeit else gettext("By resignation")
