"""How good a placement is. Most of the measures are those of Pierre Dellacherie's one-piece player."""

from functools import lru_cache

from .grid import Grid

# What one of each costs.
LANDING_ROW = 12
SIDE_EDGE = 9  # Between a filled cell and an empty one beside it
FLAT_EDGE = 20  # Between a filled cell and an empty one above or below it
HOLE = 13
ROW_WITH_HOLES = 24
WELL_CELL = 10  # Times its depth
CELL_NEAR_SPAWN = 300
OUTWARD_STEP = 14  # Under high gravity a piece slides along the stack, and cannot climb towards the walls.
CELL_IN_SHAFT = 45
SMALL_CLEAR = 30

LINE_REWARD = 12
FOUR_LINE_REWARD = 400


class Judge:
    """`sliding`: pieces land before they can be steered. `saving`: the right column stays open for four lines."""

    def __init__(self, grid: Grid, sliding: bool, saving: bool) -> None:
        middle = grid.width // 2
        self._grid = grid
        self._shaft = grid.right_column if saving else 0
        self._frame = grid.frame | self._shaft
        self._left_slope = grid.columns(0, middle - 1) if sliding else 0
        self._right_slope = grid.columns(middle + 1, grid.width) if sliding else 0
        self._near_spawn = grid.columns(middle - 2, middle + 2) & grid.rows_above(2)

    def cost(self, stack: int, cells: int) -> float:
        grid, stride = self._grid, self._grid.stride
        stack, lines = grid.lock(stack, cells)
        solid = stack | self._frame
        covered = grid.at_or_below(stack)
        landing_row = (grid.top(cells) + grid.top(cells & -cells)) / 2
        cost = (
            LANDING_ROW * landing_row
            + SIDE_EDGE * (solid ^ solid >> 1).bit_count()
            + FLAT_EDGE * (solid ^ solid >> stride).bit_count()
            + CELL_NEAR_SPAWN * (stack & self._near_spawn).bit_count()
            - LINE_REWARD * lines
        )
        if holes := covered ^ stack:
            cost += HOLE * holes.bit_count() + ROW_WITH_HOLES * grid.rows_with(holes)
        wells = solid << 1 & solid >> 1 & ~(covered | solid)
        while wells:
            cost += WELL_CELL * wells.bit_count()
            wells &= wells >> stride
        if self._left_slope:
            steps = covered & (self._left_slope & ~(covered << 1) | self._right_slope & ~(covered >> 1))
            cost += OUTWARD_STEP * steps.bit_count()
        if self._shaft:
            cost += CELL_IN_SHAFT * (stack & self._shaft).bit_count()
            if lines:
                cost += SMALL_CLEAR if lines < 4 else -FOUR_LINE_REWARD
        return cost


judge_of = lru_cache(maxsize=64)(Judge)
