"""The shapes, their four orientations and their wall kicks. x grows to the right and y downwards."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

Cell = tuple[int, int]
Kicks = Mapping[tuple[int, int], tuple[Cell, ...]]

ROW_BITS = 32  # What one row takes in a bit mask of several: more than the widest board.

CLOCKWISE = 1
COUNTERCLOCKWISE = -1

STANDARD_TYPES = (1, 2, 3, 4, 5, 6, 7)
T_TYPE = 7
GARBAGE_TYPE = 8
ODD_TYPES = (9, 10, 11, 12, 13)

# The Super Rotation System. (rotation before, rotation after), in clockwise quarter turns from the spawn,
# gives the offsets to try, in order.
COMMON_KICKS: Kicks = {
    (0, 1): ((0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)),
    (1, 0): ((0, 0), (1, 0), (1, 1), (0, -2), (1, -2)),
    (1, 2): ((0, 0), (1, 0), (1, 1), (0, -2), (1, -2)),
    (2, 1): ((0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)),
    (2, 3): ((0, 0), (1, 0), (1, -1), (0, 2), (1, 2)),
    (3, 2): ((0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)),
    (3, 0): ((0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)),
    (0, 3): ((0, 0), (1, 0), (1, -1), (0, 2), (1, 2)),
}
I_KICKS: Kicks = {
    (0, 1): ((0, 0), (-2, 0), (1, 0), (-2, 1), (1, -2)),
    (1, 0): ((0, 0), (2, 0), (-1, 0), (2, -1), (-1, 2)),
    (1, 2): ((0, 0), (-1, 0), (2, 0), (-1, -2), (2, 1)),
    (2, 1): ((0, 0), (1, 0), (-2, 0), (1, 2), (-2, -1)),
    (2, 3): ((0, 0), (2, 0), (-1, 0), (2, -1), (-1, 2)),
    (3, 2): ((0, 0), (-2, 0), (1, 0), (-2, 1), (1, -2)),
    (3, 0): ((0, 0), (1, 0), (-2, 0), (1, 2), (-2, -1)),
    (0, 3): ((0, 0), (-1, 0), (2, 0), (-1, -2), (2, 1)),
}


@dataclass(frozen=True, slots=True)
class Orientation:
    """A shape in one rotation, relative to the top left corner of its box."""

    cells: tuple[Cell, ...]
    left: int
    right: int
    top: int
    bottom: int
    mask: int  # Rows from `bottom` upwards, each starting at the column `left`


class Shape(NamedTuple):
    box_size: int
    orientations: tuple[Orientation, ...]
    kicks: Kicks


def _orientation(cells: tuple[Cell, ...]) -> Orientation:
    columns = sorted({x for x, _ in cells})
    rows = sorted({y for _, y in cells})
    mask = sum(1 << (rows[-1] - y) * ROW_BITS + x - columns[0] for x, y in cells)
    return Orientation(cells, columns[0], columns[-1], rows[0], rows[-1], mask)


def _shape(box_size: int, *cells: Cell, kicks: Kicks = COMMON_KICKS) -> Shape:
    orientations = []
    for _ in range(4):
        orientations.append(_orientation(cells))
        # A turn keeps the order of the cells, so items turn with them.
        cells = tuple((box_size - 1 - y, x) for x, y in cells)
    return Shape(box_size, tuple(orientations), kicks)


SHAPES: Mapping[int, Shape] = {
    1: _shape(4, (0, 1), (1, 1), (2, 1), (3, 1), kicks=I_KICKS),  # I
    2: _shape(3, (0, 0), (0, 1), (1, 1), (2, 1)),  # J
    3: _shape(3, (2, 0), (0, 1), (1, 1), (2, 1)),  # L
    4: _shape(2, (0, 0), (1, 0), (0, 1), (1, 1)),  # O
    5: _shape(3, (1, 0), (2, 0), (0, 1), (1, 1)),  # S
    6: _shape(3, (0, 0), (1, 0), (1, 1), (2, 1)),  # Z
    7: _shape(3, (1, 0), (0, 1), (1, 1), (2, 1)),  # T
    9: _shape(1, (0, 0)),  # Dot
    10: _shape(2, (0, 0), (0, 1), (1, 1)),  # small L
    11: _shape(3, (0, 0), (2, 0), (0, 1), (1, 1), (2, 1)),  # U
    12: _shape(3, (1, 0), (0, 1), (1, 1), (2, 1), (1, 2)),  # Plus
    13: _shape(3, (0, 0), (0, 1), (1, 1), (1, 2), (2, 2)),  # W
}


def cell_count(piece_type: int) -> int:
    return len(SHAPES[piece_type].orientations[0].cells)
