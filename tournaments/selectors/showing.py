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
from tournaments.selectors.draw import Draw, People, TableFacts

CHANGES_SHOWN = 100
MATCHES_IN_A_COLUMN = 4  # On the big screen.

State = Fixture.State


class Side(NamedTuple):
    number: int
    people: People
    has_won: bool
    is_ready: bool
    safe: int | None  # Marbles, while the match is being played.


class Card(NamedTuple):
    """One match."""

    fixture: Fixture
    title: str
    sides: list[Side]
    table: TableFacts | None


class Column(NamedTuple):
    title: str
    cards: list[Card | None]  # None where the sides are not yet known.


def names(people: Sequence[object]) -> SafeString:
    """Each is isolated, so that a pair reads in the page's direction, whatever script the first name is in."""
    return format_html_join(_(" and "), "<bdi>{}</bdi>", ([person] for person in people))


def round_name(draw: Draw, number: int, slot: int = 0) -> str:
    to_go = draw.tournament.rounds - number if draw.is_knockout else -1
    last = {0: _("Third place") if slot == THIRD_PLACE else _("The final"), 1: _("Semi-finals"), 2: _("Quarter-finals")}
    return last.get(to_go) or _("Round %(number)d") % {"number": number}


def cards(draw: Draw, fixtures: Sequence[Fixture]) -> list[Card]:
    dealt = [draw.tables[one.pk].match_id for one in fixtures if one.state == State.PLAYING and one.pk in draw.tables]
    boards = {match.pk: match.state.board for match in Match.objects.filter(pk__in=dealt)}
    players = draw.players(fixtures)

    def card(fixture: Fixture) -> Card:
        table = draw.tables.get(fixture.pk)
        board = boards.get(table.match_id) if table else None
        sides = [
            Side(
                number,
                players[fixture.pk][side],
                fixture.winner == side,
                fixture.ready[side],
                marbles_safe(board, side) if board else None,
            )
            for side, number in enumerate(fixture.numbers)
        ]
        return Card(fixture, round_name(draw, fixture.round, fixture.slot), sides, table)

    return list(map(card, fixtures))


def under_way(draw: Draw) -> list[Fixture]:
    """The earliest round that is not over, and in one evening whatever else is being played."""
    current = min((one.round for one in draw.undecided), default=draw.fixtures[-1].round)
    on_wood = "" if draw.tournament.is_over_weeks else State.WOODEN
    return [
        one for one in draw.fixtures if one.round == current or one.has_table or one.state == on_wood or one.is_disputed
    ]


def bracket(draw: Draw) -> list[Column]:
    rounds = draw.tournament.rounds
    known = {(card.fixture.round, card.fixture.slot): card for card in cards(draw, draw.fixtures)}
    columns = [
        Column(round_name(draw, number), [known.get((number, slot)) for slot in range(2 ** (rounds - number))])
        for number in range(1, rounds + 1)
    ]
    if third := known.get((rounds, THIRD_PLACE)):
        columns.append(Column(third.title, [third]))
    return columns


def table_rows(draw: Draw) -> list[dict[str, Any]]:
    return [
        {"row": row, "people": draw.sides[row.entry], "is_away": draw.entries[row.entry].withdrawn}
        for row in draw.standings()
    ]


