"""Who plays whom, and who is ahead. Pure functions: an entry is its number in the draw, from 0."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple, TypeAlias


class Pairing(NamedTuple):
    round: int  # From 1.
    slot: int  # Its place in the round, from 0.
    first: int
    second: int | None  # None for a bye.


# The winner of each pairing that is over, or None if both sides lost. A result belongs to its two sides, so when a
# correction sends somebody else to a later match, that match's old result no longer applies.
Results: TypeAlias = Mapping[Pairing, int | None]

Two: TypeAlias = tuple[int, int]

THIRD_PLACE = 1  # Its slot, in the final's round.


class Row(NamedTuple):
    entry: int
    played: int
    points: int  # One for each win, walkover or bye.
    tie_breaks: tuple[int, int]


def rounds_to_halve(entries: int) -> int:
    return math.ceil(math.log2(entries))


def knockout(entries: Collection[int], rounds: int, results: Results, *, third_place: bool) -> list[Pairing]:
    """Every pairing whose sides are known. Numbers up to 2 ** rounds that are not entries leave byes."""
    order = [0]
    for _ in range(rounds):  # Each number meets its mirror, which spreads the byes over the bracket.
        order = [each for number in order for each in (number, 2 * len(order) - 1 - number)]
    # Who comes out of each slot: one entry, or nobody. A slot that is still open is missing.
    through = {slot: [number] * (number in entries) for slot, number in enumerate(order)}
    pairings: list[Pairing] = []
    beaten: dict[int, list[int]] = {}
    for number in range(1, rounds + 1):
        meetings = {slot: through[2 * slot] + through[2 * slot + 1] for slot in _full_slots(through)}
        if number == rounds and third_place and _full_slots(beaten) and beaten[0] and beaten[1]:
            meetings[THIRD_PLACE] = beaten[0] + beaten[1]
        through, beaten = {}, {}
        for slot, sides in meetings.items():
            if len(sides) < 2:
                pairings += [Pairing(number, slot, side, None) for side in sides]
                through[slot], beaten[slot] = sides, []
                continue
            pairings.append(pairing := Pairing(number, slot, *sides))
            if pairing in results:
                through[slot] = [side for side in sides if side == results[pairing]]
                beaten[slot] = [side for side in sides if through[slot] and side != results[pairing]]
    return pairings


def _full_slots(through: Mapping[int, list[int]]) -> list[int]:
    return [slot // 2 for slot in sorted(through) if slot % 2 == 0 and slot + 1 in through]


def league(at_the_start: int, entries: int) -> list[Pairing]:
    """Everybody meets once, and nobody twice in a round. Late entries have their matches in further rounds."""
    turning = at_the_start - 1 + at_the_start % 2  # All but one of an even number go round a circle.
    slots: Counter[int] = Counter()
    pairings = []
    # Each entry's matches come after those of all before it, so that a latecomer changes nobody's slot.
    for first, second in sorted(combinations(range(entries), 2), key=lambda pair: pair[::-1]):
        if second >= at_the_start:
            number = turning + 1 + first + second - at_the_start
        else:
            number = 1 + (first + (first if second == turning else second)) % turning
        sides = (first, second) if (first + second) % 2 else (second, first)
        pairings.append(Pairing(number, slots[number], *sides))
        slots[number] += 1
    return sorted(pairings)


def most_swiss_rounds(entries: int) -> int:
    """Beyond these, somebody would meet again or get a second bye."""
    return entries - 1 + entries % 2 if entries > 1 else 0


def swiss_round(number: int, entries: Collection[int], results: Results, rounds: int = 0) -> list[Pairing]:
    """Level scores meet, as far as leaves a way to play all the `rounds`. Nobody meets twice or has a second bye.

    There are no pairings if so many have withdrawn that this cannot be done.
    """
    points = Counter(results.values())
    met = {frozenset(pairing[2:]) for pairing in results}
    nodes: list[int | None] = [
        *sorted(entries, key=lambda entry: (-points[entry], entry)),
        *[None] * (len(entries) % 2),
    ]
    # What each possible meeting costs, by the places of its two in `nodes`. A bye counts as the lowest score of all.
    scores = [-1 if node is None else points[node] for node in nodes]
    costs = {
        (a, b): (scores[a] - scores[b]) ** 2
        for a, b in combinations(range(len(nodes)), 2)
        if frozenset((nodes[a], nodes[b])) not in met
    }
    chosen = _cheapest(len(nodes), costs) if results else [(a, a + 1) for a in range(0, len(nodes), 2)]
    if 2 * len(chosen) < len(nodes):
        return []
    # With twice as many as there are rounds, there is always a way on (Dirac's theorem).
    for to_come in range(rounds - number if len(nodes) < 2 * rounds else 0, 0, -1):
        if _can_play(to_come, len(nodes), costs.keys() - set(chosen)):
            break
        ways = sorted(_rounds(list(range(len(nodes))), set(costs)), key=lambda way: sum(costs[two] for two in way))
        if way := next((way for way in ways if _can_play(to_come, len(nodes), costs.keys() - set(way))), None):
            chosen = way
            break
    chosen.sort(key=lambda two: (nodes[two[1]] is None, two))
    return [Pairing(number, slot, nodes[a] or 0, nodes[b]) for slot, (a, b) in enumerate(chosen)]


def _cheapest(size: int, costs: Mapping[Two, int]) -> list[Two]:
    import rustworkx  # It loads NumPy, which a site with no Swiss tournament is spared.

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    most = 1 + max(costs.values(), default=0)
    graph.add_edges_from([(a, b, most - cost) for (a, b), cost in costs.items()])
    return [(min(two), max(two)) for two in rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)]


def _rounds(left: list[int], possible: set[Two]) -> Iterator[list[Two]]:
    """Every way to pair all of these."""
    if not left:
        yield []
    for other in left[1:]:
        if (left[0], other) in possible:
            for rest in _rounds([each for each in left[1:] if each != other], possible):
                yield [(left[0], other), *rest]


def _can_play(rounds: int, size: int, possible: set[Two]) -> bool:
    opponents = Counter(each for two in possible for each in two)
    return not rounds or (
        all(opponents[each] >= rounds for each in range(size))
        and any(_can_play(rounds - 1, size, possible - set(way)) for way in _rounds(list(range(size)), possible))
    )


def standings(entries: Collection[int], results: Results, *, swiss: bool) -> list[Row]:
    """Best first. Level points are parted by two tie-breaks, and then by the draw.

    The first is, in a league, wins against those on the same points, and in a Swiss, all the opponents' points. The
    second is the points of the opponents that were beaten.
    """
    points = Counter(results.values())
    opponents: dict[int, list[int]] = {entry: [] for entry in entries}
    beaten: dict[int, list[int]] = {entry: [] for entry in entries}
    for (_round, _slot, first, second), winner in results.items():
        if second is not None:
            opponents[first].append(second)
            opponents[second].append(first)
            if winner is not None:
                beaten[winner].append(first + second - winner)

    def row(entry: int) -> Row:
        among_equals = sum(points[other] == points[entry] for other in beaten[entry])
        faced, overcome = (sum(points[other] for other in group[entry]) for group in (opponents, beaten))
        return Row(entry, len(opponents[entry]), points[entry], (faced if swiss else among_equals, overcome))

    return sorted(map(row, sorted(entries)), key=lambda one: (one.points, one.tie_breaks), reverse=True)
