"""Chooses the keys for a piece. The bots rate every placement; this rates only the few that leave no hole."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..bots.grid import Grid
from ..bots.judge import judge_of
from ..bots.moves import Footprint, footprint_of
from ..dtos.payloads import PlayerState

_TURNS = [[], ["RotateCw"], ["RotateCw", "RotateCw"], ["RotateCcw"]]
_CLEAR_ROWS = 4  # More than a piece falls between a snapshot and a key.


class Plan(NamedTuple):
    keys: list[str]
    starts_with_free_move: bool  # The first key is a sideways move that nothing can block.


class _Posture(NamedTuple):
    rotation: int
    depths: list[int]  # As in `Footprint`
    underside: list[int]  # The depths of the cells that it rests on, if it leaves no hole


class Stacker:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._judge = judge_of(grid, sliding=False, saving=False)
        self._stack = 0  # As last seen, and during a Blackout as remembered

    def plan(self, me: PlayerState) -> Plan:
        assert me["active"]
        grid, footprint = self._grid, footprint_of(self._grid, me["active"]["type"])
        if not me["invisibleRemaining"]:
            self._stack = grid.read(me["board"])
        stack = self._stack
        rotation, corner = pose = footprint.pose_of(me["active"]["cells"])
        places = list(self._places(footprint, snug=True)) or list(self._places(footprint, snug=False))
        goal = min(places, key=lambda place: self._judge.cost(stack, footprint.cells(place)), default=pose)
        self._stack, _ = grid.lock(stack, footprint.cells(goal))

        # A box can overhang the left wall, so the columns are those of a cell.
        depth = footprint.depths[goal[0]][0]
        steps = (corner - depth) % grid.stride - (goal[1] - depth) % grid.stride
        moves = ["MoveRight" if steps > 0 else "MoveLeft"] * abs(steps)
        # One move comes before the turns, because only a piece's first key can be timed.
        keys = [*moves[:1], *_TURNS[(goal[0] - rotation) % 4], *moves[1:], "HardDrop"]
        cells = footprint.cells(pose)
        is_clear = grid.top(cells & -cells) > grid.top(stack) + _CLEAR_ROWS and not me["invisibleRemaining"]
        return Plan(keys, bool(moves) and is_clear and self._has_room_beside(cells))

    def _has_room_beside(self, cells: int) -> bool:
        return not (cells << 1 | cells >> 1) & self._grid.walls

    def _places(self, footprint: Footprint, snug: bool) -> Iterator[tuple[int, int]]:
        """The poses in which a dropped piece comes to rest, found for all columns at once."""
        grid = self._grid
        ground = grid.at_or_below(self._stack) | (1 << grid.stride) - 1
        air = grid.inside & ~ground
        for rotation, depths, underside in _postures(footprint):
            corners, touching = -1, 0
            for depth in depths:
                corners &= air << depth
            for depth in underside:
                touching |= ground << depth
                if snug:
                    corners &= ground << depth
            corners &= touching
            while corners:
                corner = corners.bit_length() - 1
                corners ^= 1 << corner
                yield rotation, corner


@lru_cache(maxsize=64)
def _postures(footprint: Footprint) -> list[_Posture]:
    """One for each rotation that looks different."""
    by_outline: dict[frozenset[int], _Posture] = {}
    for rotation, depths in enumerate(footprint.depths):
        underside = [below for depth in depths if (below := depth + footprint.grid.stride) not in depths]
        by_outline.setdefault(frozenset(depth - min(depths) for depth in depths), _Posture(rotation, depths, underside))
    return list(by_outline.values())
