"""A `MatchState` that is encoded from cached parts, because most of it is the same as in the one before."""

from itertools import count
from typing import Any, Self

import msgpack
import orjson

from .deltas import Patch, difference
from .fragment import Fragment
from .payloads import MatchEvent, MatchHeader, MatchState

_serials = count(1)
_packer = msgpack.Packer()


class Snapshot:
    """One moment of a match, shared by all who are sent it. `blinded` holds the ids of players in a Blackout."""

    __slots__ = ("blinded", "events", "header", "match_id", "players", "records", "serial")

    def __init__(
        self,
        match_id: int,
        header: MatchHeader,
        players: list[Fragment],
        events: tuple[MatchEvent, ...] = (),
        blinded: tuple[str, ...] = (),
    ) -> None:
        self.match_id = match_id
        self.header = header
        self.players = players
        self.events = events
        self.blinded = blinded
        self.serial = next(_serials)
        self.records: dict[object, Any] = {}  # What was made of it, by any key, for the next recipient.

    @property
    def state(self) -> MatchState:
        return {**self.header, "players": [player.state for player in self.players], "events": list(self.events)}

    def json(self) -> bytes:
        players = b",".join([player.known_json or player.json() for player in self.players])
        return b'%b,"players":[%b],"events":%b}' % (orjson.dumps(self.header)[:-1], players, orjson.dumps(self.events))

    def messagepack(self) -> bytes:
        # The players come last, so the empty list that ends the head can give way to them.
        head = _packer.pack({**self.header, "events": self.events, "players": ()})[:-1]
        players = [player.known_messagepack or player.messagepack() for player in self.players]
        return b"".join([head, _packer.pack_array_header(len(players)), *players])

    def patch_from(self, older: "Snapshot") -> Patch:
        """The `MatchDelta` for a client that holds `older`, of the same match. Empty if there is nothing to tell."""
        patch = {} if older.header is self.header else difference(older.header, self.header)
        players = {}
        for index, new in enumerate(self.players):
            old = older.players[index]
            if old is not new and (change := new.patch_from(old)):
                players[str(index)] = change
        if players:
            patch["players"] = players
        if self.events:
            patch["events"] = self.events
        return patch

    def seen_by(self, player_id: str) -> "Snapshot":
        if player_id not in self.blinded:
            return self
        view: Snapshot | None = self.records.get(player_id)
        if view is None:
            players = [player.blinded() if player.state["id"] == player_id else player for player in self.players]
            view = self.records[player_id] = Snapshot(self.match_id, self.header, players, self.events)
        return view

    def with_events(self, events: tuple[MatchEvent, ...]) -> Self:
        return type(self)(self.match_id, self.header, self.players, events, self.blinded)

    def replacing(self, older: Self) -> Self | None:
        """For a client that was never sent `older`: this snapshot, with the events of both."""
        if older.match_id != self.match_id:
            return None
        return self.with_events(older.events + self.events) if older.events else self
