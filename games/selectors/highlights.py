"""A finished match's highlights in the reader's words, and its picture as SVG."""

from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.text import isolated
from games import wording
from games.engine.board import at_home, cells
from games.highlights import Highlights, highlights_of, marbles_safe
from games.layout import layout
from games.models import Match

_LONGEST_NAME = 16  # Inside a picture's sentence, which cannot wrap.


def of(match: Match) -> Highlights:
    assert match.winner is not None
    return highlights_of(match.rules, match.record.facts, match.winner)


def in_words(match: Match) -> list[str]:
    found, lines = of(match), []
    if most := max(found.kills):
        names = [isolated(match.seats[seat].name) for seat, kills in enumerate(found.kills) if kills == most]
        lines.append(_("Most kills: %(names)s, with %(count)d.") % {"names": _(", ").join(names), "count": most})
    if wall := found.wall:
        lines.append(
            _("The longest wall: %(marbles)s, built by %(name)s. It stood for %(turns)s.")
            % {
                "marbles": ngettext("%(count)d marble", "%(count)d marbles", wall.marbles) % {"count": wall.marbles},
                "name": isolated(match.seats[wall.builder].name),
                "turns": ngettext("%(count)d turn", "%(count)d turns", wall.turns) % {"count": wall.turns},
            }
        )
    if found.comeback:
        ours, theirs = found.comeback
        lines.append(_("The comeback: a win from %(ours)d safe against %(theirs)d.") % {"ours": ours, "theirs": theirs})
    if found.turning_point:
        lines.append(f"{_('The turning point:')} {_turning_point(match, found)}")
    return lines


def as_svg(match: Match) -> str:
    assert match.winner is not None
    found, rules = of(match), match.rules
    plan = layout(rules.gate_gap, rules.players)
    marbles = [(colour, plan.point(colour, cell)) for colour in rules.seats for cell in cells(found.board[colour])]
    marbles += [(seat, spot) for seat in rules.seats for spot in plan.sides[seat].home[: at_home(found.board, seat)]]
    teams: list[dict[str, Any]] = [
        {
            "score": match.state.score[team],
            "safe": marbles_safe(found.board, team),
            "players": [(seat, isolated(match.seats[seat].name), found.kills[seat]) for seat in rules.seats[team::2]],
        }
        for team in (match.winner, 1 - match.winner)
    ]
    context = {
        "layout": plan,
        "sides": enumerate(plan.sides),
        "marbles": marbles,
        "teams": teams,
        "game": wording.GAME_NAMES[rules.game],
        "ending": _("By resignation") if match.resigned else "",
        "turning_point": _turning_point(match, found),
    }
    return render_to_string("games/picture/match.svg", context)


def short_name(name: str) -> str:
    return isolated(name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…")


def _turning_point(match: Match, found: Highlights) -> str:
    if not (point := found.turning_point):
        return ""
    words = {
        "kill": _("%(name)s’s kill, worth %(steps)s."),
        "swap": _("%(name)s’s swap, worth %(steps)s."),
        "back": _("%(name)s’s back four, worth %(steps)s."),
        "run": _("%(name)s’s run, worth %(steps)s."),
    }
    steps = ngettext("%(count)d step", "%(count)d steps", point.steps) % {"count": point.steps}
    return words[point.kind] % {"name": short_name(match.seats[point.seat].name), "steps": steps}
