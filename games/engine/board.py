"""Where the marbles are.

A board is one bit mask for each colour. Bits 0 to 75 are the track, which all four share, and bits 76 to 79
are that colour's own safe zone. A marble that has no bit is at home.
"""

from functools import lru_cache
from typing import TypeAlias

Seat: TypeAlias = int
Team: TypeAlias = int
Cell: TypeAlias = int
Mask: TypeAlias = int
Board: TypeAlias = tuple[Mask, ...]

SEATS = (0, 1, 2, 3)
MARBLES = 4
TRACK_LENGTH = 76
HOME: Cell = -1
BASES = (0, 19, 38, 57)
SAFE_CELLS = (76, 77, 78, 79)

TRACK: Mask = (1 << TRACK_LENGTH) - 1
SAFE_ZONE: Mask = 0b1111 << TRACK_LENGTH
EMPTY_BOARD: Board = (0, 0, 0, 0)


def team_of(seat: Seat) -> Team:
    return seat % 2


@lru_cache(maxsize=4096)
def cells(mask: Mask) -> tuple[Cell, ...]:
    """The cells of a mask, ascending."""
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return tuple(found)


def at_home(board: Board, colour: Seat) -> int:
    return MARBLES - board[colour].bit_count()


def front_marbles(board: Board) -> Mask:
    """Track marbles that have another directly behind them."""
    track = (board[0] | board[1] | board[2] | board[3]) & TRACK
    return track & (track << 1 | track >> TRACK_LENGTH - 1)


def with_rears(fronts: Mask) -> Mask:
    """The whole of each wall, given its front marbles."""
    return fronts | fronts >> 1 | (fronts & 1) << TRACK_LENGTH - 1