def next_step(draw: Draw, entrant: Entrant | None) -> str:
    """The one answer to "what do I do now?". tournaments/now.html has the words for each."""
    tournament, own = draw.tournament, draw.number_of(entrant)
    if tournament.ended_at:
        return "over"
    if entrant and entrant.status == Entrant.Status.REMOVED:
        return "removed"
    if entrant and entrant.is_in and entrant.must_agree:
        return "agree"
    if tournament.is_open:
        if not (entrant and entrant.is_in):
            return "enter"
        return "check_in" if tournament.is_checking_in and not entrant.checked_in else "entered"
    if not entrant or own is None:
        return "late" if not (entrant and entrant.is_in) else "reserve" if entrant.checked_in else "missed"
    fixtures = [fixture for fixture in draw.fixtures if own in fixture.numbers]
    if any(fixture.has_table for fixture in fixtures):
        return "play"
    if draw.is_knockout and any(fixture.is_disputed for fixture in fixtures):
        return "disputed"
    if any(fixture.state == State.WOODEN for fixture in fixtures) and not tournament.is_over_weeks:
        return "wooden"
    has_more = any(not fixture.is_over for fixture in fixtures)
    if draw.is_knockout and fixtures and not has_more and draw.results[fixtures[-1].pairing] != own:
        awaits_third = tournament.third_place and fixtures[-1].round == tournament.rounds - 1
        return "wait" if awaits_third and not draw.entries[own].withdrawn else "out"
    if draw.entries[own].withdrawn:
        return "away" if not entrant.is_in or all(one.is_in for one in draw.sides[own]) else "no_partner"
    if has_more:
        return "arrange" if tournament.is_over_weeks else "wait"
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
        Change.Kind.DISPUTED: _("It is disputed that %(first)s beat %(second)s."),
        Change.Kind.UPHELD: _("A disputed result stands: %(first)s beat %(second)s."),
        Change.Kind.TO_WOOD: _("%(first)s against %(second)s was moved to the wooden board."),
        Change.Kind.TO_SITE: _("%(first)s against %(second)s was moved to the site."),
        Change.Kind.NOBODY_CAME: _("Nobody came to any table, so the matches were moved to the wooden board."),
        Change.Kind.RATED: _("The tournament was made rated."),
        Change.Kind.UNRATED: _("The tournament is no longer rated."),
        Change.Kind.MATCH_UNRATED: _("%(first)s against %(second)s is not rated: a player cannot play rated games."),
        Change.Kind.VOIDED: _("A moderator voided %(first)s against %(second)s."),
        Change.Kind.RESTORED: _("A moderator restored the result of %(first)s against %(second)s."),
        Change.Kind.ADMITTED: _("%(first)s came in as a late entry."),
        Change.Kind.SUBSTITUTED: _("%(first)s took the place of %(second)s."),
        Change.Kind.REMOVED: _("%(first)s was removed."),
        Change.Kind.CANCELLED: _("The tournament was called off."),
    }
    found, sides = [], {number: [one.user for one in people] for number, people in draw.sides.items()}
    for change in draw.tournament.changes.select_related("by", "who", "other").order_by("-pk")[:CHANGES_SHOWN]:
        named = [sides.get(number, []) for number in change.numbers] + [[change.who], [change.other]]
        first, second = (names([user or _("Former player") for user in side]) for side in named[:2])
        found.append((change, naming(words[change.kind], first=first, second=second)))
        if change.kind == Change.Kind.SUBSTITUTED:  # What came before was done to whoever had the place then.
            sides = {n: [change.other if user == change.who else user for user in side] for n, side in sides.items()}
    return found


def as_json(draw: Draw) -> dict[str, Any]:
    """docs/protocol.md describes it."""
    sides = {number: [str(entrant) for entrant in people] for number, people in draw.sides.items()}
    champion = next((n for n, entry in draw.entries.items() if entry.pk == draw.tournament.champion_id), None)
    players = draw.players(draw.fixtures)
    return {
        "status": draw.tournament.status,
        "champion": None if champion is None else sides[champion],
        "matches": [
            {
                "round": fixture.round,
                "sides": [list(map(str, people)) for people in [*players[fixture.pk], []][:2]],
                "table": draw.tables[fixture.pk].code if fixture.pk in draw.tables else None,
                "winner": fixture.winner,
                "outcome": fixture.outcome or None,
                "state": "disputed" if fixture.is_disputed else fixture.state,
            }
            for fixture in draw.fixtures
        ],
    }


def for_the_screen(columns: list[Column]) -> list[Column]:
    """A bracket too large to read from across a room is cut down to the rounds being played."""
    if len(columns[0].cards) <= MATCHES_IN_A_COLUMN:
        return columns
    going = [at for at, one in enumerate(columns) if any(card and not card.fixture.is_over for card in one.cards)]
    small = next(at for at, one in enumerate(columns) if len(one.cards) <= MATCHES_IN_A_COLUMN)
    if not going or going[0] >= small:
        return columns[small:]
    return [Column(one.title, [card for card in one.cards if card]) for one in columns[going[0] : going[-1] + 1]]
