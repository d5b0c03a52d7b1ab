"""What the transports that go through plain ASGI have in common."""

import asyncio
from collections.abc import Awaitable, Callable

from starlette.exceptions import HTTPException
from starlette.requests import Request

from ..connection import Connection
from ..messages import Record

MAX_MESSAGE_BYTES = 1024 * 1024
MAX_OPEN_POSTS = 16  # Clients send one at a time. Each that waits holds memory, even after its sender has gone.


class AsgiTransport:
    """Bridges a connection, which never waits, to ASGI's `send` and `receive`, which do."""

    name: str
    carries_binary = True
    needs_pings = True
    resumable = False

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._written: list[Record] = []
        self._news = asyncio.Event()
        self._wanted = asyncio.Event()
        self._wanted.set()
        self._closed = False

    def write(self, record: Record) -> None:
        self._written.append(record)
        self._news.set()

    def close(self) -> None:
        self._closed = True
        self._news.set()
        self._wanted.set()

    def pause_reading(self) -> None:
        self._wanted.clear()

    def resume_reading(self) -> None:
        self._wanted.set()

    async def _deliver(self, data: bytes) -> None:
        """Returns when the connection wants more, which is how a flood is slowed."""
        if not self._closed:
            self._connection.inbox.feed(data)
            await self._wanted.wait()

    def _take_written(self) -> list[Record]:
        """What was written so far. Anything newer waits in the connection's outbox, until `_ask_for_more`."""
        if not self._closed:
            self._connection.pause_writing()
        self._news.clear()
        records, self._written = self._written, []
        return records

    def _ask_for_more(self) -> None:
        if not self._closed:
            self._connection.resume_writing()

    async def _stream(self, send: Callable[[Record], Awaitable[None]]) -> None:
        """Sends records until the transport is closed."""
        while self._written or not self._closed:
            self._ask_for_more()
            await self._news.wait()
            for record in self._take_written():
                await send(record)


class HttpTransport(AsgiTransport):
    """A transport whose client sends by POST."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._posting = asyncio.Lock()
        self._open_posts = 0

    async def post(self, request: Request) -> None:
        if self._open_posts >= MAX_OPEN_POSTS:
            raise HTTPException(429, "Too many POST requests are open on this connection.")
        self._open_posts += 1
        try:
            async with self._posting:
                await self._deliver(await read_body(request, MAX_MESSAGE_BYTES))
        finally:
            self._open_posts -= 1


async def read_body(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise HTTPException(413, f"The body is larger than {limit} bytes.")
    return bytes(body)


async def wait_for_disconnect(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
