"""WebSockets: straight to the socket under our own uvicorn protocol, and through plain ASGI anywhere else."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from starlette.status import WS_1000_NORMAL_CLOSURE, WS_1009_MESSAGE_TOO_BIG
from starlette.types import Message
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..connection import Connection
from ..messages import Record
from .base import MAX_MESSAGE_BYTES, AsgiTransport
from .uvicorn_direct import EXTENSION, DirectWebSocket

NAME = DirectWebSocket.name
_NO_CLOSE_CODE = (1005, 1006)


async def serve_websocket(connection: Connection, websocket: WebSocket) -> None:
    """Serves an accepted socket until it ends."""
    if direct := websocket.scope.get("extensions", {}).get(EXTENSION):
        await direct.serve(connection)
    else:
        await _PlainTransport(connection).serve(websocket)


def _closed_on_purpose(disconnect: Message) -> bool:
    # uvicorn reports 1005 for a lost socket too, but gives a reason only with a close frame.
    return disconnect["code"] not in _NO_CLOSE_CODE or "reason" in disconnect


class _PlainTransport(AsgiTransport):
    name = NAME
    resumable = True
    _close_code = WS_1000_NORMAL_CLOSURE

    async def serve(self, websocket: WebSocket) -> None:
        def send(record: Record) -> Awaitable[None]:
            return websocket.send_bytes(record.data) if record.binary else websocket.send_text(record.data.decode())

        self._connection.attach(self)
        reading = asyncio.create_task(self._read(websocket))
        try:
            with suppress(WebSocketDisconnect, RuntimeError):  # How Starlette and uvicorn say that the client has gone.
                await self._stream(send)
                await websocket.close(self._close_code)
            if not self._closed:
                await reading  # Only it can tell how the socket ended.
        finally:
            reading.cancel()
            self._connection.detach(self, on_purpose=False)

    async def _read(self, websocket: WebSocket) -> None:
        while (message := await websocket.receive())["type"] != "websocket.disconnect":
            data = message.get("bytes") or (message.get("text") or "").encode()
            if len(data) > MAX_MESSAGE_BYTES:  # The ASGI server's own limit may be higher.
                self._close_code = WS_1009_MESSAGE_TOO_BIG
                break
            await self._deliver(data)
        self._connection.detach(self, self._close_code == WS_1009_MESSAGE_TOO_BIG or _closed_on_purpose(message))
        self.close()
