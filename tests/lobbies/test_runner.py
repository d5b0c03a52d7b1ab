import math

import pytest

from actionblocks_server.engine import InputAction
from actionblocks_server.lobbies.ticker import PERIOD
from tests.lobbies.test_lobby import refused
from tests.lobbies.test_seats import top_row
from tests.lobbies.world import World


def test_an_idle_match_sends_30_snapshots_a_second(world):
    _, guest = world.match_of(2)
    world.wait(10)
    assert 300 <= len(guest.heard("match")) <= 305  # A fall may come between two.


def test_the_mover_is_answered_at_once_and_the_others_at_the_next_tick(world):
    mover, rival = world.match_of(2)
    mover.input(InputAction.MOVE_LEFT)
    mover.input(InputAction.MOVE_LEFT)
    world.wait()
    assert (mover.heard("match"), rival.heard("match")) == ([mover.match], [])
    world.wait(PERIOD)
    assert rival.heard("match") == [mover.match]


def test_an_event_goes_to_everyone_at_once_and_only_once(world):
    people = world.match_of(3)
    people[0].game.inventory.append("nuke")
    people[0].input(InputAction.USE_ITEM)
    world.wait()
    assert [len(person.log) for person in people] == [1, 1, 1]
    world.wait(1)
    assert [[event["itemId"] for event in person.events] for person in people] == [["nuke"]] * 3


def test_whoever_leaves_straight_after_a_move_is_sent_nothing(world):
    mover, *_ = world.match_of(3)
    mover.input(InputAction.MOVE_LEFT)
    mover.leave_lobby()
    world.wait(1)
    assert mover.log == []


def test_a_late_joiner_watches(world):
    [host], late = world.match_of(1), world.connect()
    late.join_lobby(host.lobby["code"], "Late")
    late.input(InputAction.HARD_DROP)
    with refused("You are watching this match."):
        late.checked_input(InputAction.HARD_DROP)
    world.wait(0.1)
    assert [(player["id"], player["score"]) for player in late.heard("match")[-1]["players"]] == [(host.id, 0)]


def test_a_blackout_hides_the_board_from_its_target_exactly_while_it_shows(world):
    user, target = world.match_of(2)
    target.input(InputAction.HARD_DROP)
    board = target.me["board"]
    user.game.inventory.append("blind")
    user.select_target(target.id)
    user.input(InputAction.USE_ITEM)
    assert target.checked_input(InputAction.MOVE_LEFT)["board"] == target.me["board"] == "0" * 200
    world.wait(5)
    own = [state["players"][1] for state in target.heard("match")]
    assert {(each["invisibleRemaining"] > 0, each["board"], each["ghost"] is None) for each in own} == {
        (True, "0" * 200, True),
        (False, board, False),
    }
    assert {state["players"][1]["board"] for state in user.heard("match")} == {board}


@pytest.mark.parametrize("step", ["advance", "input", "forfeit"])
def test_a_fault_ends_its_match_and_no_other(world, step, caplog):
    (host, guest, _), [other] = world.match_of(3), world.match_of(1)
    setattr(host.place[0].runner.match, step, lambda *_: 1 / 0)
    host.input(InputAction.HOLD)
    guest.leave_lobby()
    other.log.clear()
    world.wait(1)
    assert (host.heard("lobby")[-1]["phase"], len(host.heard("notice"))) == ("waiting", 1)
    assert "ZeroDivisionError" in caplog.text
    assert len(other.heard("match")) >= 30
    host.start_game()
    world.wait(2)
    assert host.match["phase"] == "running"


@pytest.mark.parametrize("speed", [0.25, 1, 8])
def test_speed_scales_the_match_but_not_the_countdown_or_the_results(world, speed):
    [solo] = world.lobby_of(1)
    solo.set_game_speed(speed)
    solo.start_game()
    world.wait(0.95)
    assert solo.match["phase"] == "countdown"
    world.wait(0.1)
    start = top_row(solo)
    world.wait(4 / speed)
    assert top_row(solo) == start + 4
    solo.top_out()
    world.wait(3.9)
    assert solo.lobby["phase"] == "playing"
    world.wait(0.2)
    assert (solo.lobby["phase"], solo.lobby["gameSpeed"]) == ("waiting", speed)


@pytest.mark.parametrize("speed", [-1, 0.2, 8.5, math.nan, math.inf])
def test_speed_has_bounds(world, speed):
    with refused("The game speed must be from 0.25 to 8, or 0 to pause."):
        world.lobby_of(1)[0].set_game_speed(speed)


def test_only_a_running_match_pauses(world):
    [solo] = world.lobby_of(1)
    for step in (lambda: None, solo.start_game):
        step()
        with refused("Only a running match can be paused."):
            solo.set_game_speed(0)


def test_a_pause_stops_time_and_input_but_lets_a_key_go(world):
    host, guest = world.match_of(2)
    guest.input(InputAction.SOFT_DROP_START)
    host.set_game_speed(0)
    before = guest.match
    guest.input(InputAction.HARD_DROP)
    guest.input(InputAction.SOFT_DROP_STOP)
    world.wait(10)
    assert (guest.heard("match")[-1], guest.heard("lobby")[-1]["gameSpeed"]) == (before, 0)
    host.set_game_speed(1)
    world.wait(1)
    assert top_row(guest) == top_row(host)
    assert guest.match != before


@pytest.mark.parametrize("how", ["the host leaves", "the host stays away", "the match ends"])
def test_no_pause_strands_a_lobby(how):
    world = World(game_speed=2)
    host, guest, third = world.match_of(3)
    host.set_game_speed(0)
    if how == "the match ends":
        host.kick(third.id)
        guest.leave_lobby()
        guest = host
    elif how == "the host leaves":
        host.leave_lobby()
    else:
        host.hold_seat()
        host.close()
        world.wait(31)
    assert guest.heard("lobby")[-1]["gameSpeed"] == 2
    world.wait(300)
    assert guest.lobby["phase"] == "waiting"
