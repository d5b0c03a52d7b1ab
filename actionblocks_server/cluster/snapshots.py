"""Snapshots as they cross between two nodes: already encoded, and only the players that changed since the last one."""

from typing import Any

import orjson

from ..dtos.snapshot import Fragment, Snapshot


class SnapshotCodec:
    """One direction of a link. Both ends keep one, and `forget` at the same point in the stream."""

    def __init__(self) -> None:
        self._last: dict[int, Snapshot] = {}

    def forget(self) -> None:
        self._last.clear()

    def pack(self, snapshot: Snapshot) -> list[Any]:
        last = self._last.get(snapshot.match_id)
        self._last[snapshot.match_id] = snapshot
        header = None if last and last.header is snapshot.header else snapshot.header
        changed = [
            (index, player.json)
            for index, player in enumerate(snapshot.players)
            if not last or last.players[index] is not player
        ]
        return [snapshot.match_id, header, changed, snapshot.events]

    def unpack(self, packed: list[Any]) -> Snapshot:
        match_id, header, changed, events = packed
        snapshot = self._last.get(match_id)
        if snapshot is None:
            snapshot = Snapshot(match_id, header, [_fragment(json) for _, json in changed])
        elif header or changed:
            players = snapshot.players.copy()
            for index, json in changed:
                players[index] = _fragment(json)
            snapshot = Snapshot(match_id, header or snapshot.header, players)
        self._last[match_id] = snapshot
        return snapshot.with_events(tuple(events)) if events else snapshot


def _fragment(json: bytes) -> Fragment:
    fragment = Fragment(orjson.loads(json))
    fragment.json = json
    return fragment
