"""The falling piece: where it is, and where a move or a turn would take it."""

from typing import NamedTuple

from .board import Board
from .pieces import Piece
from .scoring import Spin
from .shapes import SHAPES, T_TYPE, Cell, Orientation

SPAWN_Y = -2

# Clockwise from the top left, so a T in rotation r points between the corners r and r + 1.
_T_CORNERS = ((0, 0), (2, 0), (2, 2), (0, 2))
_FIFTH_KICK = 4


class ActivePiece(NamedTuple):
    piece: Piece
    x: int  # The top left corner of its box
    y: int
    rotation: int = 0
    kick: int | None = None  # If its last action was a turn, the index of the offset that this took

    @classmethod
    def at_spawn(cls, piece: Piece, board: Board) -> "ActivePiece":
        return cls(piece, (board.width - SHAPES[piece.type].box_size) // 2, SPAWN_Y)

    @property
    def orientation(self) -> Orientation:
        return SHAPES[self.piece.type].orientations[self.rotation]

    def cells(self) -> list[Cell]:
        x, y = self.x, self.y
        return [(x + dx, y + dy) for dx, dy in self.orientation.cells]

    def fits(self, board: Board) -> bool:
        return board.fits(self.orientation, self.x, self.y)

    def rests(self, board: Board) -> bool:
        return not board.fits(self.orientation, self.x, self.y + 1)

    def shifted(self, dx: int, dy: int) -> "ActivePiece":
        return ActivePiece(self.piece, self.x + dx, self.y + dy, self.rotation)

    def dropped(self, board: Board) -> "ActivePiece":
        rows = board.drop_distance(self.orientation, self.x, self.y)
        return self.shifted(0, rows) if rows else self  # Dropping no rows keeps a spin.

    def turned(self, board: Board, direction: int) -> "ActivePiece | None":
        shape = SHAPES[self.piece.type]
        rotation = (self.rotation + direction) % 4
        for kick, (dx, dy) in enumerate(shape.kicks[self.rotation, rotation]):
            if board.fits(shape.orientations[rotation], self.x + dx, self.y + dy):
                return ActivePiece(self.piece, self.x + dx, self.y + dy, rotation, kick)
        return None

    def lifted_clear(self, board: Board) -> "ActivePiece | None":
        """The first place that fits, from here upwards."""
        for y in range(self.y, -board.buffer_rows - self.orientation.top - 1, -1):
            if board.fits(self.orientation, self.x, y):
                return self._replace(y=y)
        return None

    def spin(self, board: Board) -> Spin:
        if self.piece.type != T_TYPE or self.kick is None:
            return Spin.NONE
        blocked = [board.is_blocked(self.x + dx, self.y + dy) for dx, dy in _T_CORNERS]
        if sum(blocked) < 3:
            return Spin.NONE
        front_blocked = blocked[self.rotation] and blocked[(self.rotation + 1) % 4]
        return Spin.FULL if front_blocked or self.kick == _FIFTH_KICK else Spin.MINI
