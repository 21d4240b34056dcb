"""Why one move is better than another, as a fact that a player can check on the board.

The search says which move is better, and not why. So every fact that tells the two apart is found, each is weighed in
steps as `worth` counts them, and the weightiest is given. `games.coach_wording` puts it into words.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from games.bots.worth import RIVALRY, STEP, track_worth
from games.engine import (
    Board,
    Card,
    Cell,
    Kind,
    Marble,
    Move,
    RuleSet,
    Seat,
    SeatView,
    board_after,
    card_moves,
    rank_of,
    team_of,
    trace,
)
from games.engine.board import HOME, SAFE_CELLS, TRACK, TRACK_LENGTH, at_home, cells
from games.engine.cards import Hand, without
from games.engine.notation import write_cell
from games.engine.obstacles import team_on_track, walls
from games.engine.routes import Route

NEAR = 12  # The longest ordinary move.
UNEXPLAINED = "judgement"

# For each theme, its kinds of remark. Puzzles are sorted by theme, and so are a player's errors.
_KINDS = {
    "kill": "kill next_kill hunts",
    "wall": "wall_blocks wall_protects opens_wall leaves_base",
    "back_four": "back_four next_back_four forced_back leaves_short_way",
    "split": "",
    "safe_zone": "win enter pack gap next_enter runs_in approach",
    "partner": "partner_swap blocks_partner",
    "escape": "exposed",
    "swap": "swap swap_back swap_helps",
    "planning": "own_kill forced_kill field spends_fielder strike stuck spends goes_back ground",
}
THEMES = tuple(_KINDS)
_THEME_OF = {kind: theme for theme, kinds in _KINDS.items() for kind in kinds.split()}
# These say what is wrong with the worse move or, in praise, what the better one avoids. The others say what it does.
FAULTS = {"opens_wall", "leaves_base", "forced_back", "gap", "blocks_partner", "exposed", "own_kill", "forced_kill"}
FAULTS |= {"spends_fielder", "leaves_short_way", "swap_helps", "stuck", "spends", "goes_back"}
_PLACES = {1: ["only"], 2: ["front", "rear"], 3: ["front", "middle", "rear"], 4: ["front", "second", "third", "rear"]}


class Remark(NamedTuple):
    kind: str
    theme: str | None
    # Always the `seat`, the better move's `card`, and of the one move that is spoken of, its `move`. A `marble` or a
    # `rival` is as `name_of` gives it, on the board before the move.
    facts: dict[str, Any]


class _Found(NamedTuple):
    weight: float
    kind: str
    facts: dict[str, Any]


class _Threat(NamedTuple):
    victim: Marble
    rival: Seat  # The colour that would kill it.
    move: Move
    chance: float


def explain(view: SeatView, better: Move, worse: Move, *, in_praise: bool = False) -> Remark:
    """`in_praise` is for where only the better move is drawn. Nothing is then said of the other."""
    good, bad = _outcome(view, better), _outcome(view, worse)

    def weight(one: _Found) -> float:
        """In praise, what a move does is plainer to see than what it avoids, and a kill is plainest."""
        plainness = 3 if one.kind == "kill" else 1 / 3 if one.kind in FAULTS else 1
        return one.weight * (plainness if in_praise else 1)

    kind, facts = UNEXPLAINED, dict[str, Any]()
    for finders in ((_kills, _safe_zone, _short_cuts, _threats, _walls, _hand), (_swaps, _outlook, _small_change)):
        found = (one for finder in finders for one in finder(good, bad))
        if sayable := [one for one in found if not in_praise or one.facts.get("clean", one.kind not in FAULTS)]:
            _, kind, facts = max(sayable, key=weight)
            break
    spoken = worse if kind in FAULTS and not in_praise else better
    movers = [good.name(Marble(route.colour, route.start)) for route in spoken.routes]
    facts = {name: good.name(fact) if isinstance(fact, Marble) else fact for name, fact in facts.items()}
    facts |= {"seat": view.seat, "card": better.card, "praise": in_praise}
    facts["move"] = {"card": spoken.card, "kind": spoken.kind.value, "marbles": movers}
    theme = _THEME_OF.get(kind)
    if theme and better.kind is Kind.SPLIT:
        theme = "split"
    elif theme and good.colour != view.seat:
        theme = "partner"
    return Remark(kind, theme, facts)


def name_of(rules: RuleSet, board: Board, marble: Marble) -> list[Any]:
    """Its colour and its place: "new" from home, "S1" to "S4", or on the track its order from the gate."""
    colour, cell = marble
    if cell == HOME or cell in SAFE_CELLS:
        return [colour, "new" if cell == HOME else write_cell(cell)]
    running = sorted(cells(board[colour] & TRACK), key=lambda at: (rules.gates[colour] - at) % TRACK_LENGTH)
    return [colour, _PLACES[len(running)][running.index(cell)]]


class _Outcome:
    """A move, and what the seat could see of the table after it."""

    def __init__(self, view: SeatView, move: Move) -> None:
        assert view.seat is not None
        self.view, self.move, self.rules, self.seat = view, move, view.rules, view.seat
        self.colour = view.rules.colour_played(view.board, view.seat)
        self.board, self.kept = board_after(view.board, move), without(view.hand, move.card)

    def is_ours(self, colour: Seat) -> bool:
        return team_of(colour) == team_of(self.seat)

    def name(self, marble: Marble) -> list[Any]:
        return name_of(self.rules, self.view.board, marble)

    def origin(self, colour: Seat, cell: Cell) -> Marble:
        """Where the marble that now stands on this cell stood before the move."""
        starts = {(route.colour, route.end): route.start for route in self.move.routes}
        return Marble(colour, starts.get((colour, cell), cell))

    def mover(self, place: int = 0) -> Marble:
        return Marble(self.move.routes[place].colour, self.move.routes[place].start)

    def gain(self, route: Route) -> int:
        return self.to_gate(route.colour, route.start) - self.to_gate(route.colour, route.end)

    def to_gate(self, colour: Seat, cell: Cell) -> int:
        return (self.rules.gates[colour] - cell) % TRACK_LENGTH

    def worth(self, marble: Marble) -> float:
        return track_worth(marble.cell, self.rules.gates[marble.colour])

    def victims(self, board: Board, move: Move, *, ours: bool) -> list[Marble]:
        """As they stood on `board`: the second part of a split can kill the marble that made the first."""
        side, met = team_on_track(board, self.seat if ours else (self.seat + 1) % 4), 0
        for route in move.routes:
            met |= side & (route.passing | route.landing)
            side |= route.landing if self.is_ours(route.colour) == ours else 0
        if not met:  # As with most moves, and following one is slow.
            return []
        starts = {Marble(route.colour, route.end): Marble(route.colour, route.start) for route in move.routes}
        killed = (one for leg in trace(board, move) for one in leg.kills if self.is_ours(one.colour) == ours)
        return [one if board[one.colour] >> one.cell & 1 else starts[one] for one in killed]

    def entrant(self, move: Move) -> Cell | None:
        """Where the marble starts that this move takes into the colour's safe zone."""
        own = (route for route in move.routes if route.colour == self.colour)
        return next((route.start for route in own if route.end in SAFE_CELLS and route.start not in SAFE_CELLS), None)

    def is_short_cut(self, move: Move) -> bool:
        """A 4 that goes back over the gate, and so saves a lap."""
        if move.kind is not Kind.BACK:
            return False
        route = move.routes[0]
        return self.to_gate(route.colour, route.end) < self.to_gate(route.colour, route.start)

    def behind(self, cell: Cell, *, ours: bool) -> Marble | None:
        """The nearest marble of one side that must pass this cell on its way to its gate."""
        for steps in range(1, NEAR + 1):
            place = (cell - steps) % TRACK_LENGTH
            for colour in self.rules.seats:
                is_there = self.board[colour] >> place & 1 and self.is_ours(colour) == ours
                if is_there and self.to_gate(colour, place) >= steps:
                    return Marble(colour, place)
        return None

    @cached_property
    def zone(self) -> tuple[int, int, int]:
        """Of the colour played: how many are safe, how many of those are packed, and the cells left empty past them."""
        return _zone(self.board[self.colour])

    @cached_property
    def next_moves(self) -> dict[Card, list[Move]]:
        """What each kept card could do if nobody else moved."""
        return {card: card_moves(self.rules, self.board, self.seat, [card]) for card in self.kept}

    @cached_property
    def any_moves(self) -> list[Move]:
        """What the colour's marbles could do next, with one card of each face, and no split."""
        return card_moves(_unsplit(self.rules), self.board, self.seat, self.rules.one_of_each_face.values())

    @cached_property
    def runner(self) -> Cell | None:
        """A marble that the kept cards, one after another, could take into the safe zone if nobody else moved."""

        def gets_in(board: Board, cell: Cell, hand: Hand) -> bool:
            return any(
                route.end in SAFE_CELLS or gets_in(board_after(board, move), route.end, without(hand, move.card))
                for move in card_moves(_unsplit(self.rules), board, self.seat, hand)
                if move.kind in {Kind.FORWARD, Kind.BACK} and (route := move.routes[0]).start == cell
            )

        return next((at for at in cells(self.board[self.colour] & TRACK) if gets_in(self.board, at, self.kept)), None)

    @cached_property
    def threats(self) -> list[_Threat]:
        """Kills that a rival could make with a card that is neither seen nor shown to be missing from its hand."""
        view, rules = self.view, self.rules
        found: dict[object, _Threat] = {}
        unseen = Counter(rules.faces[card] for card in rules.deck if card not in view.hand and card not in view.fire)
        for rival in (seat for seat in rules.seats if not self.is_ours(seat) and view.hand_sizes[seat]):
            possible = {face: count for face, count in unseen.items() if face not in view.lacks[rival]}
            for move in card_moves(rules, self.board, rival, [rules.one_of_each_face[face] for face in possible]):
                for victim in self.victims(self.board, move, ours=True):
                    share = possible[rules.faces[move.card]] / sum(possible.values())
                    colour, chance = rules.colour_played(self.board, rival), 1 - (1 - share) ** view.hand_sizes[rival]
                    found.setdefault((victim, rival, move.card), _Threat(victim, colour, move, chance))
        return list(found.values())

    @cached_property
    def walls(self) -> list[list[Cell]]:
        """Those with a marble of the colour played in them."""
        return [wall for wall in walls(self.rules, self.board) if any(self.board[self.colour] >> at & 1 for at in wall)]

    @property
    def holds_base(self) -> bool:
        return self.rules.base_protects and bool(self.board[self.colour] >> self.rules.bases[self.colour] & 1)


