"""What the recorded cases leave open, and settings other than the defaults."""

import pytest

from actionblocks_server.engine import SECOND, GameSettings
from actionblocks_server.engine.drop_timer import row_time
from tests.engine.helpers import press, rows_of, running_match, set_board


@pytest.mark.parametrize("level", [14, 15, 100])
def test_soft_drop_is_never_slower_than_gravity(level):
    settings = GameSettings()
    assert 0 < row_time(settings, level, soft_drop=True) == row_time(settings, level, soft_drop=False)


def test_a_part_of_a_row_already_fallen_counts_when_the_speed_changes():
    match = running_match(1)
    [player] = match.players
    match.advance(SECOND // 2)
    press(match, player, "SoftDropStart", "SoftDropStart")
    match.advance(SECOND // 40 - 1)
    assert player.score == 0
    match.advance(1)
    assert player.score == 1


def test_the_last_reset_locks_within_the_input():
    match = running_match(1, max_lock_resets=2)
    [player] = match.players
    match.advance(19 * SECOND)
    press(match, player, "MoveLeft")
    assert rows_of(player) == []
    press(match, player, "MoveLeft")
    assert rows_of(player) == ["0044000000"] * 2


def test_the_field_size_decides_the_spawn_and_the_floor():
    match = running_match(1, board_width=7, visible_rows=5)
    [player] = match.players
    press(match, player, "HardDrop")
    assert player.board.visible_text() == "0000000" * 3 + "0044000" * 2


def test_levels_and_the_inventory_follow_their_settings():
    match = running_match(1, lines_per_level=1, max_level=4, max_inventory=1)
    [player] = match.players
    set_board(player, *["8888008888"] * 4, items={(0, 18): "swap", (1, 18): "nuke"})
    press(match, player, "HardDrop")
    assert (player.level, list(player.inventory)) == (3, ["swap"])
    press(match, player, "HardDrop")
    assert player.level == 4
