"""A whole board as one integer, so that one operation looks at every cell.

The bits run in reading order, from the highest to the lowest. Each row starts with one bit of wall, and the lowest
row is the floor. A `stack` is the bits of the locked cells.
"""

from functools import lru_cache

HIDDEN_ROWS = 6  # Room to spawn and to kick upwards. A player cannot see them, so they count as empty.

_FILLED = str.maketrans(dict.fromkeys(range(ord("1"), 128), "1"))


class Grid:
    def __init__(self, width: int, height: int) -> None:
        rows = HIDDEN_ROWS + height
        self.width = width
        self.height = height
        self.stride = width + 1
        self.right_column = sum(1 << self.bit(width - 1, y) for y in range(-HIDDEN_ROWS, height))
        self.inside = self.columns(0, width)
        self.walls = self.right_column << width
        self.frame = self.walls | (1 << self.stride) - 1
        # Shifts by 1, 2, 4 and so on rows, which together carry a cell along its whole column.
        self._doublings = [self.stride << power for power in range(rows.bit_length())]
        self._plumb_top = 2 * rows * self.stride
        self._plumb_line = sum(1 << bit for bit in range(self._plumb_top, -1, -self.stride))

    def bit(self, x: int, y: int) -> int:
        return self.offset(x - (self.width - 1), y - self.height)

    def offset(self, dx: int, dy: int) -> int:
        return -(dy * self.stride + dx)

    def columns(self, start: int, stop: int) -> int:
        return sum(self.right_column << self.width - 1 - x for x in range(start, stop))

    def rows_above(self, y: int) -> int:
        lowest = self.bit(self.width - 1, y - 1)
        return self.inside >> lowest << lowest

    def read(self, board: str) -> int:
        """The stack that a snapshot's `board` shows."""
        bits, width = board.translate(_FILLED), self.width
        return int("0".join([bits[start : start + width] for start in range(0, len(bits), width)]), 2) << self.stride

    def top(self, cells: int) -> int:
        """How many rows above the floor the highest of these cells reaches."""
        return cells.bit_length() // self.stride

    def at_or_below(self, cells: int) -> int:
        for shift in self._doublings:
            cells |= cells >> shift
        return cells & self.inside

    def first_below(self, bit: int, obstacles: int) -> int:
        return (self._plumb_line << bit >> self._plumb_top & obstacles).bit_length() - 1

    def rows_with(self, cells: int) -> int:
        # Added to a row of ones, any cell carries into the wall.
        return (cells + self.inside & self.walls).bit_count()

    def lock(self, stack: int, cells: int) -> tuple[int, int]:
        """The stack with these cells added and its full rows gone, and how many those were."""
        stack |= cells
        full = stack + self.right_column & self.walls  # Only in a full row does adding one carry into the wall.
        lines = full.bit_count()
        while full:
            end = full.bit_length()
            start = end - self.stride
            stack = stack >> end << start | stack & (1 << start) - 1
            full ^= 1 << end - 1
        return stack, lines


grid_of = lru_cache(maxsize=16)(Grid)