_outcome = lru_cache(maxsize=4)(_Outcome)  # An analysis compares the best move with each of the others.


@lru_cache(maxsize=256)
def _unsplit(rules: RuleSet) -> RuleSet:
    return replace(rules, seven_splits=False, seven_splits_any=False)


def _zone(marbles: int) -> tuple[int, int, int]:
    inside = [cell for cell in SAFE_CELLS if marbles >> cell & 1]
    packed = sum(cell == place for cell, place in zip(reversed(inside), reversed(SAFE_CELLS), strict=False))
    return len(inside), packed, (SAFE_CELLS[-1] + 1 - inside[0] - len(inside) if inside else 0)


# Each finder gives facts that part the two moves. A fault is `clean` if the better move is wholly free of it.


def _kills(good: _Outcome, bad: _Outcome) -> Iterator[_Found]:
    before = good.view.board
    ours, other = (one.victims(before, one.move, ours=False) for one in (good, bad))
    if (gain := sum(map(good.worth, ours)) - sum(map(good.worth, other))) > 5:
        rival = max((one for one in ours if one not in other), key=good.worth)
        yield _Found(RIVALRY * gain, "kill", {"colour": rival.colour, "rival": rival, "steps": good.to_gate(*rival)})
    if (lost := bad.victims(before, bad.move, ours=True)) and not good.victims(before, good.move, ours=True):
        yield _Found(good.worth(lost[0]), "own_kill", {"marble": lost[0], "clean": True})


