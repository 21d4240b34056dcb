"""The part of `bench ladder` about a site of 30. The people are imagined, as the constants below describe them.

The site's own functions decide what the lobby shows, whom the queue pairs, what is at stake and who has a place. No
database is used and no cards are played. Beside it runs the site without the lobby, as `Book.plain` describes it.
"""

import random
import statistics
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

from games import engine
from games import timing as table_timing
from jackaroo_site.devtools.benchmarks import Figures, Say
from jackaroo_site.lobby import wishes
from jackaroo_site.lobby.reading import BOTS_GIVE_WAY
from jackaroo_site.lobby.wishes import Source
from leaderboard import elo, pairing, timing

PEOPLE, DAYS, SKILL_DEVIATION = 30, 30, 150  # All have accounts, and are in one club.
DAY, MINUTE, STEP = 86_400, 60, 10
COMES, EVENING_DEVIATION = 0.6, 75 * MINUTE  # On any evening, at about the same hour.
SEARCHES, SEARCH_EVERY, PATIENCE = 2, 20 * MINUTE, 2 * MINUTE
GAMES = {"classic_duel": 42, "classic": 28, "complex_duel": 12, "complex": 8, "joker_duel": 6, "joker": 4}
WAYS = {Source.PUBLIC: 45, Source.QUEUE: 40, Source.CLUB: 15}
TAKES_OWN_GAME, TAKES_ANOTHER = 0.8, 0.3  # From the lobby, on arriving. Nobody who is waiting changes their way.
ASKS_TO_BE_CALLED, ANSWERS = 0.5, 0.6
ARRANGED, SITTING = 2, 3  # Tables agreed each evening outside the site, which are no searches, and the games at each.
PLAYS_AGAIN, AGREES_TO_RATE, GAME_TAKES = 0.5, 0.7, 12 * MINUTE
CHEATS_A_DAY = 30  # Games against three second accounts, played out, for a week.
FRIENDS_APART = 200  # In true skill: two who play three duels every evening.

_PLAIN_SHARES, _PLAIN_PLACED = (1, 1, 1, 0.5, 0.5, 0.5, 0.25, 0.25, 0.25, 0.25), 20


@dataclass
class Book:
    """Everybody's ratings. If `plain`, only the queue is rated, only duels are damped, and a place takes 20 games."""

    plain: bool
    skills: dict[tuple[str, int], elo.Skill] = field(default_factory=lambda: defaultdict(elo.Skill))
    # By game, player and opponent: when they met, and the player's change.
    meetings: dict[tuple[str, int, int], list[tuple[float, int]]] = field(default_factory=lambda: defaultdict(list))

    def rate(self, game: str, seated: Sequence[int], winner: int, now: float) -> None:
        for seat, whole in enumerate(elo.table_odds([self.skills[game, player] for player in seated])):
            player, rivals = seated[seat], seated[1 - seat % 2 :: 2]
            odds = self._damped(whole, [self._lately(game, player, rival, now, len(rivals)) for rival in rivals])
            if odds.loss:
                change, (value, games) = odds.win if seat % 2 == winner else odds.loss, self.skills[game, player]
                self.skills[game, player] = elo.Skill(value + change, games + 1)
                for rival in rivals:
                    self.meetings[game, player, rival].append((now, change))

    def is_placed(self, game: str, player: int) -> bool:
        games = self.skills[game, player].games
        opponents = sum(bool(self.meetings.get((game, player, rival))) for rival in range(PEOPLE))
        return games >= _PLAIN_PLACED if self.plain else elo.is_placed(games, opponents)

    def leading(self, player: int) -> int:
        """The rating that their profile leads with."""
        return max((self.skills[game, player] for game in GAMES), key=lambda skill: skill.games).value

    def _lately(self, game: str, player: int, rival: int, now: float, opponents: int) -> elo.Meetings:
        met, period = elo.Meetings(), 7 * DAY if self.plain else timing.REPEAT_PERIOD.total_seconds()
        for at, change in self.meetings[game, player, rival]:
            met = met.after(change, opponents) if now - at < period else met
        return met

    def _damped(self, whole: elo.Odds, met: Sequence[elo.Meetings]) -> elo.Odds:
        if not self.plain:
            return elo.damped(whole, met)
        share = 1 if len(met) > 1 else (*_PLAIN_SHARES, 0)[min(met[0].games, len(_PLAIN_SHARES))]
        return elo.Odds(ceil(whole.win * share), -ceil(-whole.loss * share))


