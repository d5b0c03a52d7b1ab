"""The bots' own picture of a board has to agree with the engine's."""

from copy import deepcopy
from random import Random

import pytest

from actionblocks_server.bots.grid import HIDDEN_ROWS, Grid
from actionblocks_server.bots.moves import Footprint, Moves
from actionblocks_server.engine import ActivePiece, Board, InputAction, Piece
from actionblocks_server.engine.shapes import CLOCKWISE, COUNTERCLOCKWISE, GARBAGE_TYPE, SHAPES, T_TYPE

I_TYPE, O_TYPE = 1, 4


def ragged_board(width, height, random):
    board = Board(width, height, HIDDEN_ROWS)
    board.raise_garbage(2, hole=random.randrange(width))
    for _ in range(width * height // 8):
        board.fill(random.randrange(width), random.randrange(2, height), random.choice(list(SHAPES)), None)
    board.clear_full_rows()
    return board


def spawned(piece_type, board):
    return ActivePiece.at_spawn(Piece(piece_type, ()), board).shifted(0, 1)


def pressed(active, key, board, rows_per_key):
    if key in (InputAction.ROTATE_CW, InputAction.ROTATE_CCW):
        active = active.turned(board, CLOCKWISE if key == InputAction.ROTATE_CW else COUNTERCLOCKWISE)
    else:
        active = active.shifted(-1 if key == InputAction.MOVE_LEFT else 1, 0)
    assert active and active.fits(board)
    return active.shifted(0, min(rows_per_key, active.dropped(board).y - active.y))


def bits(grid, cells):
    return sum(1 << grid.bit(x, y) for x, y in cells)


@pytest.mark.parametrize("rows_per_key", [0, 2, 50])
@pytest.mark.parametrize(("width", "height"), [(10, 20), (4, 6), (7, 9), (30, 50)])
def test_the_keys_of_every_placement_lead_there_in_the_engine(width, height, rows_per_key):
    grid, random = Grid(width, height), Random(1)
    for piece_type in SHAPES:
        board = ragged_board(width, height, random)
        stack, footprint = grid.read(board.visible_text()), Footprint(grid, piece_type)
        moves = Moves(footprint, stack, rows_per_key)
        placements = list(moves.placements(footprint.spawn))
        assert placements
        for cells, keys in placements:
            active = spawned(piece_type, board)
            for key in keys:
                active = pressed(active, key, board, rows_per_key)
            landed = active.dropped(board).cells()
            assert cells == bits(grid, landed) == moves.follow(footprint.spawn, keys)
            assert footprint.cells(footprint.pose_of(landed)) == cells


@pytest.mark.parametrize(("piece_type", "count"), [(I_TYPE, 17), (O_TYPE, 9), (T_TYPE, 34)])
def test_an_empty_board_offers_each_placement_once(piece_type, count):
    footprint = Footprint(Grid(10, 20), piece_type)
    assert len(list(Moves(footprint, 0, rows_per_key=0).placements(footprint.spawn))) == count


def test_high_gravity_keeps_a_piece_from_crossing_a_tower():
    grid = Grid(10, 20)
    footprint, tower = Footprint(grid, O_TYPE), bits(grid, [(2, y) for y in range(14, 20)])

    def reaches_left_wall(rows_per_key):
        placements = Moves(footprint, tower, rows_per_key).placements(footprint.spawn)
        return any(cells & grid.columns(0, 1) for cells, _ in placements)

    assert reaches_left_wall(rows_per_key=1)
    assert not reaches_left_wall(rows_per_key=20)


def test_full_rows_go_as_they_do_in_the_engine():
    grid, board = Grid(5, 8), Board(5, 8, HIDDEN_ROWS)
    for hole in (0, 3, 0, 0):
        board.raise_garbage(1, hole)
    board.fill(2, 3, GARBAGE_TYPE, None)
    cells, after = [(0, 3), (0, 4), (0, 6), (0, 7)], deepcopy(board)
    for x, y in cells:
        after.fill(x, y, GARBAGE_TYPE, None)
    assert len(after.clear_full_rows()) == 3
    assert grid.lock(grid.read(board.visible_text()), bits(grid, cells)) == (grid.read(after.visible_text()), 3)
