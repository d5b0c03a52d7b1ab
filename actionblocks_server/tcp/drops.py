"""For a bot's planning: where a piece would land if it were pushed sideways and dropped."""

from collections.abc import Iterator
from itertools import count, takewhile
from typing import Literal, NamedTuple

from ..dtos.payloads import Cell

Action = Literal[
    "MoveLeft", "MoveRight", "RotateCw", "RotateCcw", "SoftDropStart", "SoftDropStop", "HardDrop", "Hold", "UseItem"
]


class Drop(NamedTuple):
    actions: list[Action]  # From where the piece is now, up to and including the hard drop.
    cells: list[Cell]  # Where it lands. y counts down from the top.
    lines: int  # The rows that it completes.
    holes: int  # The empty cells that it leaves under itself.

    @property
    def depth(self) -> float:
        """The mean y of its cells: more is lower."""
        return sum(y for _, y in self.cells) / len(self.cells)


def drops_of(piece: list[Cell], board: str, width: int, turns: list[Action]) -> Iterator[Drop]:
    """One for each column that `piece` can be pushed to, once `turns` have made it lie like this."""
    height = len(board) // width

    def is_free(x: int, y: int) -> bool:
        return 0 <= x < width and y < height and (y < 0 or board[y * width + x] == "0")

    def fits(dx: int, dy: int = 0) -> bool:
        return all(is_free(x + dx, y + dy) for x, y in piece)

    for dx in [0, *takewhile(fits, count(-1, -1)), *takewhile(fits, count(1))]:
        dy = next(dy for dy in count() if not fits(dx, dy + 1))
        cells = [(x + dx, y + dy) for x, y in piece]
        lines = sum(all((x, y) in cells or not is_free(x, y) for x in range(width)) for y in {y for _, y in cells})
        holes = sum(
            next(gap for gap in count() if (x, y + gap + 1) in cells or not is_free(x, y + gap + 1)) for x, y in cells
        )
        push: Action = "MoveLeft" if dx < 0 else "MoveRight"
        yield Drop([*turns, *[push] * abs(dx), "HardDrop"], cells, lines, holes)