@dataclass(eq=False)
class Waiting:
    """A place in the queue, or a table with its people."""

    way: Source
    game: str
    ids: list[int]
    since: float
    until: float
    any_rating: bool = False


class Site:
    def __init__(self, seed: int, *, plain: bool) -> None:
        self.people, self.chance = random.Random(seed), random.Random(-seed)  # Both sites get the same visits.
        self.truth = [self.people.gauss(elo.START, SKILL_DEVIATION) for _ in range(PEOPLE)]
        self.book, self.plain, self.now = Book(plain), plain, 0.0
        self.waiting: list[Waiting] = []
        self.busy_until = [0.0] * PEOPLE
        self.searches: Counter[str] = Counter()

    def run(self) -> Figures:
        for day in range(1, DAYS + 1):
            visits = [
                (self.people.gauss(day * DAY, EVENING_DEVIATION), player)
                for player in range(PEOPLE)
                if self.people.random() < COMES
            ]
            for at, player in sorted(
                (at + turn * SEARCH_EVERY, player) for at, player in visits for turn in range(SEARCHES)
            ):
                self._wait_until(at)
                self._search(player, self._wanted(), self.people.choices(list(WAYS), list(WAYS.values()))[0])
            self._wait_until((day + 0.5) * DAY)
            for _ in range(ARRANGED):
                game = self._wanted()
                self._sit(game, self.people.sample(range(PEOPLE), engine.GAMES[game].players), SITTING, is_ranked=False)
        return {
            "met_share": self.searches["met"] / self.searches["made"],
            "placed": sum(any(self.book.is_placed(game, player) for game in GAMES) for player in range(PEOPLE)),
            "rank_correlation": rank_correlation(self.truth, [self.book.leading(player) for player in range(PEOPLE)]),
        }

    def _wanted(self) -> str:
        return self.people.choices(list(GAMES), list(GAMES.values()))[0]

    def _search(self, player: int, game: str, way: Source) -> None:
        if self.busy_until[player] > self.now or any(player in each.ids for each in self.waiting):
            return
        self.searches["made"] += 1
        taken = None if self.plain else self._from_the_lobby(player, game)
        if taken:
            game, way = taken.game, taken.way
        late = (table_timing.BOTS_FILL_AFTER + table_timing.LATE_JOIN).total_seconds()
        alike = (each for each in self.waiting if (each.way, each.game) == (way, game))
        table = taken or next((each for each in alike if way == Source.CLUB or self.now - each.since < late), None)
        if table and way != Source.QUEUE:
            table.ids.append(player)
            if len(table.ids) == engine.GAMES[game].players:
                self._begin(table)
            return
        lasts: float = PATIENCE
        if way == Source.PUBLIC:
            lasts = BOTS_GIVE_WAY.total_seconds()
        elif way == Source.QUEUE and not self.plain and self.chance.random() < ASKS_TO_BE_CALLED:
            lasts += timing.CALL_LASTS.total_seconds()
        self.waiting.append(Waiting(way, game, [player], self.now, self.now + lasts, any_rating=bool(taken)))

    def _from_the_lobby(self, player: int, game: str) -> Waiting | None:
        everybody = frozenset(range(PEOPLE))
        standing = [
            wishes.Wish(
                str(number),
                each.way,
                each.game,
                each.way == Source.QUEUE,
                each.ids,
                engine.GAMES[each.game].players - len(each.ids),
                [wishes.Person(pk, clubmates=everybody) for pk in each.ids],
                has_begun=each.way == Source.PUBLIC,
            )
            for number, each in enumerate(self.waiting)
        ]
        viewer = wishes.Viewer(player, {wish.game: 0 for wish in standing})
        shown = [self.waiting[int(line.wish.key)] for line in wishes.lines(standing, viewer)]
        own = [each for each in shown if each.game == game]
        return (
            (own or shown)[0] if shown and self.chance.random() < (TAKES_OWN_GAME if own else TAKES_ANOTHER) else None
        )

    def _wait_until(self, moment: float) -> None:
        while self.waiting and self.now + STEP <= moment:
            self.now += STEP
            self._pair()
            for each in [each for each in self.waiting if each.until <= self.now]:
                self._begin(each) if len(each.ids) > 1 else self.waiting.remove(each)
        self.now = moment

    def _pair(self) -> None:
        tickets = {each.ids[0]: each for each in self.waiting if each.way == Source.QUEUE}
        queues = defaultdict(list)
        for player, each in tickets.items():
            seeker, waited = pairing.Seeker(player, self.book.skills[each.game, player].value), self.now - each.since
            queues[each.game].append(pairing.Party(player, (seeker,), waited, each.any_rating, waited > PATIENCE))
        for table in pairing.tables_of(queues):
            missing = [party.id for party in table.parties if party.is_away and self.chance.random() > ANSWERS]
            seated = [seeker.id for seeker in table.seats]
            for player in missing or seated:
                self.waiting.remove(tickets[player])
            if not missing:
                self.searches["met"] += len(seated)
                self._sit(tickets[seated[0]].game, seated, self._games(), is_ranked=True)

    def _begin(self, table: Waiting) -> None:
        """With bots in any empty seats."""
        self.waiting.remove(table)
        self.searches["met"] += len(table.ids)
        may_rate = table.way == Source.CLUB and len(table.ids) == engine.GAMES[table.game].players
        self._sit(table.game, table.ids, self._games(), is_ranked=False, may_rate=may_rate)

    def _games(self) -> int:
        return 1 + (self.chance.random() < PLAYS_AGAIN)

    def _sit(self, game: str, seated: list[int], games: int, *, is_ranked: bool, may_rate: bool = True) -> None:
        agrees = may_rate and not self.plain and self.chance.random() < AGREES_TO_RATE
        for _ in range(games if agrees else int(is_ranked)):
            self.book.rate(game, seated, draw_winner(seated, self.truth, self.chance), self.now)
        for player in seated:
            self.busy_until[player] = self.now + games * GAME_TAKES


