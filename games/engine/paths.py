"""The cells between the two ends of a recorded move. This is geometry only: nothing is judged again."""

from games.engine.board import TRACK_LENGTH, Cell
from games.engine.facts import Fact


def with_paths(fact: Fact, gates: tuple[Cell, ...]) -> Fact:
    if fact["type"] != "move":
        return fact
    legs = [leg | {"path": _path(fact["kind"], leg["from"], leg["to"], gates[leg["colour"]])} for leg in fact["legs"]]
    return fact | {"legs": legs}


def _path(kind: str, start: str, end: str, gate: Cell) -> list[str]:
    if kind in {"field", "swap"}:
        return [end]
    if not end.startswith("S"):
        return _along(int(start), int(end), -1 if kind == "back" else 1)
    if start.startswith("S"):
        return [f"S{depth}" for depth in range(int(start[1]) + 1, int(end[1]) + 1)]
    return _along(int(start), gate, 1) + [f"S{depth}" for depth in range(1, int(end[1]) + 1)]


def _along(start: Cell, end: Cell, direction: int) -> list[str]:
    steps = (end - start) * direction % TRACK_LENGTH
    return [str((start + step * direction) % TRACK_LENGTH) for step in range(1, steps + 1)]
