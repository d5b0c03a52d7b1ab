"""The three ways to say the same things: the hub's JSON, the hub's MessagePack, and the TCP API's lines."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import msgpack
import orjson

from ..dtos.payloads import PlayerState
from ..signalr.messages import Kind
from ..signalr.protocols.base import HubProtocol, cut_at
from ..signalr.protocols.json_protocol import JSON, SEPARATOR
from ..signalr.protocols.messagepack_protocol import MESSAGEPACK

# What a record says, the id of the call that it answers, and its value. A `push` is one that nobody here needs.
Message = tuple[Literal["match", "delta", "lobby", "push", "result", "error", "close", "upkeep"], int, Any]

NO_ANSWER = 1  # The id of calls whose answers nobody awaits.
_PUSHES: dict[str, Literal["match", "delta", "lobby"]] = {
    "MatchState": "match",
    "MatchDelta": "delta",
    "LobbyUpdated": "lobby",
}
_FAILED = 1


class Dialect(ABC):
    snapshot_mark: bytes  # Near the start of every snapshot, and of nothing else
    cut: Callable[[bytearray], bytes | None]

    @abstractmethod
    def call(self, call_id: int, method: str, **arguments: str) -> bytes: ...

    @abstractmethod
    def parse(self, record: bytes) -> Message: ...

    def player(self, snapshot: bytes, player_id: str) -> PlayerState:
        """Parses one player alone, by the first and the last of the fields."""
        start = snapshot.index(b'{"id":"%b"' % player_id.encode())
        end = snapshot.index(b"}", snapshot.index(b'"transformedRemaining"', start))
        state: PlayerState = orjson.loads(snapshot[start : end + 1])
        return state


class HubDialect(Dialect):
    snapshot_mark = b"MatchState"

    def __init__(self, protocol: HubProtocol) -> None:
        self.protocol = protocol
        self.cut = protocol.cut

    def handshake(self) -> bytes:
        return orjson.dumps({"protocol": self.protocol.name, "version": 2}) + SEPARATOR


def _push(target: str, arguments: list[Any]) -> Message:
    return (_PUSHES[target], 0, arguments[0]) if target in _PUSHES else ("push", 0, None)


class JsonHub(HubDialect):
    def call(self, call_id: int, method: str, **arguments: str) -> bytes:
        message = {"type": Kind.INVOCATION, "target": method, "arguments": list(arguments.values())}
        return orjson.dumps(message if call_id == NO_ANSWER else message | {"invocationId": str(call_id)}) + SEPARATOR

    def parse(self, record: bytes) -> Message:
        message = orjson.loads(record)
        match message["type"]:
            case Kind.INVOCATION:
                return _push(message["target"], message["arguments"])
            case Kind.COMPLETION if "error" in message:
                return "error", int(message["invocationId"]), message["error"]
            case Kind.COMPLETION:
                return "result", int(message["invocationId"]), message.get("result")
            case Kind.CLOSE:
                return "close", 0, message.get("error")
        return "upkeep", 0, None


class MessagePackHub(HubDialect):
    def call(self, call_id: int, method: str, **arguments: str) -> bytes:
        invocation_id = None if call_id == NO_ANSWER else str(call_id)
        body = msgpack.packb([Kind.INVOCATION, {}, invocation_id, method, list(arguments.values())])
        return bytes([len(body)]) + body  # Every call is shorter than 128 bytes, so its length takes one.

    def parse(self, record: bytes) -> Message:
        match msgpack.unpackb(record):
            case [Kind.INVOCATION, _, _, target, arguments, *_]:
                return _push(target, arguments)
            case [Kind.COMPLETION, _, call_id, outcome, *value]:
                return "error" if outcome == _FAILED else "result", int(call_id), next(iter(value), None)
            case [Kind.CLOSE, error, *_]:
                return "close", 0, error
        return "upkeep", 0, None

    def player(self, snapshot: bytes, player_id: str) -> PlayerState:
        start = snapshot.index(b"\xa2id" + msgpack.packb(player_id)) - 3  # A map of over 15 fields has a 3-byte head.
        unpacker = msgpack.Unpacker(max_buffer_size=len(snapshot))
        unpacker.feed(snapshot[start:])
        state: PlayerState = unpacker.unpack()
        return state


class TcpLines(Dialect):
    snapshot_mark = b'"update","domain":"match"'

    def __init__(self) -> None:
        self.cut = partial(cut_at, b"\n")

    def call(self, call_id: int, method: str, **arguments: str) -> bytes:
        if method == "hello":
            kind, domain, payload = "hello", "all", arguments
        else:
            domain = "match" if method in ("Input", "SelectTarget") else "lobby"
            kind, payload = "command", {"command": method, **arguments}
        return orjson.dumps({"type": kind, "domain": domain, "request_id": call_id, "payload": payload}) + b"\n"

    def parse(self, record: bytes) -> Message:
        message = orjson.loads(record)
        call_id, payload = message["request_id"], message["payload"]
        if message["type"] == "error":
            return "error" if call_id else "close", call_id, payload["message"]
        if call_id:
            return "result", call_id, payload.get("result")
        if message["type"] == "update" and (domain := message["domain"]) in ("lobby", "match"):
            return domain, 0, payload[domain]
        return "push", 0, None


HUB_DIALECTS = {"json": JsonHub(JSON), "messagepack": MessagePackHub(MESSAGEPACK)}