def _safe_zone(good: _Outcome, bad: _Outcome) -> Iterator[_Found]:
    def inmost(one: _Outcome) -> Marble:
        route = max(one.move.routes, key=lambda route: route.end)
        return Marble(route.colour, route.start)

    if good.rules.has_won(good.board, team_of(good.seat)):
        yield _Found(1000, "win", {})
    (safe, packed, gaps), (other_safe, other_packed, other_gaps) = good.zone, bad.zone
    if safe > other_safe and (entrant := good.entrant(good.move)) is not None:
        yield _Found(40 - 8 * gaps, "enter", {"marble": Marble(good.colour, entrant)})
    elif packed > other_packed:
        yield _Found(22, "pack", {"marble": inmost(good)})
    if other_gaps > gaps and any(route.end in SAFE_CELLS for route in bad.move.routes):
        facts = {"steps": other_gaps, "clean": gaps <= _zone(good.view.board[good.colour])[2]}
        yield _Found(12 + 6 * (other_gaps - gaps), "gap", facts)


def _short_cuts(good: _Outcome, bad: _Outcome) -> Iterator[_Found]:
    if good.is_short_cut(good.move) and not bad.is_short_cut(bad.move):
        steps = good.to_gate(good.colour, good.move.routes[0].end)
        yield _Found(42, "back_four", {"marble": good.mover(), "steps": steps})
    if good.move.kind is Kind.SWAP and (net := _ground(good) - _ground(bad)) >= 8:
        yield from _swap(good, STEP * net)


