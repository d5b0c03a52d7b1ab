"""uvicorn's WebSocket protocol, with a short cut past ASGI's queue and coroutines.

The protocol object offers itself as a scope extension. An app that takes it writes ready-made frames to the socket
and is given incoming bytes by callback. This is the one file that depends on uvicorn's insides.
"""

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State

from ..connection import Connection

EXTENSION = "actionblocks.direct"
_BYTES_PER_TURN = 2048  # One read can hold 40,000 tiny frames. Parsing them in one go would hold up every match.
_CLOSE_SECONDS = 5


class DirectWebSocket(WebSocketsSansIOProtocol):
    _connection: Connection | None = None
    _unparsed = memoryview(b"")
    _wanted = True
    _catching_up = False

    # For the app

    def hand_over(self, connection: Connection) -> None:
        """From now on, `connection` gets the data and steers the flow. Only the disconnect comes through ASGI."""
        self._connection = connection
        if self.writable.is_set():
            connection.resume_writing()
        self._catch_up()

    def set_wanted(self, wanted: bool) -> None:
        self._wanted = wanted
        self._catch_up()

    def close(self) -> None:
        self._connection = None
        if not self.close_sent and not self.transport.is_closing():
            if self.conn.state is State.OPEN:  # Else the client's close frame came in the same read, and is echoed.
                self.conn.send_close(CloseCode.NORMAL_CLOSURE)
            self._wind_down(CloseCode.NORMAL_CLOSURE)

    # For uvicorn

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][EXTENSION] = self  # type: ignore[assignment]

    def data_received(self, data: bytes) -> None:
        if not self.handshake_initiated:
            super().data_received(data)
        elif len(data) <= _BYTES_PER_TURN and self._ready() and not self._unparsed:
            self._parse(data)
        else:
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

    def _ready(self) -> bool:
        return self.close_sent or (self._wanted and self._connection is not None)

    def _catch_up(self) -> None:
        """Reads from the socket only while nothing waits to be parsed, and parses a little at a time."""
        if self.transport.is_closing():
            return
        if self._ready() and not self._unparsed:
            self.transport.resume_reading()
            return
        self.transport.pause_reading()
        if self._ready() and not self._catching_up:
            self._catching_up = True
            self.loop.call_soon(self._parse_some)

    def _parse_some(self) -> None:
        self._catching_up = False
        if self._ready() and not self.transport.is_closing():
            data, self._unparsed = self._unparsed[:_BYTES_PER_TURN], self._unparsed[_BYTES_PER_TURN:]
            self._parse(bytes(data))
            self._catch_up()

    def _parse(self, data: bytes) -> None:
        self.conn.receive_data(data)
        for frame in self.conn.events_received():
            assert isinstance(frame, Frame)
            if frame.opcode is Opcode.CLOSE:
                self._connection = None
                self.handle_close(frame)
            elif self._connection:
                if frame.opcode is Opcode.PING:
                    self.handle_ping()
                # Input is one byte stream, so fragments need no joining. Control frames only use up allowance.
                self._connection.inbox.feed(bytes(frame.data) if frame.opcode <= Opcode.BINARY else b"")
        if self.conn.parser_exc and not self.close_sent:
            self._connection = None
            self._wind_down(CloseCode.PROTOCOL_ERROR)
            self.transport.write_eof()

    def _wind_down(self, code: int) -> None:
        """Sends the close frame and goes on reading: closing with unread data would reset the socket, and lose it."""
        self.transport.write(b"".join(self.conn.data_to_send()))
        self.close_sent = True
        self.close_timer = self.loop.call_later(_CLOSE_SECONDS, self.transport.abort)
        self.queue.put_nowait({"type": "websocket.disconnect", "code": code})
        self._catch_up()
