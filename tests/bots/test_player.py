import json
from itertools import islice
from random import Random

import pytest

from actionblocks_server.bots import BotPlayer
from actionblocks_server.dtos.arguments import BotLevel
from actionblocks_server.dtos.views import MatchView
from actionblocks_server.engine import ITEMS, SECOND, GameSettings, InputAction, ItemUsed, Match
from benchmarks.bot_strength import EASY, HARD, NORMAL, Table

SEED_WITH_I_FIRST = 4


def table_of(*levels, seed=1, **settings):
    return Table(levels, seed, GameSettings(**{"countdown_seconds": 0, "item_spawn_chance": 0} | settings))


def test_a_seed_decides_the_whole_match():
    first, again, other = (table_of(EASY, NORMAL, seed=seed).play() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("stronger", "weaker"), [(NORMAL, EASY), (HARD, NORMAL)])
def test_each_level_mostly_beats_the_one_below(stronger, weaker):
    tables = [Table([weaker, stronger], seed) for seed in range(5)]
    for table in tables:
        table.play()
    assert sum(table.match.winner.name == stronger for table in tables) >= 4


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"preview_count": 0},
        {"lines_per_level": 1, "max_level": 20},
        {"board_width": 7, "visible_rows": 16, "buffer_rows": 2},
        {"board_width": 17, "visible_rows": 33},
    ],
    ids=str,
)
def test_hard_clears_lines_and_uses_hold(settings):
    table = table_of(HARD, **settings)
    actions = table.play(until_lines=50)
    assert table.match.players[0].alive
    assert InputAction.HOLD in actions


@pytest.mark.parametrize(("level", "slowest", "fastest"), [(EASY, 1, 3.5), (NORMAL, 3.5, 6), (HARD, 6, 10)])
def test_keys_come_at_a_human_pace(level, slowest, fastest):
    table = table_of(level)
    assert slowest < len(table.play(until_lines=10)) / table.seconds < fastest


def test_it_clears_lines_with_transformed_pieces():
    table = table_of(HARD)
    [player] = table.match.players
    player.transform(600 * SECOND)
    table.play(until_lines=20)
    assert player.alive


def test_in_a_blackout_it_plays_from_memory():
    table = table_of(HARD)
    [player] = table.match.players
    actions = table.actions()
    list(islice(actions, 30))
    player.blind(600 * SECOND)
    list(islice(actions, 200))
    assert player.alive and player.lines >= 10


@pytest.mark.parametrize("hole", range(10))
def test_it_steers_anew_when_the_board_changes_under_it(hole):
    table = table_of(HARD, seed=SEED_WITH_I_FIRST)
    [player] = table.match.players
    actions = table.actions()
    next(action for action in actions if action != InputAction.HOLD)
    player.board.raise_garbage(12, hole)
    player.refit()
    next(action for action in actions if action == InputAction.HARD_DROP)
    assert player.lines == 4


@pytest.mark.parametrize("size", [(4, 4), (10, 20), (30, 8)], ids=str)
def test_a_match_full_of_items_comes_to_an_end(size):
    items = {item: {"weight": 1} for item in ITEMS}
    table = table_of(*BotLevel, board_width=size[0], visible_rows=size[1], item_spawn_chance=1, items=items)
    table.play()
    assert table.match.winner
    assert table.seconds < 900


def test_items_go_to_the_chosen_targets():
    table = table_of(HARD, EASY)
    hard, easy = table.match.players
    hard.raise_garbage(12)
    hard.inventory.extend(["blind", "nuke"])
    list(islice(table.actions(), 20))
    assert table.match.events == [ItemUsed(easy, ITEMS["blind"]), ItemUsed(hard, ITEMS["nuke"])]


def test_equals_with_no_rising_gravity_tire_until_one_is_out():
    table = table_of(HARD, HARD, max_level=1, item_spawn_chance=0.05)
    table.play()
    assert table.seconds < 600


def test_a_state_decoded_from_json_gives_the_same_steps():
    match = Match(GameSettings(countdown_seconds=0), 1, {"a": ""})
    view, direct, decoded = MatchView(match), BotPlayer(HARD, "a", Random(1)), BotPlayer(HARD, "a", Random(1))
    for _ in range(100):
        step = direct.step(view.snapshot().state)
        assert decoded.step(json.loads(view.snapshot().json())) == step
        if step.action:
            match.input(match.players[0], step.action)
    assert match.players[0].lines


@pytest.mark.parametrize(("countdown", "player_id"), [(3, "a"), (0, "a watcher")])
def test_with_no_piece_of_its_own_it_waits(countdown, player_id):
    state = MatchView(Match(GameSettings(countdown_seconds=countdown), 1, {"a": ""})).snapshot().state
    bot = BotPlayer(HARD, player_id, Random(1))
    for step in [bot.step(state) for _ in range(5)]:
        assert step.action is None and step.wait > 0
