"""Snapshots as they cross between two nodes: encoded once for all their members, and only what has changed."""

import orjson

from ..dtos.snapshot import Fragment, Snapshot


class SnapshotCodec:
    """One direction of a link. Both ends keep one, and `forget` at the same point in the stream."""

    def __init__(self) -> None:
        self._last: dict[int, Snapshot] = {}

    def forget(self) -> None:
        self._last.clear()

    def pack(self, snapshot: Snapshot) -> bytes:
        last = self._last.get(snapshot.match_id)
        self._last[snapshot.match_id] = snapshot
        header = None if last and last.header is snapshot.header else snapshot.header
        changed = []
        for index, player in enumerate(snapshot.players):
            known = last.players[index] if last else None
            if player is not known:
                standing = None if known and known.standing is player.standing else player.standing
                changed.append((index, standing, player.motion))
        return orjson.dumps((snapshot.match_id, header, changed, snapshot.events))

    def unpack(self, packed: bytes) -> Snapshot:
        match_id, header, changed, events = orjson.loads(packed)
        snapshot = self._last.get(match_id)
        if snapshot is None:
            snapshot = Snapshot(match_id, header, [Fragment(standing, motion) for _, standing, motion in changed])
        elif header or changed:
            players = snapshot.players.copy()
            for index, standing, motion in changed:
                players[index] = Fragment(standing or players[index].standing, motion)
            snapshot = Snapshot(match_id, header or snapshot.header, players)
        self._last[match_id] = snapshot
        return snapshot.with_events(tuple(events)) if events else snapshot
