import pytest

from actionblocks_server.engine import ITEMS, SECOND, Eliminated, ItemUsed, Piece
from actionblocks_server.engine.shapes import ODD_TYPES, cell_count
from tests.engine.helpers import (
    O_PIECE,
    T_PIECE,
    new_match,
    plain,
    press,
    rows_of,
    running_match,
    set_board,
    shown,
    use,
)

SQUARE = plain(O_PIECE)
ROW = "8888888880"


def test_the_target_starts_as_oneself():
    match = running_match()
    a, _ = match.players
    a.inventory.append("blind")
    press(match, a, "UseItem")
    assert match.events == [ItemUsed(a, ITEMS["blind"])]


def test_a_target_can_be_selected_in_the_countdown_and_stays_selected():
    match = new_match()
    a, b = match.players
    revision = a.revision
    match.select_target(a, b.id)
    assert a.revision == revision
    match.advance(3 * SECOND)
    a.inventory.extend(["nuke", "blind"])
    press(match, a, "UseItem", "UseItem", "UseItem")
    assert match.events == [ItemUsed(b, ITEMS["nuke"]), ItemUsed(b, ITEMS["blind"])]


@pytest.mark.parametrize("target_id", ["c", "nobody", None])
def test_a_target_that_is_out_or_unknown_means_oneself(target_id):
    match = running_match(3)
    a, b, c = match.players
    match.select_target(a, b.id)
    match.select_target(a, target_id)
    match.forfeit(c)
    a.inventory.append("nuke")
    press(match, a, "UseItem")
    assert match.events[-1] == ItemUsed(a, ITEMS["nuke"])


def test_a_player_who_is_out_uses_no_items():
    match = running_match(3)
    a, b, _ = match.players
    match.forfeit(a)
    use(match, a, "blind", on=b)
    assert (b.blind_until, match.events) == (0, [Eliminated(a, 3)])