def _swap(good: _Outcome, weight: float) -> Iterator[_Found]:
    (own, other), colour = map(good.gain, good.move.routes), good.move.routes[1].colour
    facts = {"colour": colour, "rival": good.mover(1)}
    if good.is_ours(colour) and other > max(own, 0):
        yield _Found(weight, "partner_swap", facts | {"steps": other})
    elif not good.is_ours(colour) and -other > 0 and -other >= own:
        yield _Found(weight, "swap_back", facts | {"steps": -other})
    elif own > 0:
        yield _Found(weight, "swap", facts | {"marble": good.mover(), "steps": own})


def _ground(one: _Outcome) -> int:
    """The steps that a move gains its team on the track."""
    on_track = (route for route in one.move.routes if route.start != HOME and 1 << route.end & TRACK)
    return sum(one.gain(route) * (1 if one.is_ours(route.colour) else -1) for route in on_track)


def _threats(good: _Outcome, bad: _Outcome, least: float = 3) -> Iterator[_Found]:
    def cost(threat: _Threat) -> float:
        return threat.chance * good.worth(threat.victim)

    shared = {(one.victim, one.rival) for one in good.threats}
    new = [one for one in bad.threats if (one.victim, one.rival) not in shared and one.move.kind is not Kind.PUSH]
    if new and (saved := sum(map(cost, bad.threats)) - sum(map(cost, good.threats))) > least:
        victim, rival, move, _ = max(new, key=lambda one: (cost(one), one.move.kind is Kind.FORWARD))
        steps = len(move.routes[0].path) if move.kind in {Kind.FORWARD, Kind.BACK} else 0
        marble = bad.origin(*victim)
        facts = {"colour": rival, "with": move.card, "how": move.kind.value, "steps": steps, "marble": marble}
        is_out = marble.cell != HOME and marble not in good.victims(good.view.board, good.move, ours=True)
        is_clear = not any(one.rival == rival and good.origin(*one.victim) == marble for one in good.threats)
        yield _Found(1.3 * saved, "exposed", facts | {"clean": is_out and is_clear})


