"""The locked cells of one player. y = 0 is the top visible row; the hidden rows above it have negative y."""

from collections.abc import Sequence
from dataclasses import dataclass

from .shapes import GARBAGE_TYPE, ROW_BITS, Orientation

_CHARACTERS = "0123456789:;<="  # By cell type.


@dataclass(slots=True)
class Row:
    """It never changes, so all empty rows are one object."""

    mask: int  # Bit x is set where column x is filled.
    text: str
    items: tuple[tuple[int, str], ...] = ()  # (x, item id), left to right


class Board:
    def __init__(self, width: int, visible_rows: int, buffer_rows: int) -> None:
        self.width = width
        self.visible_rows = visible_rows
        self.buffer_rows = buffer_rows
        self._full_mask = (1 << width) - 1
        self._empty_row = Row(0, "0" * width)
        self._rows = [self._empty_row] * (buffer_rows + visible_rows)
        self._solid = self._full_mask  # The floor and all the rows above it, so that a collision test is one `&`.
        self._visible_text: str | None = None
        self._visible_items: Sequence[tuple[int, int, str]] | None = None

    def visible_text(self) -> str:
        """One character a cell, row by row from the top."""
        if self._visible_text is None:
            self._visible_text = "".join([row.text for row in self._rows[self.buffer_rows :]])
        return self._visible_text

    def visible_items(self) -> Sequence[tuple[int, int, str]]:
        """(x, y, item id), top row first, left to right."""
        if self._visible_items is None:
            rows = enumerate(self._rows[self.buffer_rows :])
            self._visible_items = [(x, y, item) for y, row in rows if row.items for x, item in row.items]
        return self._visible_items

    def is_empty(self) -> bool:
        return self._solid == self._full_mask

    def is_blocked(self, x: int, y: int) -> bool:
        inside = 0 <= x < self.width and -self.buffer_rows <= y < self.visible_rows
        return not inside or bool(self._rows[y + self.buffer_rows].mask >> x & 1)

    def fits(self, shape: Orientation, x: int, y: int) -> bool:
        """Whether there is room for a shape whose box has its top left corner at (x, y)."""
        if x + shape.left < 0 or x + shape.right >= self.width:
            return False
        if y + shape.top < -self.buffer_rows or y + shape.bottom >= self.visible_rows:
            return False
        return not self._solid & shape.mask << self._bit(x + shape.left, y + shape.bottom)

    def drop_distance(self, shape: Orientation, x: int, y: int) -> int:
        """How many rows a shape that fits at (x, y) can fall."""
        mask = shape.mask << self._bit(x + shape.left, y + shape.bottom)
        # Most of the way is usually above the whole stack.
        distance = max(0, self.visible_rows - (y + shape.bottom) - 1 - self._height())
        mask >>= distance * ROW_BITS
        while not self._solid & (mask := mask >> ROW_BITS):
            distance += 1
        return distance

    def fill(self, x: int, y: int, cell_type: int, item: str | None) -> None:
        row = self._rows[y + self.buffer_rows]
        text = row.text[:x] + _CHARACTERS[cell_type] + row.text[x + 1 :]
        items = row.items if item is None else tuple(sorted((*row.items, (x, item))))
        self._rows[y + self.buffer_rows] = Row(row.mask | 1 << x, text, items)
        self._solid |= 1 << self._bit(x, y)
        self._forget_views()

    def clear_full_rows(self) -> list[Row]:
        """Removes the full rows and returns them, top row first."""
        full = [row for row in self._rows[-self._height() :] if row.mask == self._full_mask]
        if full:
            self._keep([row for row in self._rows if row.mask != self._full_mask])
        return full

    def remove_bottom_row(self) -> None:
        self._keep(self._rows[:-1])

    def wipe(self) -> None:
        self._keep([])

    def raise_garbage(self, count: int, hole: int) -> bool:
        """Pushes rows in from below. Returns False if that pushes a cell out of the top."""
        cell = _CHARACTERS[GARBAGE_TYPE]
        garbage = Row(self._full_mask ^ 1 << hole, cell * hole + "0" + cell * (self.width - hole - 1))
        rows = self._rows + [garbage] * count
        self._keep(rows[count:])
        return not any(row.mask for row in rows[:count])

    def _height(self) -> int:
        return self._solid.bit_length() // ROW_BITS

    def _bit(self, x: int, y: int) -> int:
        return (self.visible_rows - y) * ROW_BITS + x

    def _keep(self, rows: list[Row]) -> None:
        """Stands these rows on the floor, with empty ones above them."""
        self._rows = [self._empty_row] * (len(self._rows) - len(rows)) + rows
        masks = enumerate([row.mask for row in reversed(rows)], start=1)
        self._solid = self._full_mask + sum([mask << height * ROW_BITS for height, mask in masks if mask])
        self._forget_views()

    def _forget_views(self) -> None:
        self._visible_text = self._visible_items = None
