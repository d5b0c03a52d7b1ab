from random import Random

import pytest

from actionblocks_server.bots.items import choose_target
from actionblocks_server.dtos.views import MatchView
from actionblocks_server.engine import GameSettings, Match

HARMFUL = ["add_line", "blind", "transform"]


def target_of(inventory, heights, out=(), ruthless=True, seed=0):
    """The seat at which seat 0 aims, or None."""
    match = Match(GameSettings(countdown_seconds=0), 0, {str(seat): "" for seat in range(len(heights))})
    for player, height in zip(match.players, heights, strict=True):
        player.raise_garbage(height)
    for seat in out:
        match.forfeit(match.players[seat])
    match.players[0].inventory.extend(inventory)
    state = MatchView(match).snapshot().state
    target = choose_target(state, state["players"][0], ruthless, Random(seed))
    return target and int(target["id"])


@pytest.mark.parametrize("item", HARMFUL)
def test_a_ruthless_bot_harms_the_living_rival_nearest_the_top(item):
    assert target_of([item], [16, 3, 9, 15], out=[3]) == 2


def test_other_bots_spread_their_harm():
    assert {target_of(["add_line"], [5, 3, 9, 15], out=[3], ruthless=False, seed=seed) for seed in range(20)} == {1, 2}


@pytest.mark.parametrize("item", HARMFUL)
def test_alone_it_never_harms_itself(item):
    assert target_of([item], [5]) is None


@pytest.mark.parametrize(
    ("inventory", "heights", "target"),
    [
        (["clear_line"], [1, 9], 0),
        (["clear_line"], [0, 9], None),
        (["nuke"], [12, 15], 0),
        (["nuke"], [4, 15], None),
        (["nuke", *HARMFUL], [4, 15], 0),
    ],
)
def test_help_is_for_itself_when_it_is_worth_it(inventory, heights, target):
    assert target_of(inventory, heights) == target


@pytest.mark.parametrize(
    ("inventory", "heights", "target"),
    [
        (["swap"], [9, 5, 2], 2),
        (["swap"], [9, 8, 12], None),
        (["swap", *HARMFUL], [2, 8, 12], 0),
        (["swap", "nuke"], [14, 15, 16], 0),
    ],
)
def test_switch_reaches_a_rival_only_when_it_gains(inventory, heights, target):
    assert target_of(inventory, heights) == target