def _walls(good: _Outcome, bad: _Outcome) -> Iterator[_Found]:
    standing = walls(good.rules, good.view.board)
    for wall in (wall for wall in good.walls if wall not in bad.walls):
        held = good.behind(wall[0], ours=False)
        if wall in standing:
            if held and not any(cell in other for other in walls(bad.rules, bad.board) for cell in wall):
                yield _Found(16, "opens_wall", {"colour": held.colour, "clean": True})
        elif held:
            yield _Found(21, "wall_blocks", {"colour": held.colour})
        elif fronts := [cell for cell in wall[1:] if good.board[good.colour] >> cell & 1]:
            yield _Found(11, "wall_protects", {"marble": good.origin(good.colour, fronts[-1])})
    base = good.rules.bases[good.colour]
    on_base = Marble(good.colour, base)
    has_stayed = good.holds_base and good.origin(*on_base) == on_base
    if has_stayed and not bad.holds_base and (held := good.behind(base, ours=False)):
        yield _Found(17, "leaves_base", {"colour": held.colour, "marble": on_base, "clean": True})
    if bad.holds_base and not good.holds_base and (held := bad.behind(base, ours=True)) and held.colour != bad.colour:
        yield _Found(14, "blocks_partner", {"marble": bad.origin(*on_base), "clean": True})


def _hand(good: _Outcome, bad: _Outcome) -> Iterator[_Found]:
    """What the cards that are kept can do next."""
    if good.move.kind is Kind.FIELD and bad.move.kind is not Kind.FIELD:
        yield _Found(15, "field", {})
    if good.move.kind is Kind.STRIKE and bad.move.kind is not Kind.STRIKE:
        yield _Found(8, "strike", {"colour": good.rules.left_of(good.seat)})
    fielders = good.rules.fielders
    is_last = fielders.isdisjoint(bad.kept) and not fielders.isdisjoint(good.kept)
    if is_last and bad.move.kind is not Kind.FIELD and at_home(bad.board, bad.colour):
        yield _Found(13, "spends_fielder", {"with": bad.move.card, "clean": True})
    ours, other = _prospects(good), _prospects(bad)
    weights = {"next_enter": 24, "next_back_four": 26, "next_kill": 14, "forced_kill": 22, "forced_back": 18}
    for kind, weight in weights.items():
        has, lacks = (other, ours) if kind in FAULTS else (ours, other)
        is_done = {"next_enter": bad.zone[0] > good.zone[0], "next_back_four": bad.is_short_cut(bad.move)}.get(kind)
        if kind in has and kind not in lacks and not is_done:
            yield _Found(weight, kind, has[kind] | {"clean": True})


@lru_cache(maxsize=4)
def _prospects(one: _Outcome) -> dict[str, dict[str, Any]]:
    """Each chance or danger of the seat's next turn, with the card that brings it and the marble that it is about."""

    def marbles(move: Move) -> dict[str, Marble | None]:
        start = Marble(move.routes[0].colour, move.routes[0].start) if move.routes else None
        entrant = one.entrant(move)
        return {
            "next_enter": None if entrant is None else Marble(one.colour, entrant),
            "next_back_four": start if one.is_short_cut(move) else None,
            "next_kill": next(iter(one.victims(one.board, move, ours=False)), None),
            "forced_kill": next(iter(one.victims(one.board, move, ours=True)), None),
            "forced_back": start if start and move.kind is Kind.BACK and one.to_gate(*start) <= NEAR else None,
        }

    found = {}
    for card, moves in one.next_moves.items():
        ways = [marbles(move) for move in moves]
        for kind in ways[0] if ways else ():
            about = [marble for way in ways if (marble := way[kind])]
            if about and (kind not in FAULTS or len(about) == len(ways)):
                found[kind] = {"with": card, "rival" if kind == "next_kill" else "marble": one.origin(*about[0])}
    return found


# These facts are slighter, and are looked for only where none of those above parts the moves.


