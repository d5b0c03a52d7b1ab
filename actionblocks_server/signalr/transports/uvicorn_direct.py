"""uvicorn's WebSocket protocol, with a short cut past ASGI's queue and coroutines.

The protocol object offers itself as a scope extension. An app that takes it makes it a connection's transport, which
writes ready-made frames to the socket and hands over incoming bytes by callback. An app that does not gets the same
bytes from `receive`, one frame at a time. Like `uvicorn_http`, this depends on uvicorn's insides.
"""

from contextlib import suppress

from uvicorn._types import ASGIReceiveEvent, ASGISendEvent
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State

from ..connection import Connection
from ..messages import Record
from .frames import client_frame_size, frame_of, lone_payload

EXTENSION = "actionblocks.direct"
_BYTES_PER_TURN = 2048  # One read can hold 40,000 tiny frames. Parsing them in one go would hold up every match.
_CLOSE_SECONDS = 5


class DirectWebSocket(WebSocketsSansIOProtocol):
    name = "WebSockets"
    carries_binary = needs_pings = resumable = True

    _connection: Connection | None = None
    _unparsed = memoryview(b"")
    _bytes_in_parser = 0  # Never too few, so at 0 the next byte begins a frame.
    _wanted = False
    _catching_up = False

    # For the app

    async def serve(self, connection: Connection) -> None:
        """Is the transport of `connection` until the socket, which must have been accepted, ends."""
        self._connection = connection
        self.resume_reading()
        connection.attach(self)
        if self.writable.is_set():
            connection.resume_writing()
        await self.queue.get()  # Only the disconnect comes this way.
        connection.detach(self, on_purpose=False)

    async def receive(self) -> ASGIReceiveEvent:
        if self.handshake_complete and self.queue.empty():
            self.resume_reading()
        return await self.queue.get()

    async def send(self, message: ASGISendEvent) -> None:
        if message["type"] == "websocket.close" and self.handshake_complete:
            self.close(message.get("code", CloseCode.NORMAL_CLOSURE))
        else:
            await super().send(message)

    # For the connection

    def write(self, record: Record) -> None:
        if not self.transport.is_closing():
            if record.frame is None:
                record.frame = frame_of(record)
            self.transport.write(record.frame)

    def close(self, code: int = CloseCode.NORMAL_CLOSURE) -> None:
        """Ends our side and discards input until the client ends its own. Unread data would reset the socket."""
        self._connection = None
        self._wanted = False
        if self.close_sent or self.transport.is_closing():
            return
        self.close_sent = True
        self.close_timer = self.loop.call_later(_CLOSE_SECONDS, self.transport.abort)
        self.queue.put_nowait({"type": "websocket.disconnect", "code": code, "reason": ""})
        if self.conn.state is State.OPEN:  # Else the parser has already made its answer to a close or broken frame.
            self.conn.send_close(code)
        self.transport.resume_reading()
        self.transport.write(b"".join(self.conn.data_to_send()))
        with suppress(OSError):  # The client may have gone since.
            self.transport.write_eof()

    def pause_reading(self) -> None:
        self._wanted = False
        self._catch_up()

    def resume_reading(self) -> None:
        self._wanted = not self.close_sent
        self._catch_up()

    # For uvicorn

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][EXTENSION] = self  # type: ignore[assignment]

    def data_received(self, data: bytes) -> None:
        if self._wanted and len(data) <= _BYTES_PER_TURN and not self._unparsed:
            self._parse(data)
        elif not self.handshake_initiated:
            super().data_received(data)
        elif not self.close_sent:
            self._unparsed = memoryview(bytes(self._unparsed) + data)
            self._catch_up()

    def pause_writing(self) -> None:
        super().pause_writing()
        if self._connection:
            self._connection.pause_writing()

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._connection:
            self._connection.resume_writing()

    def _catch_up(self) -> None:
        """Reads from the socket only while nothing waits to be parsed, and parses a little at a time."""
        if self.close_sent or self.transport.is_closing():
            return
        if self._wanted and not self._unparsed:
            self.transport.resume_reading()
            return
        self.transport.pause_reading()
        if self._wanted and not self._catching_up:
            self._catching_up = True
            self.loop.call_soon(self._parse_some)

    def _parse_some(self) -> None:
        self._catching_up = False
        if self._wanted and not self.transport.is_closing():
            data, self._unparsed = self._unparsed[:_BYTES_PER_TURN], self._unparsed[_BYTES_PER_TURN:]
            self._parse(bytes(data))
            self._catch_up()

    def _parse(self, data: bytes) -> None:
        connection = self._connection
        between_messages = not self._bytes_in_parser and self.conn.current_size is None
        if connection and between_messages and (payload := lone_payload(data)):
            connection.inbox.feed(payload)
            return
        self._bytes_in_parser += len(data)
        self.conn.receive_data(data)
        for frame in self.conn.events_received():
            assert isinstance(frame, Frame)
            self._bytes_in_parser -= client_frame_size(len(frame.data))
            # Input is one byte stream, so fragments need no joining. Control frames only use up allowance.
            payload = bytes(frame.data) if frame.opcode <= Opcode.BINARY else b""
            if connection:
                connection.inbox.feed(payload)
            else:
                self.queue.put_nowait({"type": "websocket.receive", "bytes": payload})
                self.pause_reading()
        if self.conn.eof_sent:  # The client sent a close frame, or a broken one.
            self.close()
            if connection:
                connection.detach(self, on_purpose=True)
        elif self.conn.writes and not self.transport.is_closing():
            self.handle_ping()
