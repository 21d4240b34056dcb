"""A tournament as its pages, its big screen and its files show it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from accounts.notifications import naming
from games.highlights import marbles_safe
from games.models import Match
from tournaments.formats import THIRD_PLACE
from tournaments.models import Change, Entrant, Fixture
from tournaments.selectors.draw import Draw, TableFacts

CHANGES_SHOWN = 100
MATCHES_IN_A_COLUMN = 4  # On the big screen.


class Side(NamedTuple):
    people: list[Entrant]
    has_won: bool
    is_own: bool
    is_ready: bool
    safe: int | None  # Marbles, while the match is being played.


class Card(NamedTuple):
    """One match."""

    fixture: Fixture
    title: str
    sides: list[Side]
    table: TableFacts | None

    @property
    def is_live(self) -> bool:
        return self.table is not None and not self.fixture.outcome


class Column(NamedTuple):
    title: str
    cards: list[Card | None]  # None where the sides are not yet known.


def names(people: Sequence[Entrant]) -> SafeString:
    """Each is isolated, so that a pair reads in the page's direction, whatever script the first name is in."""
    return format_html_join(_(" and "), "<bdi>{}</bdi>", ([person] for person in people))


def round_name(draw: Draw, number: int, slot: int = 0) -> str:
    to_go = draw.tournament.rounds - number if draw.is_knockout else -1
    last = {0: _("Third place") if slot == THIRD_PLACE else _("The final"), 1: _("Semi-finals"), 2: _("Quarter-finals")}
    return last.get(to_go) or _("Round %(number)d") % {"number": number}


def cards(draw: Draw, fixtures: Sequence[Fixture], own: int | None) -> list[Card]:
    dealt = [table.match_id for table in draw.tables.values() if table.is_dealt and not table.has_ended]
    boards = {match.pk: match.state.board for match in Match.objects.filter(pk__in=dealt)}

    def card(fixture: Fixture) -> Card:
        table = draw.tables.get(fixture.pk)
        board = boards.get(table.match_id) if table else None
        sides = [
            Side(
                draw.sides[number],
                fixture.winner == side,
                number == own,
                fixture.ready[side],
                marbles_safe(board, side) if board else None,
            )
            for side, number in enumerate(fixture.numbers)
        ]
        return Card(fixture, round_name(draw, fixture.round, fixture.slot), sides, table)

    return list(map(card, fixtures))


def bracket(draw: Draw, own: int | None) -> list[Column]:
    rounds = draw.tournament.rounds
    known = {(card.fixture.round, card.fixture.slot): card for card in cards(draw, draw.fixtures, own)}
    columns = [
        Column(round_name(draw, number), [known.get((number, slot)) for slot in range(2 ** (rounds - number))])
        for number in range(1, rounds + 1)
    ]
    if third := known.get((rounds, THIRD_PLACE)):
        columns.append(Column(third.title, [third]))
    return columns


def table_rows(draw: Draw, own: int | None) -> list[dict[str, Any]]:
    return [
        {
            "row": row,
            "people": draw.sides[row.entry],
            "is_own": row.entry == own,
            "is_away": draw.entries[row.entry].withdrawn,
        }
        for row in draw.standings()
    ]


