"""The countdown, places, forfeits and garbage between players."""

import pytest

from actionblocks_server.engine import SECOND, Eliminated
from tests.engine.helpers import new_match, press, rows_of, running_match, set_board, shown

TOWER = ["0000880000"] * 20  # A square spawns on top of it, wholly above the field.


def clear_two_lines(match, player):
    """An attack of one row. A second square then ends the combo, and lets pending garbage rise."""
    set_board(player, "8888008888", "8888008888", "0888888888")
    press(match, player, "HardDrop", "HardDrop")


def pending(match):
    return [player.pending_garbage for player in match.players]


def test_the_countdown_shows_the_preview_but_no_piece_and_ignores_moves():
    match = new_match()
    a, _ = match.players
    a.inventory.append("nuke")
    before, revision = shown(a), a.revision
    press(match, a, "MoveLeft", "RotateCw", "HardDrop", "Hold", "UseItem")
    match.advance(3 * SECOND - 1)
    assert (match.phase, match.countdown_left, a.active, len(a.preview)) == ("countdown", 1, None, 5)
    assert (shown(a), a.revision, match.events) == (before, revision, [])

    first = a.preview[0]
    match.advance(1)
    assert (match.phase, match.countdown_left, a.active.piece) == ("running", 0, first)


def test_with_no_countdown_a_match_runs_at_once():
    match = new_match(countdown_seconds=0)
    assert match.phase == "running"
    assert all(player.active for player in match.players)


def test_soft_drop_pressed_in_the_countdown_counts():
    match = new_match()
    a, b = match.players
    press(match, a, "SoftDropStart")
    match.advance(3 * SECOND + SECOND // 2)
    assert (a.score, a.active.y - b.active.y) == (10, 10)


def test_places_count_down_to_the_survivor():
    match = running_match(3)
    a, b, c = match.players
    match.forfeit(b)
    match.forfeit(b)
    assert (match.phase, match.winner, b.alive, b.active, b.ghost_cells()) == ("running", None, False, None, None)
    match.forfeit(a)
    assert (match.phase, match.winner) == ("finished", c)
    assert [player.place for player in match.players] == [2, 3, 1]
    assert match.events == [Eliminated(b, 3), Eliminated(a, 2)]


def test_players_who_go_out_at_one_instant_share_a_place():
    match = new_match(4)
    a, b, _, _ = match.players
    set_board(a, *TOWER)
    set_board(b, *TOWER)
    match.advance(4 * SECOND)
    assert match.events == [Eliminated(a, 3), Eliminated(b, 3)]
    assert match.phase == "running"


def test_with_no_survivor_the_first_of_the_best_placed_wins():
    match = running_match(3)
    a, b, _ = match.players
    match.forfeit(a)
    match.advance(1000 * SECOND)
    assert [(player.alive, player.place) for player in match.players] == [(False, 3), (False, 1), (False, 1)]
    assert match.winner is b


def test_one_long_step_still_tells_who_went_out_first():
    match = running_match()
    a, b = match.players
    press(match, a, "SoftDropStart")
    match.advance(1000 * SECOND)
    assert (match.winner, b.alive, a.place) == (b, True, 2)


def test_a_lone_player_plays_until_out_and_takes_first_place():
    match = running_match(1)
    [a] = match.players
    match.advance(SECOND)
    assert match.phase == "running"
    match.advance(1000 * SECOND)
    assert (match.phase, match.winner, match.events) == ("finished", a, [Eliminated(a, 1)])


def test_a_forfeit_that_decides_the_match_ends_the_countdown():
    match = new_match()
    a, b = match.players
    match.forfeit(a)
    match.advance(10 * SECOND)
    assert (match.phase, match.countdown_left, match.winner, b.active) == ("finished", 0, b, None)


def test_a_player_who_left_in_the_countdown_gets_no_piece():
    match = new_match(3)
    match.forfeit(match.players[0])
    assert match.phase == "countdown"
    match.advance(3 * SECOND)
    assert [bool(player.active) for player in match.players] == [False, True, True]


def test_a_finished_match_is_frozen():
    match = running_match()
    a, b = match.players
    match.forfeit(a)
    before = shown(b), b.revision, match.now
    press(match, b, "MoveLeft", "HardDrop")
    match.advance(10 * SECOND)
    match.forfeit(b)
    assert (shown(b), b.revision, match.now) == before
    assert (match.winner, b.alive) == (b, True)


def test_attacks_go_round_the_living_opponents_whatever_the_item_target():
    match = running_match(4)
    _, b, c, d = match.players
    match.select_target(b, d.id)
    for expected in ([0, 0, 1, 0], [0, 0, 1, 1], [1, 0, 1, 1], [1, 0, 2, 1]):
        clear_two_lines(match, b)
        assert pending(match) == expected
    match.forfeit(d)
    clear_two_lines(match, b)
    assert pending(match) == [2, 0, 2, 0]
    assert rows_of(c) == []


def test_each_sender_has_a_round_of_their_own():
    match = running_match(4)
    a, _, c, _ = match.players
    clear_two_lines(match, a)
    clear_two_lines(match, c)
    assert pending(match) == [0, 1, 0, 1]


def test_a_cancelled_attack_sends_nothing_and_skips_nobody():
    match = running_match(3)
    a, _, _ = match.players
    a.receive_attack(1)
    clear_two_lines(match, a)
    assert pending(match) == [0, 0, 0]
    clear_two_lines(match, a)
    assert pending(match) == [0, 1, 0]


def test_the_oldest_attack_is_cancelled_first_and_each_has_one_hole():
    holes_differed = False
    for seed in range(5):
        match = running_match(seed=seed)
        a, _ = match.players
        a.receive_attack(3)
        a.receive_attack(4)
        clear_two_lines(match, a)
        garbage = rows_of(a)[-6:]
        assert garbage == [garbage[0]] * 2 + [garbage[2]] * 4
        assert all(sorted(row) == sorted("0888888888") for row in garbage)
        assert a.pending_garbage == 0
        holes_differed |= garbage[0] != garbage[2]
    assert holes_differed


@pytest.mark.parametrize(("rows", "alive"), [(20, True), (21, False), (500, False)])
def test_garbage_that_pushes_a_cell_past_the_buffer_puts_a_player_out(rows, alive):
    match = running_match()
    a, _ = match.players
    set_board(a, *["8000000000"] * 20)
    press(match, a, *["MoveRight"] * 4)
    a.receive_attack(rows)
    press(match, a, "HardDrop")
    assert (a.alive, a.pending_garbage) == (alive, 0)
