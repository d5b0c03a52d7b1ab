"""Where keys can take a piece that keeps falling between them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..dtos.payloads import Cell
from ..engine import InputAction
from ..engine.active_piece import SPAWN_Y
from ..engine.shapes import CLOCKWISE, COUNTERCLOCKWISE, SHAPES
from .grid import Grid

Pose = tuple[int, int]  # The rotation, and the bit of the top left corner of the piece's box
Keys = tuple[InputAction, ...]
_Attempts = tuple[int, list[int]]  # The rotation after a key, and the offsets that the key tries, in order


class Footprint:
    """One of the engine's shapes, in the bits of a grid."""

    def __init__(self, grid: Grid, piece_type: int) -> None:
        self.grid = grid
        self._shape = shape = SHAPES[piece_type]
        self.spawn: Pose = (0, grid.bit((grid.width - shape.box_size) // 2, SPAWN_Y + 1))
        # For each rotation, how many bits below the corner each cell lies.
        self.depths = [[-grid.offset(*cell) for cell in orientation.cells] for orientation in shape.orientations]
        self._deepest = max(map(max, self.depths))
        self._masks = [sum(1 << self._deepest - depth for depth in depths) for depths in self.depths]
        self.keys: list[dict[InputAction, _Attempts]] = [
            {
                # Turns come first, while the piece is high and has room for them.
                InputAction.ROTATE_CW: self._turn(rotation, CLOCKWISE),
                InputAction.ROTATE_CCW: self._turn(rotation, COUNTERCLOCKWISE),
                InputAction.MOVE_LEFT: (rotation, [grid.offset(-1, 0)]),
                InputAction.MOVE_RIGHT: (rotation, [grid.offset(1, 0)]),
            }
            for rotation in range(4)
        ]

    def cells(self, pose: Pose) -> int:
        rotation, corner = pose
        return self._masks[rotation] << corner >> self._deepest

    def pose_of(self, cells: Sequence[Cell]) -> Pose:
        """A snapshot gives no rotation, but the order of the cells does."""
        bits = [self.grid.bit(x, y) for x, y in cells]
        for rotation, depths in enumerate(self.depths):
            corner = bits[0] + depths[0]
            if bits == [corner - depth for depth in depths]:
                return rotation, corner
        raise ValueError(f"the piece cannot have the cells {cells}")

    def _turn(self, rotation: int, direction: int) -> _Attempts:
        turned = (rotation + direction) % 4
        return turned, [self.grid.offset(*kick) for kick in self._shape.kicks[rotation, turned]]


class Moves:
    """The moves of one piece over one stack."""

    def __init__(self, footprint: Footprint, stack: int, rows_per_key: int) -> None:
        grid = footprint.grid
        self._footprint = footprint
        self._grid = grid
        self._fall = rows_per_key * grid.stride
        self._blocked = []  # For each rotation, the corners at which the piece does not fit
        empty = grid.inside & ~stack
        for depths in footprint.depths:
            fitting = -1
            for depth in depths:
                fitting &= empty << depth
            self._blocked.append(~fitting)

    def fits(self, pose: Pose) -> bool:
        rotation, corner = pose
        return not self._blocked[rotation] >> corner & 1

    def landing(self, pose: Pose) -> Pose:
        rotation, corner = pose
        return rotation, self._grid.first_below(corner, self._blocked[rotation]) + self._grid.stride

    def fallen(self, pose: Pose) -> Pose:
        """Where gravity has taken the piece by the next key."""
        return max(self.landing(pose), (pose[0], pose[1] - self._fall))

    def follow(self, pose: Pose, keys: Keys) -> int:
        """The cells that these keys and a hard drop would fill."""
        for key in keys:
            pose = self.fallen(self._attempt(pose[1], self._footprint.keys[pose[0]][key]) or pose)
        return self._footprint.cells(self.landing(pose))

    def placements(self, start: Pose) -> Iterator[tuple[int, Keys]]:
        """The cells that the piece can fill, each with the fewest keys before the hard drop."""
        footprint = self._footprint
        landing = self.landing(start)
        # Of all the poses above one landing, only the first is followed up: it is the highest, and so the freest.
        landings = {landing}
        filled = set()
        queue: list[tuple[Pose, Pose, Keys]] = [(start, landing, ())]
        for (rotation, corner), landing, keys in queue:
            cells = footprint.cells(landing)
            if cells not in filled:  # Symmetrical shapes fill the same cells in several rotations.
                filled.add(cells)
                yield cells, keys
            for key, attempts in footprint.keys[rotation].items():
                if (moved := self._attempt(corner, attempts)) and (landing := self.landing(moved)) not in landings:
                    landings.add(landing)
                    queue.append((self.fallen(moved), landing, (*keys, key)))

    def _attempt(self, corner: int, attempts: _Attempts) -> Pose | None:
        rotation, offsets = attempts
        blocked = self._blocked[rotation]
        for offset in offsets:
            if corner + offset > 0 and not blocked >> corner + offset & 1:
                return rotation, corner + offset
        return None


footprint_of = lru_cache(maxsize=256)(Footprint)
