"""The lines that the server sends. Each has the same five keys."""

import orjson

from ..dtos.snapshot import Snapshot
from ..signalr.messages import Record

PUSH = 0  # The `request_id` of whatever answers no request.

_LINE = b'{"type":"%b","domain":"%b","request_id":%d,"player_id":%b,"payload":%b}\n'


class Envelopes:
    """Makes the lines for one player."""

    def __init__(self, player_id: str | None) -> None:
        self.player_id = player_id
        self._encoded_id = orjson.dumps(player_id)

    def update(self, domain: str, payload: object, request_id: int = PUSH) -> Record:
        return self._line(b"update", domain, request_id, orjson.dumps(payload))

    def match_update(self, snapshot: Snapshot) -> Record:
        payload = snapshot.records.get(Envelopes)
        if payload is None:
            payload = snapshot.records[Envelopes] = b'{"match":%b}' % snapshot.json()
        return self._line(b"update", "match", PUSH, payload)

    def event(self, domain: str, name: str, result: object, request_id: int = PUSH) -> Record:
        return self._line(b"event", domain, request_id, orjson.dumps({"event": name, "result": result}))

    def error(self, message: str, domain: str = "all", request_id: int = PUSH, echo: bytes = b"null") -> Record:
        payload = b'{"message":%b,"command":%b}' % (orjson.dumps(message), echo)
        return self._line(b"error", domain, request_id, payload)

    def _line(self, kind: bytes, domain: str, request_id: int, payload: bytes) -> Record:
        return Record(_LINE % (kind, domain.encode(), request_id, self._encoded_id, payload))
