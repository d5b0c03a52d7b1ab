"""The falling piece: where it is, and where a move or a turn would take it."""

from .board import Board
from .pieces import Piece
from .scoring import Spin
from .shapes import SHAPES, T_TYPE, Cell

SPAWN_Y = -2

# Clockwise from the top left, so a T in rotation r points between the corners r and r + 1.
_T_CORNERS = ((0, 0), (2, 0), (2, 2), (0, 2))
_FIFTH_KICK = 4


class ActivePiece:
    """It never changes: a move makes a new one."""

    __slots__ = ("kick", "orientation", "piece", "rotation", "x", "y")

    def __init__(self, piece: Piece, x: int, y: int, rotation: int = 0, kick: int | None = None) -> None:
        self.piece = piece
        self.x = x  # The top left corner of its box
        self.y = y
        self.rotation = rotation
        self.kick = kick  # If its last action was a turn, the index of the offset that this took
        self.orientation = SHAPES[piece.type].orientations[rotation]

    @classmethod
    def at_spawn(cls, piece: Piece, board: Board) -> "ActivePiece":
        return cls(piece, (board.width - SHAPES[piece.type].box_size) // 2, SPAWN_Y)

    def cells(self, rows_lower: int = 0) -> list[Cell]:
        x, y = self.x, self.y + rows_lower
        return [(x + dx, y + dy) for dx, dy in self.orientation.cells]

    def fits(self, board: Board) -> bool:
        return board.fits(self.orientation, self.x, self.y)

    def rests(self, board: Board) -> bool:
        return not board.fits(self.orientation, self.x, self.y + 1)

    def shifted(self, dx: int, dy: int) -> "ActivePiece":
        return ActivePiece(self.piece, self.x + dx, self.y + dy, self.rotation)

    def ghost_cells(self, board: Board) -> list[Cell]:
        return self.cells(board.drop_distance(self.orientation, self.x, self.y))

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
                return ActivePiece(self.piece, self.x, y, self.rotation, self.kick)
        return None

    def spin(self, board: Board) -> Spin:
        if self.piece.type != T_TYPE or self.kick is None:
            return Spin.NONE
        blocked = [board.is_blocked(self.x + dx, self.y + dy) for dx, dy in _T_CORNERS]
        if sum(blocked) < 3:
            return Spin.NONE
        front_blocked = blocked[self.rotation] and blocked[(self.rotation + 1) % 4]
        return Spin.FULL if front_blocked or self.kick == _FIFTH_KICK else Spin.MINI
