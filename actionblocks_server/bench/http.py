"""Just enough of an HTTP client. A general one would cost several times what the server spends on a request."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from typing import cast

from httptools import HttpParserError, HttpParserUpgrade, HttpResponseParser

from .address import Address
from .errors import NOT_OUR_SERVER, BenchError

LOST = "The server closed the connection."
_MEANINGS = {
    404: "no such hub or connection. Check the path, and that several URLs are nodes of one cluster.",
    429: "too many connections from this address. Raise its MAX_PER_ADDRESS.",
    503: "it is full or unavailable. Check its MAX_CONNECTIONS.",
}


def request_bytes(method: str, node: Address, suffix: str, headers: str = "", body: bytes = b"") -> bytes:
    head = f"{method} {node.path}{suffix} HTTP/1.1\r\nHost: {node}\r\n{headers}Content-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


def refusal(node: Address, status: int) -> BenchError:
    return BenchError(f"{node} answered {status}: {_MEANINGS.get(status, 'is that the URL of the hub?')}")


class HttpSocket(asyncio.Protocol):
    """Carries one request at a time."""

    transport: asyncio.Transport
    _response: asyncio.Future[None]
    _on_chunk: Callable[[bytes], None]

    def __init__(self, node: Address) -> None:
        self._node = node
        self._parser = HttpResponseParser(self)
        self._waiting = False

    def exchange(self, request: bytes, on_chunk: Callable[[bytes], None]) -> asyncio.Future[None]:
        """Done when the response is."""
        self._response, self._on_chunk = asyncio.get_running_loop().create_future(), on_chunk
        self._waiting = True
        self.transport.write(request)
        return self._response

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except (HttpParserError, HttpParserUpgrade):
            self._fail(BenchError(NOT_OUR_SERVER))

    def connection_lost(self, exc: Exception | None) -> None:
        self._fail(BenchError(LOST))

    # For the parser

    def on_headers_complete(self) -> None:
        if (status := self._parser.get_status_code()) != 200:
            self._fail(refusal(self._node, status))

    def on_body(self, chunk: bytes) -> None:
        if self._waiting:
            self._on_chunk(chunk)

    def on_message_complete(self) -> None:
        if not self._parser.should_keep_alive():
            self.transport.close()
        if self._waiting and not self._response.done():
            self._response.set_result(None)
        self._waiting = False

    def _fail(self, error: BenchError) -> None:
        if self._waiting and not self._response.done():
            self._response.set_exception(error)
        self._waiting = False
        self.transport.abort()


class Http:
    """The requests of one client. Like a browser, it keeps its sockets for the next ones."""

    def __init__(self) -> None:
        self._idle: defaultdict[Address, list[HttpSocket]] = defaultdict(list)

    async def fetch(self, method: str, node: Address, suffix: str, body: bytes = b"") -> bytes:
        chunks: list[bytes] = []
        await self.stream(node, request_bytes(method, node, suffix, body=body), chunks.append)
        return b"".join(chunks)

    async def stream(self, node: Address, request: bytes, on_chunk: Callable[[bytes], None]) -> None:
        socket = await self._socket(node)
        try:
            await socket.exchange(request, on_chunk)
        except asyncio.CancelledError:
            socket.transport.abort()
            raise
        self._idle[node].append(socket)

    def close_idle(self) -> None:
        for sockets in self._idle.values():
            while sockets:
                sockets.pop().transport.close()

    async def _socket(self, node: Address) -> HttpSocket:
        idle = self._idle[node]
        while idle:
            if not (socket := idle.pop()).transport.is_closing():
                return socket
        socket = HttpSocket(node)
        await node.connect(socket)
        return socket
