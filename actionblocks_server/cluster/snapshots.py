"""Snapshots as they cross between two nodes: already encoded, and only the parts that have changed."""

from typing import Any

from ..dtos.fragment import Fragment, Part
from ..dtos.snapshot import Snapshot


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
        changed = []
        for index, player in enumerate(snapshot.players):
            known = last.players[index] if last else None
            if player is not known:
                standing = None if known and known.standing is player.standing else player.standing.json()
                changed.append((index, standing, player.motion.json()))
        return [snapshot.match_id, header, changed, snapshot.events]

    def unpack(self, packed: list[Any]) -> Snapshot:
        match_id, header, changed, events = packed
        snapshot = self._last.get(match_id)
        if snapshot is None:
            players = [Fragment(Part(None, standing), Part(None, motion)) for _, standing, motion in changed]
            snapshot = Snapshot(match_id, header, players)
        elif header or changed:
            players = snapshot.players.copy()
            for index, standing, motion in changed:
                players[index] = Fragment(
                    Part(None, standing) if standing else players[index].standing, Part(None, motion)
                )
            snapshot = Snapshot(match_id, header or snapshot.header, players)
        self._last[match_id] = snapshot
        return snapshot.with_events(tuple(events)) if events else snapshot
