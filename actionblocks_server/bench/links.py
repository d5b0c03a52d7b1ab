"""The transports, from the client's side. Each is a stream of bytes in both directions."""

import asyncio
import base64
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Iterator
from functools import lru_cache
from typing import Any, cast

import orjson
from websockets.frames import CloseCode, Frame, Opcode

from .address import Address
from .errors import NOT_OUR_SERVER, BenchError
from .http import LOST, Http, refusal, request_bytes
from .load import Load

_OPCODE_BITS, _FIRST_CONTROL_OPCODE = 0x0F, 8
_TWO_BYTE_LENGTH = 126  # And 127 announces eight bytes.


class Link(ABC):
    """`nodes` gives the node for each request."""

    def __init__(
        self, load: Load, nodes: Iterator[Address], receive: Callable[[bytes], None], lost: Callable[[str], None]
    ) -> None:
        self._load = load
        self._nodes = nodes
        self._receive = receive
        self._lost = lost
        self._http = Http()

    @abstractmethod
    async def open(self) -> None: ...

    @abstractmethod
    def send(self, data: bytes) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    async def _negotiate(self) -> str:
        """Returns the query that names the connection."""
        stateful = "&useStatefulReconnect=true" if self._load.stateful else ""
        answer = await self._http.fetch("POST", next(self._nodes), f"/negotiate?negotiateVersion=1{stateful}")
        try:
            return f"?id={orjson.loads(answer)['connectionToken']}"
        except (ValueError, LookupError, TypeError):
            raise BenchError(NOT_OUR_SERVER) from None


class Tcp(Link, asyncio.Protocol):
    _transport: asyncio.Transport | None = None

    async def open(self) -> None:
        await next(self._nodes).connect(self)

    def send(self, data: bytes) -> None:
        if self._transport and not self._transport.is_closing():
            self._transport.write(data)

    def close(self) -> None:
        if self._transport:
            self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._receive(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost(LOST)


@lru_cache(maxsize=64)  # Most messages are the same few keys.
def _frame(opcode: Opcode, data: bytes) -> bytes:
    return Frame(opcode, data).serialize(mask=True)


class WebSocket(Tcp):
    _upgraded = False
    _unread = b""

    async def open(self) -> None:
        try:
            query = await self._negotiate()
        finally:
            self._http.close_idle()
        self._opcode = Opcode.BINARY if self._load.protocol == "messagepack" else Opcode.TEXT
        self._node, self._answered = next(self._nodes), asyncio.Event()
        await self._node.connect(self)
        headers = (
            "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(secrets.token_bytes(16)).decode()}\r\n"
        )
        super().send(request_bytes("GET", self._node, query, headers))
        await self._answered.wait()

    def send(self, data: bytes) -> None:
        super().send(_frame(self._opcode, data))

    def close(self) -> None:
        if self._upgraded:  # Without a close frame, the server would keep a stateful connection's seat.
            super().send(_frame(Opcode.CLOSE, CloseCode.NORMAL_CLOSURE.to_bytes(2)))
        super().close()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._answered.set()

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        if not self._upgraded:
            self._read_upgrade(data)
            return
        position, size = 0, len(data)
        while size - position >= 2:
            start, length = position + 2, data[position + 1]
            if length >= _TWO_BYTE_LENGTH:
                start += 2 if length == _TWO_BYTE_LENGTH else 8
                length = int.from_bytes(data[position + 2 : start])
            if start + length > size:
                break
            opcode, position = data[position] & _OPCODE_BITS, start + length
            if opcode < _FIRST_CONTROL_OPCODE:
                self._receive(data[start:position])
            elif opcode == Opcode.PING:
                super().send(_frame(Opcode.PONG, data[start:position]))
            elif opcode == Opcode.CLOSE:
                self._lost(LOST)
        self._unread = data[position:]

    def _read_upgrade(self, data: bytes) -> None:
        head, is_complete, self._unread = data.partition(b"\r\n\r\n")
        if not is_complete:
            self._unread = data
            return
        status = head.partition(b" ")[2][:3]
        self._upgraded = status == b"101"
        if not self._upgraded:
            self._lost(str(refusal(self._node, int(status))) if status.isdigit() else NOT_OUR_SERVER)
        self._answered.set()


class _HttpLink(Link):
    """Sends one POST at a time, so that messages keep their order. What gathers meanwhile shares the next."""

    _tasks: tuple[asyncio.Task[None], ...] = ()
    _unsent = b""

    async def open(self) -> None:
        self._query = await self._negotiate()
        self._listening, self._has_unsent = asyncio.Event(), asyncio.Event()
        self._tasks = (self._start(self._listen()), self._start(self._post()))

    def send(self, data: bytes) -> None:
        self._unsent += data
        self._has_unsent.set()

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._http.close_idle()

    @abstractmethod
    async def _listen(self) -> None: ...

    async def _post(self) -> None:
        await self._listening.wait()
        while await self._has_unsent.wait():
            self._has_unsent.clear()
            body, self._unsent = self._unsent, b""
            await self._http.fetch("POST", next(self._nodes), self._query, body)

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        task.add_done_callback(self._ended)
        return task

    def _ended(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled():
            self._lost(str(task.exception() or LOST))


class EventStream(_HttpLink):
    _unread = b""

    async def _listen(self) -> None:
        node = next(self._nodes)
        request = request_bytes("GET", node, self._query, "Accept: text/event-stream\r\n")
        await self._http.stream(node, request, self._read_lines)

    def _read_lines(self, chunk: bytes) -> None:
        self._listening.set()
        data, start = self._unread + chunk, 0
        while (end := data.find(b"\n", start)) >= 0:
            if data.startswith(b"data: ", start):
                self._receive(data[start + len(b"data: ") : end].rstrip(b"\r"))
            start = end + 1
        self._unread = data[start:]


class LongPolling(_HttpLink):
    async def _listen(self) -> None:
        while True:
            self._receive(await self._http.fetch("GET", next(self._nodes), self._query))
            self._listening.set()


LINKS: dict[str, type[Link]] = {"websockets": WebSocket, "sse": EventStream, "long-polling": LongPolling, "tcp": Tcp}
