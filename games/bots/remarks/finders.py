"""The facts that can part a better move from a worse one, each with its weight."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from games.bots.remarks.outcome import NEAR, Outcome, Threat, zone_of
from games.bots.worth import RIVALRY, STEP
from games.engine import Card, Kind, Marble, Move, Seat, rank_of, team_of
from games.engine.board import HOME, SAFE_CELLS, TRACK, at_home
from games.engine.obstacles import walls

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
THEME_OF = {kind: theme for theme, kinds in _KINDS.items() for kind in kinds.split()}
# These say what is wrong with the worse move or, in praise, what the better one avoids. The others say what it does.
FAULTS = {"opens_wall", "leaves_base", "forced_back", "gap", "blocks_partner", "exposed", "own_kill", "forced_kill"}
FAULTS |= {"spends_fielder", "leaves_short_way", "swap_helps", "stuck", "spends", "goes_back"}


class Found(NamedTuple):
    weight: float
    kind: str
    facts: dict[str, Any]


# Each finder gives facts that part the two moves. A fault is `clean` if the better move is wholly free of it.


def _kills(good: Outcome, bad: Outcome) -> Iterator[Found]:
    before = good.view.board
    ours, other = (one.victims(before, one.move, ours=False) for one in (good, bad))
    if (gain := sum(map(good.worth, ours)) - sum(map(good.worth, other))) > 5:
        rival = max((one for one in ours if one not in other), key=good.worth)
        yield Found(RIVALRY * gain, "kill", {"colour": rival.colour, "rival": rival, "steps": good.to_gate(*rival)})
    if (lost := bad.victims(before, bad.move, ours=True)) and not good.victims(before, good.move, ours=True):
        yield Found(good.worth(lost[0]), "own_kill", {"marble": lost[0], "clean": True})


def _safe_zone(good: Outcome, bad: Outcome) -> Iterator[Found]:
    def inmost(one: Outcome) -> Marble:
        route = max(one.move.routes, key=lambda route: route.end)
        return Marble(route.colour, route.start)

    if good.rules.has_won(good.board, team_of(good.seat)):
        yield Found(1000, "win", {})
    (safe, packed, gaps), (other_safe, other_packed, other_gaps) = good.zone, bad.zone
    if safe > other_safe and (entrant := good.entrant(good.move)) is not None:
        yield Found(40 - 8 * gaps, "enter", {"marble": Marble(good.colour, entrant)})
    elif packed > other_packed:
        yield Found(22, "pack", {"marble": inmost(good)})
    if other_gaps > gaps and any(route.end in SAFE_CELLS for route in bad.move.routes):
        facts = {"steps": other_gaps, "clean": gaps <= zone_of(good.view.board[good.colour])[2]}
        yield Found(12 + 6 * (other_gaps - gaps), "gap", facts)


def _short_cuts(good: Outcome, bad: Outcome) -> Iterator[Found]:
    if good.is_short_cut(good.move) and not bad.is_short_cut(bad.move):
        steps = good.to_gate(good.colour, good.move.routes[0].end)
        yield Found(42, "back_four", {"marble": good.mover(), "steps": steps})
    if good.move.kind is Kind.SWAP and (net := _ground(good) - _ground(bad)) >= 8:
        yield from _swap(good, STEP * net)


def _swap(good: Outcome, weight: float) -> Iterator[Found]:
    (own, other), colour = map(good.gain, good.move.routes), good.move.routes[1].colour
    facts = {"colour": colour, "rival": good.mover(1)}
    if good.is_ours(colour) and other > max(own, 0):
        yield Found(weight, "partner_swap", facts | {"steps": other})
    elif not good.is_ours(colour) and -other > 0 and -other >= own:
        yield Found(weight, "swap_back", facts | {"steps": -other})
    elif own > 0:
        yield Found(weight, "swap", facts | {"marble": good.mover(), "steps": own})


def _ground(one: Outcome) -> int:
    """The steps that a move gains its team on the track."""
    on_track = (route for route in one.move.routes if route.start != HOME and 1 << route.end & TRACK)
    return sum(one.gain(route) * (1 if one.is_ours(route.colour) else -1) for route in on_track)


def _threats(good: Outcome, bad: Outcome, least: float = 3) -> Iterator[Found]:
    def cost(threat: Threat) -> float:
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
        yield Found(1.3 * saved, "exposed", facts | {"clean": is_out and is_clear})


def _walls(good: Outcome, bad: Outcome) -> Iterator[Found]:
    standing = walls(good.rules, good.view.board)
    for wall in (wall for wall in good.walls if wall not in bad.walls):
        held = good.behind(wall[0], ours=False)
        if wall in standing:
            if held and not any(cell in other for other in walls(bad.rules, bad.board) for cell in wall):
                yield Found(16, "opens_wall", {"colour": held.colour, "clean": True})
        elif held:
            yield Found(21, "wall_blocks", {"colour": held.colour})
        elif fronts := [cell for cell in wall[1:] if good.board[good.colour] >> cell & 1]:
            yield Found(11, "wall_protects", {"marble": good.origin(good.colour, fronts[-1])})
    base = good.rules.bases[good.colour]
    on_base = Marble(good.colour, base)
    has_stayed = good.holds_base and good.origin(*on_base) == on_base
    if has_stayed and not bad.holds_base and (held := good.behind(base, ours=False)):
        yield Found(17, "leaves_base", {"colour": held.colour, "marble": on_base, "clean": True})
    if bad.holds_base and not good.holds_base and (held := bad.behind(base, ours=True)) and held.colour != bad.colour:
        yield Found(14, "blocks_partner", {"marble": bad.origin(*on_base), "clean": True})


def _hand(good: Outcome, bad: Outcome) -> Iterator[Found]:
    """What the cards that are kept can do next."""
    if good.move.kind is Kind.FIELD and bad.move.kind is not Kind.FIELD:
        yield Found(15, "field", {})
    if good.move.kind is Kind.STRIKE and bad.move.kind is not Kind.STRIKE:
        yield Found(8, "strike", {"colour": good.rules.left_of(good.seat)})
    fielders = good.rules.fielders
    is_last = fielders.isdisjoint(bad.kept) and not fielders.isdisjoint(good.kept)
    if is_last and bad.move.kind is not Kind.FIELD and at_home(bad.board, bad.colour):
        yield Found(13, "spends_fielder", {"with": bad.move.card, "clean": True})
    ours, other = _prospects(good), _prospects(bad)
    weights = {"next_enter": 24, "next_back_four": 26, "next_kill": 14, "forced_kill": 22, "forced_back": 18}
    for kind, weight in weights.items():
        has, lacks = (other, ours) if kind in FAULTS else (ours, other)
        is_done = {"next_enter": bad.zone[0] > good.zone[0], "next_back_four": bad.is_short_cut(bad.move)}.get(kind)
        if kind in has and kind not in lacks and not is_done:
            yield Found(weight, kind, has[kind] | {"clean": True})


@lru_cache(maxsize=4)
def _prospects(one: Outcome) -> dict[str, dict[str, Any]]:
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


def _swaps(good: Outcome, bad: Outcome) -> Iterator[Found]:
    def gained(one: Outcome, colour: Seat) -> int:
        swapped = one.move.routes if one.move.kind is Kind.SWAP else ()
        return sum(one.gain(route) for route in swapped if route.colour == colour)

    for found in _swap(good, 12) if good.move.kind is Kind.SWAP else ():
        other = gained(bad, good.colour if found.kind == "swap" else found.facts["colour"])
        if found.facts["steps"] > max(NEAR, -other if found.kind == "swap_back" else other):
            yield found
    if bad.move.kind is Kind.SWAP:
        rival = bad.mover(1)
        if not bad.is_ours(rival.colour) and (steps := gained(bad, rival.colour)) > max(0, gained(good, rival.colour)):
            yield Found(11, "swap_helps", {"colour": rival.colour, "rival": rival, "steps": steps})


def _outlook(good: Outcome, bad: Outcome) -> Iterator[Found]:
    """What cards that are yet to come could do."""

    def having(test: Callable[[Outcome, Move], object]) -> list[dict[Card, Move]]:
        return [{move.card: move for move in one.any_moves if test(one, move)} for one in (good, bad)]

    if good.runner is not None and bad.runner is None and bad.zone[0] <= good.zone[0]:
        yield Found(14, "runs_in", {"marble": good.origin(good.colour, good.runner)})
    ours, other = having(lambda one, move: one.entrant(move) is not None)
    if len(ours) > len(other) and bad.zone[0] <= good.zone[0]:
        start = Counter(move.routes[0].start for move in ours.values()).most_common(1)[0][0]
        steps = good.to_gate(good.colour, start)
        yield Found(10, "approach", {"marble": good.origin(good.colour, start), "steps": steps})
    ours, other = having(Outcome.is_short_cut)
    for route in (move.routes[0] for move in ours.values() if not other and not bad.is_short_cut(bad.move)):
        if (marble := Marble(route.colour, route.start)) == good.origin(*marble):
            yield Found(8, "leaves_short_way", {"marble": marble, "clean": True})
    ours, other = having(lambda one, move: move.kind is Kind.FORWARD and one.victims(one.board, move, ours=False))
    if len(ours) > len(other):
        move = max(ours.values(), key=lambda move: good.worth(good.victims(good.board, move, ours=False)[0]))
        route, [rival] = move.routes[0], good.victims(good.board, move, ours=False)
        marbles = {"marble": good.origin(route.colour, route.start), "rival": good.origin(*rival)}
        yield Found(9, "hunts", marbles | {"colour": rival.colour, "steps": len(route.path)})


def _small_change(good: Outcome, bad: Outcome) -> Iterator[Found]:
    yield from (one._replace(weight=7) for one in _threats(good, bad, least=0))
    ours, other = ([card for card, moves in one.next_moves.items() if not moves] for one in (good, bad))
    if len(other) > len(ours):
        yield Found(6, "stuck", {"with": next(card for card in other if card not in ours), "clean": not ours})
    # A Jack swaps, a 4 goes back, a 7 splits, and an Ace or a Joker does several things.
    rank, special = rank_of(bad.move.card), {"J", "4", "A", "X"} | ({"7"} if good.rules.seven_splits else set())
    if rank in special and rank in map(rank_of, good.kept) and rank not in map(rank_of, bad.kept):
        yield Found(5, "spends", {"with": bad.move.card, "clean": True})
    if (further := _ground(good) - _ground(bad)) >= 3 and bad.zone <= good.zone:
        if bad.move.kind in {Kind.BACK, Kind.SWAP} and (lost := -bad.gain(bad.move.routes[0])) > 0:
            yield Found(4, "goes_back", {"marble": bad.mover(), "steps": lost})
        if good.move.kind is Kind.FORWARD and _ground(good) > 0:
            steps = good.to_gate(good.colour, good.move.routes[0].end)
            yield Found(min(3, further), "ground", {"marble": good.mover(), "steps": steps})


WEIGHTY = (_kills, _safe_zone, _short_cuts, _threats, _walls, _hand)
SLIGHT = (_swaps, _outlook, _small_change)
