"""The geometry of a rating chart, for a template to draw as SVG."""

from collections.abc import Sequence
from typing import NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 38, 312, 10, 110
_STEPS = (25, 50, 100, 200, 500)
_MOST_BANDS = 3


class Chart(NamedTuple):
    line: str
    area: str
    levels: list[tuple[int, int]]  # The rating and the height of each grid line.
    last: tuple[int, int]


def plot(values: Sequence[int]) -> Chart:
    """Two values or more, evenly spaced, between round ratings."""
    step = next((step for step in _STEPS if max(values) - min(values) <= step * _MOST_BANDS), _STEPS[-1])
    low = min(values) // step * step
    high = max(-(-max(values) // step) * step, low + step)

    def height(value: int) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low))

    across = (RIGHT - LEFT) / (len(values) - 1)
    points = [(round(LEFT + index * across), height(value)) for index, value in enumerate(values)]
    line = " ".join(f"{x},{y}" for x, y in points)
    levels = [(value, height(value)) for value in range(low, high + 1, step)]
    return Chart(line, f"{LEFT},{BOTTOM} {line} {RIGHT},{BOTTOM}", levels, points[-1])
