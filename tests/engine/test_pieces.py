from collections import Counter
from itertools import islice
from random import Random

import pytest

from actionblocks_server.engine import ITEMS, GameSettings
from actionblocks_server.engine.pieces import deal
from tests.engine.helpers import new_match


def dealt(count, **settings):
    return list(islice(deal(GameSettings(**settings), Random(1), Random(2)), count))


def test_every_bag_holds_the_seven_shapes_in_a_new_order():
    types = [piece.type for piece in dealt(70)]
    bags = [tuple(types[start : start + 7]) for start in range(0, 70, 7)]
    assert all(sorted(bag) == [1, 2, 3, 4, 5, 6, 7] for bag in bags)
    assert len(set(bags)) == 10


def test_players_get_the_same_shapes_with_items_of_their_own():
    a, b = new_match(preview_count=14, item_spawn_chance=1).players
    assert [piece.type for piece in a.preview] == [piece.type for piece in b.preview]
    assert a.preview != b.preview


def test_the_seed_decides_the_pieces():
    first, again, other = (new_match(seed=seed).players[0].preview for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("limit", range(6))
def test_the_limit_on_items_holds_and_favours_no_cell(limit):
    pieces = dealt(400, item_spawn_chance=1, max_items_per_piece=limit)
    assert {4 - piece.items.count(None) for piece in pieces} == {min(limit, 4)}
    for cell in range(4):
        share = sum(piece.items[cell] is not None for piece in pieces) / len(pieces)
        assert share == pytest.approx(min(limit, 4) / 4, abs=0.08)


def test_items_follow_the_chance_and_the_weights():
    pieces = dealt(3000, item_spawn_chance=0.5, max_items_per_piece=4, items={"blind": {"weight": 4}})
    counts = Counter(item for piece in pieces for item in piece.items)
    expected = {None: 6000, "blind": 3000, "add_line": 750, "clear_line": 750, "nuke": 750, "swap": 750}
    assert counts == pytest.approx(expected, rel=0.1)


def test_with_all_weights_0_there_are_no_items():
    pieces = dealt(20, item_spawn_chance=1, items={item_id: {"weight": 0} for item_id in ITEMS})
    assert {piece.items for piece in pieces} == {(None,) * 4}
