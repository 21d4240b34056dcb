"""A whole tournament in memory, read in four queries however large it is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Q

from clubs.models import Game, Score
from tournaments import formats
from tournaments.formats import Pairing
from tournaments.models import Entrant, Entry, Fixture, Format, Tournament

People = Sequence[Entrant | Score]


class TableFacts(NamedTuple):
    match_id: int
    code: str


class Draw:
    def __init__(self, tournament: Tournament, *, around: Entrant | None = None) -> None:
        """With `around`, it holds only that player's matches and the people in them."""
        self.tournament = tournament
        fixtures, entries = tournament.fixtures.select_related("game"), tournament.entries.exclude(number=None)
        entrants, tables = tournament.entrants.select_related("user"), tournament.tables.exclude(fixture=None)
        if around:
            own = -1 if around.entry is None or around.entry.number is None else around.entry.number
            fixtures = fixtures.filter(Q(first=own) | Q(second=own))
        # In this order, so that a page which is read during a change has the people of every match that it shows.
        self.fixtures = list(fixtures.order_by("round", "slot"))
        if around:
            entries = entries.filter(number__in={own, *(n for fixture in self.fixtures for n in fixture.numbers)})
            entrants = entrants.filter(Q(pk=around.pk) | Q(entry=around.entry_id or 0) | Q(entry__in=entries))
            tables = tables.filter(fixture__in=self.fixtures)
        self.entries: dict[int, Entry] = {entry.number or 0: entry for entry in entries}
        self.entrants = list(entrants.order_by("pk"))
        people = defaultdict(list)
        for entrant in self.entrants:
            people[entrant.entry_id].append(entrant)
        self.sides: dict[int, list[Entrant]] = {number: people[entry.pk] for number, entry in self.entries.items()}
        self.reserves = [entrant for entrant in people[None] if entrant.is_in and not entrant.must_agree]
        facts = tables.values_list("fixture", "match", "match__code")
        self.tables = {pk: TableFacts(match_id, code) for pk, match_id, code in facts}

    def fixture(self, fixture_id: int) -> Fixture | None:
        """A bye is not found, since nothing can be done to it."""
        return next((one for one in self.fixtures if one.pk == fixture_id and one.second is not None), None)

    def players(self, fixtures: Iterable[Fixture]) -> dict[int, list[People]]:
        """Each fixture's sides, by its id: those who really played it or, until then, those who are to."""
        fixtures = list(fixtures)
        scores: dict[tuple[int | None, int], list[Score]] = defaultdict(list)
        for score in Score.objects.filter(game__in=[one.game_id for one in fixtures if one.game_id]).select_related(
            "user"
        ):
            scores[score.game_id, score.side].append(score)
        return {
            one.pk: [scores[one.game_id, side] or self.sides[number] for side, number in enumerate(one.numbers)]
            for one in fixtures
        }

    @property
    def results(self) -> dict[Pairing, int | None]:
        sides = ((one, one.went_on if self.is_knockout else one.winner) for one in self.fixtures if one.is_over)
        return {one.pairing: None if side is None else one.numbers[side] for one, side in sides}

    @property
    def undecided(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if not fixture.is_over]

    @property
    def is_knockout(self) -> bool:
        return self.tournament.format == Format.KNOCKOUT

    def entrant(self, user_id: int | None) -> Entrant | None:
        return next((entrant for entrant in self.entrants if user_id and entrant.user_id == user_id), None)

    def number_of(self, entrant: Entrant | None) -> int | None:
        entry_id = entrant and entrant.entry_id
        return next((number for number, entry in self.entries.items() if entry.pk == entry_id), None)

    def is_final(self, fixture: Fixture) -> bool:
        return self.is_knockout and (fixture.round, fixture.slot) == (self.tournament.rounds, 0)

    def standings(self) -> list[formats.Row]:
        disputed = {
            fixture.pairing for fixture in self.fixtures if fixture.game and fixture.game.status != Game.Status.COUNTED
        }
        counted = {pairing: winner for pairing, winner in self.results.items() if pairing not in disputed}
        return formats.standings(self.entries, counted, swiss=self.tournament.format == Format.SWISS)

    def bracket(self, results: formats.Results | None = None, *, late: int | None = None) -> list[Pairing]:
        """A knock-out's pairings, as they are or as they would be."""
        entries, tournament = {*self.entries, *([] if late is None else [late])}, self.tournament
        results = self.results if results is None else results
        return formats.knockout(entries, tournament.rounds, results, third_place=tournament.third_place)

    def undone_by_changing(self, fixture: Fixture) -> list[Fixture]:
        """The later matches that rest on this result. Only a knock-out has any: a Swiss round, once drawn, stands."""
        if not (self.is_knockout and fixture.is_over):
            return []
        kept = set(self.bracket({pairing: won for pairing, won in self.results.items() if pairing != fixture.pairing}))
        return [other for other in self.fixtures if other.pairing not in kept]

    def has_begun(self, fixture: Fixture) -> bool:
        return fixture.state in {Fixture.State.PLAYING, Fixture.State.DECIDED}