def report(sites: int, seed: int, say: Say) -> Figures:
    figures: Figures = {}
    for prefix, title in (
        ("small_", "A site of 30"),
        ("small_plain_", "The same with no lobby, and only the queue rated"),
    ):
        plain = "plain" in prefix
        runs = [Site(seed + number, plain=plain).run() | _friends(seed + number, plain) for number in range(sites)]
        found = {name: round(statistics.fmean(run[name] for run in runs), 2) for name in runs[0]} | _cheat(plain)
        say(
            "{title}: {met_share:.0%} of searches end in a game with a person; {placed} players have a place after "
            "{days} days; rank correlation {rank_correlation}; "
            "two friends {apart} apart in skill end {friends_gap:.0f} apart; "
            "a cheat gains {cheat_gain} in a week, with {place} place".format(
                title=title, days=DAYS, apart=FRIENDS_APART, place="a" if found["cheat_placed"] else "no", **found
            )
        )
        figures |= {prefix + name: figure for name, figure in found.items()}
    return figures


def draw_winner(seated: Sequence[int], truth: Sequence[float], chance: random.Random) -> int:
    """By the teams' true skills, which the ratings never see."""
    strengths = (statistics.fmean(truth[player] for player in seated[team::2]) for team in (0, 1))
    return 0 if chance.random() < elo.expected(*strengths) else 1


def rank_correlation(truth: Sequence[float], ratings: Sequence[float]) -> float:
    return statistics.correlation(_ranks(truth), _ranks(ratings)) if len(set(ratings)) > 1 else 0


def _cheat(plain: bool) -> Figures:
    """The better of duels and games of four, taking the other three accounts in turn."""
    book = Book(plain)
    for number in range(7 * CHEATS_A_DAY):
        others, now = [1 + (number + turn) % 3 for turn in range(3)], number * DAY / CHEATS_A_DAY
        book.rate("classic_duel", [0, others[0]], 0, now)
        book.rate("classic", [0, *others], 0, now)
    gain = max(book.skills[game, 0].value for game in GAMES) - elo.START
    return {"cheat_gain": gain, "cheat_placed": any(book.is_placed(game, 0) for game in GAMES)}


def _friends(seed: int, plain: bool) -> Figures:
    """Without the lobby they would have to meet through the queue, and are taken to."""
    book, chance = Book(plain), random.Random(seed)
    for number in range(3 * DAYS):
        book.rate("classic_duel", [0, 1], draw_winner([0, 1], [FRIENDS_APART, 0], chance), number // 3 * DAY)
    return {"friends_gap": book.leading(0) - book.leading(1)}


def _ranks(values: Sequence[float]) -> list[float]:
    """Equal values share the mean of their ranks, as Spearman's coefficient asks."""
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]
