import pytest

from actionblocks_server.bench.stacker import Stacker
from actionblocks_server.bots.grid import grid_of
from actionblocks_server.dtos.views import MatchView
from actionblocks_server.engine import SECOND, GameSettings, InputAction, Match

KEY_TIME = SECOND // 6


@pytest.mark.parametrize("seed", range(5))
def test_it_lasts_for_minutes_and_its_timed_moves_are_never_blocked(seed):
    match = Match(GameSettings(countdown_seconds=0), seed, {"me": "Me"})
    match.advance(1)
    view, stacker, [player] = MatchView(match), Stacker(grid_of(10, 20)), match.players
    while match.phase == "running" and match.now < 120 * SECOND:
        plan = stacker.plan(view.snapshot().state["players"][0])
        for number, key in enumerate(plan.keys):
            before = player.active
            match.input(player, InputAction(key))
            if number == 0 and plan.starts_with_free_move:
                assert abs(player.active.x - before.x) == 1
            match.advance(KEY_TIME)
    assert player.alive