def next_step(draw: Draw, entrant: Entrant | None) -> str:
    """The one answer to "what do I do now?". tournaments/now.html has the words for each."""
    tournament, own = draw.tournament, draw.number_of(entrant)
    if tournament.ended_at:
        return "over"
    if entrant and entrant.status == Entrant.Status.REMOVED:
        return "removed"
    if tournament.is_open:
        if not (entrant and entrant.is_in):
            return "enter"
        return "check_in" if tournament.is_checking_in and not entrant.checked_in else "entered"
    if not entrant or own is None:
        return "reserve" if entrant and entrant.is_in else "late"
    fixtures = [fixture for fixture in draw.fixtures if own in fixture.numbers]
    if any(not fixture.outcome and fixture.pk in draw.tables for fixture in fixtures):
        return "play"
    has_more = any(not fixture.outcome for fixture in fixtures)
    if draw.is_knockout and fixtures and not has_more and draw.results[fixtures[-1].pairing] != own:
        awaits_third = tournament.third_place and fixtures[-1].round == tournament.rounds - 1
        return "wait" if awaits_third and not draw.entries[own].withdrawn else "out"
    if draw.entries[own].withdrawn:
        return "away" if not entrant.is_in or all(one.is_in for one in draw.sides[own]) else "no_partner"
    if has_more:
        return "arrange" if tournament.days_a_round else "wait"
    return (
        "done"
        if tournament.format == "league" or (fixtures[-1:] and fixtures[-1].round >= tournament.rounds)
        else "wait"
    )


def changes(draw: Draw) -> list[tuple[Change, SafeString]]:
    words: dict[str, str] = {
        Change.Kind.STARTED: _("The draw was made."),
        Change.Kind.MOVED: _("The start was moved."),
        Change.Kind.TOO_FEW: _("Too few were here at the start."),
        Change.Kind.MORE_TIME: _("%(first)s against %(second)s was given more time."),
        Change.Kind.WALKOVER: _("%(first)s got a walkover against %(second)s."),
        Change.Kind.WOODEN: _("%(first)s beat %(second)s on the wooden board."),
        Change.Kind.CORRECTED: _("A result was corrected: %(first)s beat %(second)s."),
        Change.Kind.NEITHER: _("%(first)s and %(second)s both lost their match."),
        Change.Kind.AGAIN: _("%(first)s against %(second)s is to be played again."),
        Change.Kind.ADMITTED: _("%(first)s came in as a late entry."),
        Change.Kind.SUBSTITUTED: _("%(first)s took the place of %(second)s."),
        Change.Kind.REMOVED: _("%(first)s was removed."),
        Change.Kind.CANCELLED: _("The tournament was called off."),
    }
    found = []
    for change in draw.tournament.changes.select_related("by", "who", "other").order_by("-pk")[:CHANGES_SHOWN]:
        people = [str(user or _("Former player")) for user in (change.who, change.other)]
        sides = [names(draw.sides.get(number, [])) for number in change.numbers]
        first, second = [*sides, *people][:2]
        found.append((change, naming(words[change.kind], first=first, second=second)))
    return found


def as_json(draw: Draw) -> dict[str, Any]:
    """docs/protocol.md describes it."""
    sides = {number: [str(entrant) for entrant in people] for number, people in draw.sides.items()}
    champion = next((n for n, entry in draw.entries.items() if entry.pk == draw.tournament.champion_id), None)
    return {
        "status": draw.tournament.status,
        "champion": None if champion is None else sides[champion],
        "matches": [
            {
                "round": fixture.round,
                "sides": [sides[fixture.first], [] if fixture.second is None else sides[fixture.second]],
                "table": draw.tables[fixture.pk].code if fixture.pk in draw.tables else None,
                "winner": fixture.winner,
                "outcome": fixture.outcome or None,
            }
            for fixture in draw.fixtures
        ],
    }


def for_the_screen(columns: list[Column]) -> list[Column]:
    """A bracket too large to read from across a room is cut down to the rounds being played, without its byes."""
    if len(columns[0].cards) <= MATCHES_IN_A_COLUMN:
        return columns
    going = [at for at, one in enumerate(columns) if any(card and not card.fixture.outcome for card in one.cards)]
    small = next(at for at, one in enumerate(columns) if len(one.cards) <= MATCHES_IN_A_COLUMN)
    if not going or going[0] >= small:
        return columns[small:]
    return [
        Column(one.title, [card for card in one.cards if card and card.fixture.outcome != Fixture.Outcome.BYE])
        for one in columns[going[0] : going[-1] + 1]
    ]
