"""A simulated person: presses keys at a human pace, and times how soon they show."""

import asyncio
from collections import deque
from random import Random
from time import perf_counter

from ..bots.grid import grid_of
from ..bots.items import choose_target
from ..dtos.payloads import PlayerState
from .client import Client, Watcher
from .stacker import Stacker
from .tally import Durations, Tally
from .view import View

_ITEM_CHANCE = 0.2  # Of looking at its items before a piece

_random = Random()


class Player:
    """`rivals` are the connections of the others in the lobby."""

    def __init__(self, client: Client, player_id: str, rivals: list[Client], keys: float, tally: Tally) -> None:
        self._client = client
        self._id = player_id
        self._rivals = rivals
        self._key_seconds = 1 / keys
        self._tally = tally
        self._loop = asyncio.get_running_loop()
        self._stacker: Stacker | None = None
        self._keys: deque[str] = deque()
        self._planned_for: object = None
        self._due = 0.0

    def start(self) -> None:
        self._wait(_random.random() * self._key_seconds)

    def _wait(self, seconds: float) -> None:
        self._due = perf_counter() + seconds
        self._loop.call_later(seconds, self._act)

    def _act(self) -> None:
        client = self._client
        if client.why_closed:
            return
        self._tally.key_delays.add(perf_counter() - self._due)
        # Uneven, so that keys fall at any moment between two of the server's ticks.
        self._wait((0.5 + _random.random()) * self._key_seconds)
        if not client.view.snapshot:
            self._keys.clear()
            self._stacker = self._planned_for = None
        elif not self._keys:
            self._plan(client.view)
        if self._keys:
            self._tally.keys += 1
            client.send("Input", action=self._keys.popleft())

    def _plan(self, view: View) -> None:
        me = view.player(self._id)
        situation = me["score"], me["board"]
        if not me["active"] or me["place"] or situation == self._planned_for:  # The last: its drop has yet to show.
            return
        self._planned_for = situation
        if not self._stacker:
            self._stacker = Stacker(grid_of(view.state()["width"], view.state()["height"]))
        plan = self._stacker.plan(me)
        self._keys.extend(plan.keys)
        looks_at_items = me["inventory"] and _random.random() < _ITEM_CHANCE
        if looks_at_items and (target := choose_target(view.state(), me, False, _random)):
            self._client.send("SelectTarget", targetId=target["id"])
            self._keys.insert(len(self._keys) - 1, "UseItem")
        if plan.starts_with_free_move:
            self._client.watchers.append(_stopwatch(me, self._tally.own_moves))
            if self._rivals:
                _random.choice(self._rivals).watchers.append(_stopwatch(me, self._tally.rival_moves))


def _columns(player: PlayerState) -> list[int]:
    return [x for x, _ in player["active"]["cells"]] if player["active"] else []


def _stopwatch(before: PlayerState, durations: Durations) -> Watcher:
    """Runs until a snapshot shows the move that comes next, or anything later: a slow client misses snapshots."""
    player_id, score, columns, start = before["id"], before["score"], _columns(before), perf_counter()

    def watch(view: View, now: float) -> bool:
        player = view.player(player_id)
        if player["place"]:
            return True
        # Every hard drop scores, so a lower score is a piece before this one.
        shows = player["score"] > score or (player["score"] == score and _columns(player) != columns)
        if shows:
            durations.add(now - start)
        return shows

    return watch
