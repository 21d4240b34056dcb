"""What can be taken away: the results as a spreadsheet, the dates for a calendar, and the champion's picture."""

import csv
import io
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.template.loader import render_to_string
from django.utils.translation import get_language_bidi
from django.utils.translation import gettext as _
from icalendar import Calendar, Event
from xlsxwriter import Workbook

from accounts.text import isolated
from games import wording
from tournaments.models import Tournament
from tournaments.selectors import showing
from tournaments.selectors.draw import Draw

EVENING = timedelta(hours=3)


def as_workbook(draw: Draw) -> bytes:
    """Every name is a cell of text, whatever it looks like."""
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    is_rtl = get_language_bidi()
    with Workbook(content := io.BytesIO(), options) as book:
        direction = {"reading_order": 2 if is_rtl else 1, "align": "right" if is_rtl else "left"}
        plain, bold = book.add_format(direction), book.add_format(direction | {"bold": True})
        for title, rows in _sheets(draw).items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row, plain if number else bold)
            sheet.freeze_panes(1, 0)
            sheet.autofit()
            if is_rtl:
                sheet.right_to_left()
    return content.getvalue()


def as_csv(draw: Draw) -> bytes:
    """For programs. It may be opened in a spreadsheet all the same, so no cell begins as a formula does."""
    writer = csv.writer(text := io.StringIO())
    for number, rows in enumerate(_sheets(draw).values()):
        for row in [[], *rows] if number else rows:
            writer.writerow(f"'{cell}" if str(cell).startswith(("=", "+", "-", "@")) else cell for cell in row)
    return text.getvalue().encode("utf-8-sig")


def _sheets(draw: Draw) -> dict[str, list[list[object]]]:
    side = {number: _names(draw, number) for number in draw.sides}
    matches: list[list[object]] = [[_("Stage"), _("First side"), _("Second side"), _("Winner"), _("How it ended")]]
    players = draw.players(draw.fixtures)
    for fixture in draw.fixtures:
        first, second, *_none = [*(_(" and ").join(map(str, people)) for people in players[fixture.pk]), ""]
        winner = "" if fixture.winner is None else (first, second)[fixture.winner]
        stage = showing.round_name(draw, fixture.round, fixture.slot)
        matches.append([stage, first, second, winner, fixture.outcome_in_words])
    if draw.is_knockout:
        return {_("Matches"): matches}
    table: list[list[object]] = [[_("Place"), _("Name"), _("Points"), _("First tie-break"), _("Second tie-break")]]
    table += [[place, side[row.entry], row.points, *row.tie_breaks] for place, row in enumerate(draw.standings(), 1)]
    return {_("Matches"): matches, _("Standings"): table}


def _names(draw: Draw, number: int) -> str:
    return _(" and ").join(map(str, draw.sides[number]))


def calendar(draw: Draw, user_id: int | None, link: str) -> bytes:
    """An event keeps its UID and its SEQUENCE grows, so a calendar that is given the file again moves the event."""
    tournament, made = draw.tournament, Calendar()
    made.add("prodid", "-//Jackaroo//Tournaments//EN")
    made.add("version", "2.0")
    # A time moves only by one of these.
    revisions = [tournament.created_at, *tournament.changes.values_list("at", flat=True)]
    is_cancelled = tournament.status == Tournament.Status.CANCELLED
    revisions += filter(None, [tournament.started_at, tournament.ended_at if is_cancelled else None])
    start = tournament.started_at or tournament.starts_at
    same = {"url": link, "description": link, "dtstamp": max(revisions), "sequence": len(revisions) - 1}
    same["status"] = "CONFIRMED" if start and not is_cancelled else "CANCELLED"

    def add(key: str, summary: str, end: datetime) -> None:
        own = {"uid": f"{tournament.code}-{key}", "summary": summary, "dtstart": end - EVENING, "dtend": end}
        made.add_component(event := Event())
        for name, value in (own | same).items():
            event.add(name, value)

    add("start", str(tournament), (start or tournament.created_at) + EVENING)
    for key, stage, due_at in _last_days(draw, draw.number_of(draw.entrant(user_id))):
        add(key, _("%(name)s: the last day of %(stage)s") % {"name": tournament, "stage": stage}, due_at)
    return bytes(made.to_ical())


def _last_days(draw: Draw, own: int | None) -> Iterator[tuple[str, str, datetime]]:
    """A player's are those of their own matches. Anybody else gets each round's, and any match's that is later."""
    dated = [(one.due_at, one) for one in draw.fixtures if one.due_at and (own is None or own in one.numbers)]
    rounds: dict[int, datetime] = {}
    for due_at, fixture in sorted(dated, key=lambda pair: pair[0]):
        if fixture.round not in rounds:
            rounds[fixture.round] = due_at
            yield (
                str(fixture.round),
                showing.round_name(draw, fixture.round, 0 if own is None else fixture.slot),
                due_at,
            )
        elif due_at > rounds[fixture.round]:
            sides = " – ".join(_names(draw, number) for number in fixture.numbers)
            stage = showing.round_name(draw, fixture.round, fixture.slot)
            yield f"{fixture.round}-{fixture.slot}", f"{stage} ({sides})", due_at


def picture(tournament: Tournament, champions: list[str]) -> str:
    context = {
        "name": isolated(str(tournament)),
        "champions": list(map(isolated, champions)),
        "game": f"{tournament.get_format_display()} · {wording.GAME_NAMES[tournament.rules.game]}",
        "players": tournament.entries.count() * tournament.side_size,
    }
    return render_to_string("tournaments/picture.svg", context)
