"""One connection to the server, over any transport."""

import asyncio
from collections.abc import Callable, Iterator
from itertools import count
from time import perf_counter
from typing import Any

from ..dtos.payloads import LobbyState
from ..signalr.messages import Kind, ProtocolError
from ..signalr.protocols.json_protocol import JSON
from .address import Address
from .dialects import HUB_DIALECTS, NO_ANSWER, Dialect, HubDialect, TcpLines
from .errors import NOT_OUR_SERVER, BenchError
from .http import LOST
from .links import LINKS
from .load import Load
from .tally import Tally
from .view import View

_PATIENCE_SECONDS = 20
PING_SECONDS = 15
_ACK_SECONDS = 1
_HANDSHAKE = 0  # It is awaited like the answer to a call of this id.
_MARK_WITHIN_BYTES = 48

Watcher = Callable[[View, float], bool]  # Is shown each snapshot and its time of arrival, until it returns True.


class Client:
    def __init__(self, load: Load, nodes: Iterator[Address], tally: Tally) -> None:
        self._dialect: Dialect = TcpLines() if load.transport == "tcp" else HUB_DIALECTS[load.protocol]
        self.view = View(self._dialect)
        self.watchers: list[Watcher] = []
        self.on_lobby: Callable[[LobbyState], None] = lambda lobby: None
        self.why_closed = ""
        self._load = load
        self._tally = tally
        self._loop = asyncio.get_running_loop()
        self._link = LINKS[load.transport](load, nodes, self._receive, self._lost)
        self._unread = bytearray()
        self._awaits_handshake = isinstance(self._dialect, HubDialect)
        self._call_ids = count(NO_ANSWER + 1)
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._received = 0  # Of the messages that stateful reconnect numbers
        self._snapshot_time = 0.0

    async def open(self, tcp_token: str = "") -> None:
        try:
            await asyncio.wait_for(self._link.open(), _PATIENCE_SECONDS)
        except TimeoutError:
            raise BenchError(f"The server could not be reached within {_PATIENCE_SECONDS} seconds.") from None
        if not isinstance(self._dialect, HubDialect):
            await self.call("hello", token=tcp_token)
            return
        protocol = self._dialect.protocol
        await self._ask(_HANDSHAKE, self._dialect.handshake())
        if self._load.transport != "long-polling":  # As the official client does.
            self._repeat(PING_SECONDS, lambda: protocol.ping.data)
        if self._load.stateful:
            self._repeat(_ACK_SECONDS, lambda: protocol.position(Kind.ACK, self._received).data)
        if self._load.deltas:
            await self.call("UseDeltas")

    async def call(self, method: str, **arguments: str) -> Any:
        call_id = next(self._call_ids)
        return await self._ask(call_id, self._dialect.call(call_id, method, **arguments))

    def send(self, method: str, **arguments: str) -> None:
        self._link.send(self._dialect.call(NO_ANSWER, method, **arguments))

    def close(self, why: str = "The run is over.") -> None:
        if not self.why_closed:
            self.why_closed = why
            self._link.close()
            for answer in self._answers.values():
                if not answer.done():
                    answer.set_exception(BenchError(why))

    async def _ask(self, call_id: int, request: bytes) -> Any:
        if self.why_closed:
            raise BenchError(self.why_closed)
        answer = self._answers[call_id] = self._loop.create_future()
        self._link.send(request)
        try:
            return await asyncio.wait_for(answer, _PATIENCE_SECONDS)
        except TimeoutError:
            raise BenchError(f"The server did not answer within {_PATIENCE_SECONDS} seconds.") from None
        finally:
            del self._answers[call_id]

    def _repeat(self, seconds: float, message: Callable[[], bytes]) -> None:
        if not self.why_closed:
            self._link.send(message())
            self._loop.call_later(seconds, self._repeat, seconds, message)

    def _lost(self, why: str) -> None:
        if not self.why_closed:
            self._tally.dropped += 1
            self._tally.last_drop = why
            self.close(why)

    def _receive(self, data: bytes) -> None:
        self._tally.bytes += len(data)
        unread, dialect = self._unread, self._dialect
        unread += data
        try:
            if self._awaits_handshake and not self._read_handshake():
                return
            while unread and (record := dialect.cut(unread)) is not None:
                if record.find(dialect.snapshot_mark, 0, _MARK_WITHIN_BYTES) >= 0:
                    self._received += 1
                    self.view.replace(record)
                    self._match_updated()
                else:
                    self._read(record)
        except ProtocolError as error:
            self._lost(f"Cannot read what the server sent. {error}")
        except (ValueError, LookupError, TypeError):
            self._lost(NOT_OUR_SERVER)

    def _read_handshake(self) -> bool:
        if (record := JSON.cut(self._unread)) is None:
            return False
        self._awaits_handshake = False
        self._answer(_HANDSHAKE, None, error=None if record == b"{}" else record.decode())
        return True

    def _read(self, record: bytes) -> None:
        kind, call_id, value = self._dialect.parse(record)
        self._received += kind != "upkeep"
        match kind:
            case "delta":
                self.view.patch(value)
                self._match_updated()
            case "lobby":
                if value["phase"] == "waiting":
                    self.view.replace(b"")
                    self.watchers.clear()
                    self._snapshot_time = 0
                self.on_lobby(value)
            case "result":
                self._answer(call_id, value, error=None)
            case "error":
                self._answer(call_id, None, error=value)
            case "close":
                self._lost(_refusal(value) if value else LOST)

    def _answer(self, call_id: int, result: object, error: str | None) -> None:
        if (answer := self._answers.get(call_id)) and not answer.done():
            if error:
                answer.set_exception(BenchError(_refusal(error)))
            else:
                answer.set_result(result)

    def _match_updated(self) -> None:
        now, tally = perf_counter(), self._tally
        tally.snapshots += 1
        if self._snapshot_time:
            tally.snapshot_gaps.add(now - self._snapshot_time)
        self._snapshot_time = now
        if self.watchers:
            self.watchers = [watcher for watcher in self.watchers if not watcher(self.view, now)]


def _refusal(error: str) -> str:
    return f"The server says: {error.rpartition('HubException: ')[2]}"