def _swaps(good: _Outcome, bad: _Outcome) -> Iterator[_Found]:
    def gained(one: _Outcome, colour: Seat) -> int:
        swapped = one.move.routes if one.move.kind is Kind.SWAP else ()
        return sum(one.gain(route) for route in swapped if route.colour == colour)

    for found in _swap(good, 12) if good.move.kind is Kind.SWAP else ():
        other = gained(bad, good.colour if found.kind == "swap" else found.facts["colour"])
        if found.facts["steps"] > max(NEAR, -other if found.kind == "swap_back" else other):
            yield found
    if bad.move.kind is Kind.SWAP:
        rival = bad.mover(1)
        if not bad.is_ours(rival.colour) and (steps := gained(bad, rival.colour)) > max(0, gained(good, rival.colour)):
            yield _Found(11, "swap_helps", {"colour": rival.colour, "rival": rival, "steps": steps})


def _outlook(good: _Outcome, bad: _Outcome) -> Iterator[_Found]:
    """What cards that are yet to come could do."""

    def having(test: Callable[[_Outcome, Move], object]) -> list[dict[Card, Move]]:
        return [{move.card: move for move in one.any_moves if test(one, move)} for one in (good, bad)]

    if good.runner is not None and bad.runner is None and bad.zone[0] <= good.zone[0]:
        yield _Found(14, "runs_in", {"marble": good.origin(good.colour, good.runner)})
    ours, other = having(lambda one, move: one.entrant(move) is not None)
    if len(ours) > len(other) and bad.zone[0] <= good.zone[0]:
        start = Counter(move.routes[0].start for move in ours.values()).most_common(1)[0][0]
        steps = good.to_gate(good.colour, start)
        yield _Found(10, "approach", {"marble": good.origin(good.colour, start), "steps": steps})
    ours, other = having(_Outcome.is_short_cut)
    for route in (move.routes[0] for move in ours.values() if not other and not bad.is_short_cut(bad.move)):
        if (marble := Marble(route.colour, route.start)) == good.origin(*marble):
            yield _Found(8, "leaves_short_way", {"marble": marble, "clean": True})
    ours, other = having(lambda one, move: move.kind is Kind.FORWARD and one.victims(one.board, move, ours=False))
    if len(ours) > len(other):
        move = max(ours.values(), key=lambda move: good.worth(good.victims(good.board, move, ours=False)[0]))
        route, [rival] = move.routes[0], good.victims(good.board, move, ours=False)
        marbles = {"marble": good.origin(route.colour, route.start), "rival": good.origin(*rival)}
        yield _Found(9, "hunts", marbles | {"colour": rival.colour, "steps": len(route.path)})


def _small_change(good: _Outcome, bad: _Outcome) -> Iterator[_Found]:
    yield from (one._replace(weight=7) for one in _threats(good, bad, least=0))
    ours, other = ([card for card, moves in one.next_moves.items() if not moves] for one in (good, bad))
    if len(other) > len(ours):
        yield _Found(6, "stuck", {"with": next(card for card in other if card not in ours), "clean": not ours})
    # A Jack swaps, a 4 goes back, a 7 splits, and an Ace or a Joker does several things.
    rank, special = rank_of(bad.move.card), {"J", "4", "A", "X"} | ({"7"} if good.rules.seven_splits else set())
    if rank in special and rank in map(rank_of, good.kept) and rank not in map(rank_of, bad.kept):
        yield _Found(5, "spends", {"with": bad.move.card, "clean": True})
    if (further := _ground(good) - _ground(bad)) >= 3 and bad.zone <= good.zone:
        if bad.move.kind in {Kind.BACK, Kind.SWAP} and (lost := -bad.gain(bad.move.routes[0])) > 0:
            yield _Found(4, "goes_back", {"marble": bad.mover(), "steps": lost})
        if good.move.kind is Kind.FORWARD and _ground(good) > 0:
            steps = good.to_gate(good.colour, good.move.routes[0].end)
            yield _Found(min(3, further), "ground", {"marble": good.mover(), "steps": steps})