def test_add_line_rises_at_once_and_lifts_items_and_the_falling_piece():
    match = running_match()
    a, b = match.players
    set_board(b, "1111111110", items={(2, 19): "swap"})
    press(match, b, "SoftDropStart")
    match.advance(SECOND)
    use(match, a, "add_line", on=b)
    assert rows_of(b)[0] == "1111111110"
    assert sorted(rows_of(b)[1]) == sorted(ROW)
    assert (list(b.board.visible_items()), b.pending_garbage) == ([(2, 18, "swap")], 0)
    assert b.active.cells() == [(4, 16), (5, 16), (4, 17), (5, 17)]

    match.advance(SECOND // 2)
    assert rows_of(b)[:2] == ["0000440000"] * 2, "the lock delay ran on"


@pytest.mark.parametrize("rows", [["8000000000"] * 22, ["0000880000"] * 20], ids=["overflow", "no room"])
def test_add_line_can_put_its_target_out(rows):
    match = running_match(buffer_rows=2)
    a, b = match.players
    set_board(b, *rows)
    use(match, a, "add_line", on=b)
    assert match.events == [ItemUsed(b, ITEMS["add_line"]), Eliminated(b, 2)]


@pytest.mark.parametrize(("item_id", "left"), [("clear_line", ["1100000000"]), ("nuke", [])])
def test_removed_cells_earn_nothing(item_id, left):
    match = running_match()
    a, b = match.players
    set_board(a, ROW)
    set_board(b, "1100000000", ROW, items={(0, 19): "blind"})
    use(match, a, item_id, on=b)
    assert (rows_of(a), rows_of(b)) == ([ROW], left)
    assert (list(b.board.visible_items()), list(b.inventory), b.score, b.lines) == ([], [], 0, 0)


def test_switch_trades_locked_cells_and_nothing_else():
    match = running_match(pieces=[plain(T_PIECE)])
    a, b = match.players
    press(match, a, "Hold")
    a.receive_attack(2)
    set_board(a, ROW, items={(3, 19): "nuke"})
    set_board(b, "1000000000")
    use(match, a, "swap", on=b)
    assert (rows_of(a), rows_of(b)) == (["1000000000"], [ROW])
    assert (list(a.board.visible_items()), list(b.board.visible_items())) == ([], [(3, 19, "nuke")])
    assert (a.active.piece, a.hold, a.pending_garbage) == (SQUARE, plain(T_PIECE), 2)
    assert (b.active.piece, b.hold, b.pending_garbage) == (plain(T_PIECE), None, 0)


def test_switch_on_oneself_is_spent_for_nothing():
    match = running_match()
    a, _ = match.players
    set_board(a, ROW)
    before = shown(a)
    use(match, a, "swap", on=a)
    assert (shown(a), match.events) == (before, [ItemUsed(a, ITEMS["swap"])])


def test_switch_lifts_the_users_piece_too():
    match = running_match()
    a, b = match.players
    match.advance(15 * SECOND)
    set_board(b, *["0000088888"] * 10)
    use(match, a, "swap", on=b)
    assert a.active.cells() == [(4, 8), (5, 8), (4, 9), (5, 9)]


def test_switch_can_put_both_players_out_in_one_place():
    match = running_match(3, buffer_rows=2)
    a, b, c = match.players
    press(match, a, *["MoveLeft"] * 4)
    set_board(a, *["0000880000"] * 22)
    set_board(b, *["8800000000"] * 22)
    use(match, a, "swap", on=b)
    assert (match.events[1:], match.winner) == ([Eliminated(a, 2), Eliminated(b, 2)], c)


def test_blackouts_add_up_and_end_on_time():
    match = running_match(items={"blind": {"duration_seconds": 1.25}})
    a, b = match.players
    start = match.now
    use(match, a, "blind", on=b)
    match.advance(SECOND)
    use(match, a, "blind", on=b)
    match.advance(3 * SECOND // 2 - 1)
    assert (a.blind_until, b.blind_until) == (0, start + 5 * SECOND // 2)
    revision = b.revision
    match.advance(1)
    assert b.blind_until == 0
    assert b.revision > revision


def test_effects_end_for_the_loser_and_the_winner():
    match = running_match()
    for player in match.players:
        use(match, player, "blind", on=player)
        use(match, player, "transform", on=player)
    match.forfeit(match.players[0])
    for player in match.players:
        assert (player.blind_until, player.transformed_until, player.preview) == (0, 0, [SQUARE] * 5)


def all_odd(pieces):
    return all(piece.type in ODD_TYPES for piece in pieces)


def test_transformation_changes_the_queue_but_not_the_falling_or_held_piece():
    match = running_match(pieces=[plain(T_PIECE)])
    a, b = match.players
    press(match, b, "Hold")
    use(match, a, "transform", on=b)
    assert (b.active.piece, b.hold, a.preview) == (SQUARE, plain(T_PIECE), [SQUARE] * 5)
    for _ in range(3):
        assert all_odd(b.preview)
        announced = b.preview[0]
        press(match, b, "HardDrop")
        assert b.active.piece == announced
    press(match, b, "Hold")
    assert b.active.piece == plain(T_PIECE)


def test_a_second_transformation_adds_time_and_keeps_the_shapes():
    match = running_match()
    a, b = match.players
    use(match, a, "transform", on=b)
    shapes = b.preview
    use(match, a, "transform", on=b)
    assert (b.preview, b.transformed_until) == (shapes, match.now + 16 * SECOND)


def test_transformation_packs_items_into_the_first_cells_and_gives_them_back():
    piece = Piece(T_PIECE, (None, "nuke", None, "swap"))
    match = running_match(pieces=[piece] * 15, preview_count=14)
    a, b = match.players
    use(match, a, "transform", on=b)
    assert {odd.type for odd in b.preview} == set(ODD_TYPES)
    for odd in b.preview:
        assert odd.items == ("nuke", "swap", None, None, None)[: cell_count(odd.type)]
    match.advance(8 * SECOND)
    assert (b.transformed_until, b.preview) == (0, [piece] * 14)


def test_after_transformation_a_held_piece_changes_back_and_the_falling_one_stays():
    match = running_match(pieces=[SQUARE, plain(T_PIECE)])
    a, b = match.players
    use(match, a, "transform", on=b)
    press(match, b, "HardDrop", "Hold")
    falling = b.active.piece
    assert all_odd([b.hold, falling])
    match.advance(8 * SECOND)
    assert (b.hold, b.active.piece) == (plain(T_PIECE), falling)


def test_an_odd_piece_that_is_held_after_transformation_changes_back():
    match = running_match(pieces=[SQUARE, plain(T_PIECE)])
    a, b = match.players
    use(match, a, "transform", on=b)
    press(match, b, "HardDrop")
    match.advance(8 * SECOND)
    press(match, b, "Hold")
    assert b.hold == plain(T_PIECE)


def test_transformation_works_with_no_preview():
    match = running_match(preview_count=0)
    a, b = match.players
    use(match, a, "transform", on=b)
    press(match, b, "HardDrop")
    assert b.active.piece.type in ODD_TYPES
