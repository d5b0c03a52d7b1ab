"""WebSockets: straight to the socket under our own uvicorn protocol, and through plain ASGI anywhere else."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from starlette.types import Message
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..connection import Connection
from ..messages import Record
from .base import AsgiTransport
from .uvicorn_direct import EXTENSION, DirectWebSocket

NAME = "WebSockets"
_NO_CLOSE_CODE = (1005, 1006)


async def serve_websocket(connection: Connection, websocket: WebSocket) -> None:
    """Serves an accepted socket until it ends."""
    if direct := websocket.scope.get("extensions", {}).get(EXTENSION):
        await _DirectTransport(connection, direct).serve(websocket)
    else:
        await _PlainTransport(connection).serve(websocket)


def _closed_on_purpose(disconnect: Message) -> bool:
    # uvicorn reports 1005 for a lost socket too, but gives a reason only with a close frame.
    return disconnect["code"] not in _NO_CLOSE_CODE or "reason" in disconnect


class _DirectTransport:
    name = NAME
    carries_binary = needs_pings = resumable = True

    def __init__(self, connection: Connection, socket: DirectWebSocket) -> None:
        self._connection = connection
        self._socket = socket

    def write(self, record: Record) -> None:
        stream = self._socket.transport
        if not stream.is_closing():
            stream.write(record.websocket_frame)

    def close(self) -> None:
        self._socket.close()

    def pause_reading(self) -> None:
        self._socket.set_wanted(False)

    def resume_reading(self) -> None:
        self._socket.set_wanted(True)

    async def serve(self, websocket: WebSocket) -> None:
        connection = self._connection
        connection.attach(self)
        self._socket.hand_over(connection)
        while (message := await websocket.receive())["type"] != "websocket.disconnect":
            pass
        connection.detach(self, _closed_on_purpose(message))


class _PlainTransport(AsgiTransport):
    name = NAME
    resumable = True

    async def serve(self, websocket: WebSocket) -> None:
        def send(record: Record) -> Awaitable[None]:
            return websocket.send_bytes(record.data) if record.binary else websocket.send_text(record.data.decode())

        self._connection.attach(self)
        reading = asyncio.create_task(self._read(websocket))
        try:
            with suppress(WebSocketDisconnect, RuntimeError):  # How Starlette and uvicorn say that the client has gone.
                await self._stream(send)
                await websocket.close()
            if not self._closed:
                await reading  # Only it can tell how the socket ended.
        finally:
            reading.cancel()
            self._connection.detach(self, on_purpose=False)

    async def _read(self, websocket: WebSocket) -> None:
        while (message := await websocket.receive())["type"] != "websocket.disconnect":
            await self._deliver(message.get("bytes") or (message.get("text") or "").encode())
        self._connection.detach(self, _closed_on_purpose(message))
        self.close()
