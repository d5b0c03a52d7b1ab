"""Single-player cases recorded from the original server, one JSON object a line. RULES_CASES names another file.

`start` sets up the board and the counters, `pieces` are dealt in order, and each of `steps` is an input (a string),
seconds that pass (a number) or a checkpoint (an object with the fields that changed since the last one).
"""

import json
import os
from pathlib import Path

import pytest

from actionblocks_server.engine import GameSettings, InputAction, Match, Piece
from actionblocks_server.engine.clock import microseconds
from tests.engine.helpers import deal_next, plain, rows_of, set_board

CASES_FILE = Path(os.environ.get("RULES_CASES") or Path(__file__).with_name("cases.jsonl"))
CASES = [json.loads(line) for line in CASES_FILE.read_bytes().splitlines() if line.strip()]

DEFAULTS = {
    "board": [],
    "items": [],
    "hold": None,
    "holdUsed": False,
    "inventory": [],
    "score": 0,
    "lines": 0,
    "level": 1,
    "pendingGarbage": 0,
    "alive": True,
    "sent": 0,
}


def as_piece(entry):
    return plain(entry) if isinstance(entry, int) else Piece(entry["type"], tuple(entry["items"]))


def observe(player, attacks):
    active = player.active
    state = {
        "board": rows_of(player),
        "items": [{"x": x, "y": y, "itemId": item} for x, y, item in player.board.visible_items()],
        "active": active and {**active.piece._asdict(), "cells": active.cells()},
        "ghost": player.ghost_cells(),
        "hold": player.hold and player.hold._asdict(),
        "holdUsed": player.hold_used,
        "inventory": list(player.inventory),
        "score": player.score,
        "lines": player.lines,
        "level": player.level,
        "pendingGarbage": player.pending_garbage,
        "alive": player.alive,
        "sent": sum(attacks),
    }
    return json.loads(json.dumps(state))  # Tuples become lists, as in the file.


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_rule_cases(case):
    expected = DEFAULTS | case.get("start", {})
    match = Match(GameSettings(), 0, {"solo": "Solo"})
    [player] = match.players
    attacks = []
    player._send_attack = lambda _sender, rows: attacks.append(rows)
    deal_next(player, *map(as_piece, case["pieces"]))
    set_board(player, *expected["board"], items={(i["x"], i["y"]): i["itemId"] for i in expected["items"]})
    player.inventory.extend(expected["inventory"])
    player.lines, player.level = expected["lines"], expected["level"]
    if expected["pendingGarbage"]:
        player.receive_attack(expected["pendingGarbage"])
    match.advance(match.countdown_left)

    for number, step in enumerate(case["steps"]):
        if isinstance(step, str):
            match.input(player, InputAction(step))
        elif isinstance(step, dict):
            expected |= step
            observed = observe(player, attacks)
            if expected["board"] is None:  # It holds random garbage holes.
                observed["board"] = None
            assert observed == expected, f"step {number}"
        else:
            match.advance(microseconds(step))
