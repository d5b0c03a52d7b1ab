"""A `MatchState` that is encoded from cached parts, because most of it is the same as in the one before."""

from functools import cached_property
from itertools import count
from typing import Any, Self

import msgpack
import orjson

from .deltas import Patch, difference
from .payloads import MatchEvent, MatchHeader, MatchState, PlayerState

_serials = count(1)
_packer = msgpack.Packer()


class Fragment:
    """One player's part of a snapshot. It never changes, and is encoded at most once for each protocol."""

    def __init__(self, state: PlayerState) -> None:
        self.state = state
        self.serial = next(_serials)
        self._patches: dict[int, Patch] = {}

    @cached_property
    def json(self) -> bytes:
        return orjson.dumps(self.state)

    @cached_property
    def messagepack(self) -> bytes:
        return _packer.pack(self.state)

    @cached_property
    def blinded(self) -> "Fragment":
        """What this player sees of themself during a Blackout."""
        return Fragment({**self.state, "board": "0" * len(self.state["board"]), "items": [], "ghost": None})

    def patch_from(self, older: "Fragment") -> Patch:
        patch = self._patches.get(older.serial)
        if patch is None:
            patch = self._patches[older.serial] = difference(older.state, self.state)
        return patch


class Snapshot:
    """One moment of a match, shared by all who are sent it."""

    def __init__(
        self, match_id: int, header: MatchHeader, players: list[Fragment], events: tuple[MatchEvent, ...] = ()
    ) -> None:
        self.match_id = match_id
        self.header = header
        self.players = players
        self.events = events
        self.serial = next(_serials)
        self.records: dict[object, Any] = {}  # Senders keep here what they made of it, for their next recipient.
        self._blinded_views: dict[str, Snapshot | None] = {
            player.state["id"]: None for player in players if player.state["invisibleRemaining"]
        }

    @property
    def state(self) -> MatchState:
        return {**self.header, "players": [player.state for player in self.players], "events": list(self.events)}

    def json(self) -> bytes:
        players = b",".join([player.json for player in self.players])
        return b'%b,"players":[%b],"events":%b}' % (orjson.dumps(self.header)[:-1], players, orjson.dumps(self.events))

    def messagepack(self) -> bytes:
        # The players come last, so the empty list that ends the head can give way to them.
        head = _packer.pack({**self.header, "events": self.events, "players": ()})[:-1]
        players = [player.messagepack for player in self.players]
        return b"".join([head, _packer.pack_array_header(len(players)), *players])

    def patch_from(self, older: "Snapshot") -> Patch:
        """The `MatchDelta` for a client that holds `older`, of the same match. Empty if there is nothing to tell."""
        patch = {} if older.header is self.header else difference(older.header, self.header)
        players = {
            str(index): change
            for index, (old, new) in enumerate(zip(older.players, self.players, strict=True))
            if old is not new and (change := new.patch_from(old))
        }
        if players:
            patch["players"] = players
        if self.events:
            patch["events"] = self.events
        return patch

    def seen_by(self, player_id: str) -> "Snapshot":
        if player_id not in self._blinded_views:
            return self
        view = self._blinded_views[player_id]
        if view is None:
            players = [player.blinded if player.state["id"] == player_id else player for player in self.players]
            view = self._blinded_views[player_id] = Snapshot(self.match_id, self.header, players, self.events)
        return view

    def with_events(self, events: tuple[MatchEvent, ...]) -> Self:
        return type(self)(self.match_id, self.header, self.players, events)

    def replacing(self, older: Self) -> Self | None:
        """For a client that was never sent `older`: this snapshot, with the events of both."""
        if older.match_id != self.match_id:
            return None
        return self.with_events(older.events + self.events) if older.events else self
