"""One SignalR connection, from negotiate to close. Every transport drives this state machine, which does no I/O."""

from asyncio import AbstractEventLoop, Future
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from .hub import CallFailed, Hub
from .inbox import Inbox
from .ledger import Ledger
from .messages import NUMBERED, Invocation, Kind, Message, Position, ProtocolError, Record
from .outbox import Outbox, Traffic
from .protocols import handshake
from .protocols.base import MAX_RECORD_BYTES, HubProtocol
from .protocols.json_protocol import JSON

PING_SECONDS = 15
CLIENT_TIMEOUT_SECONDS = 30
GRACE_SECONDS = 15  # For a first transport, for the handshake, and for a lost socket to be resumed.
_FAILED = "Connection closed with an error."


class Transport(Protocol):
    name: str
    carries_binary: bool
    needs_pings: bool
    resumable: bool

    def write(self, record: Record) -> None:
        """Never blocks or fails. A transport that falls behind calls `pause_writing`."""

    def close(self) -> None:
        """Ends once what was written has gone out."""

    def pause_reading(self) -> None: ...

    def resume_reading(self) -> None: ...


class Connection:
    def __init__(
        self,
        loop: AbstractEventLoop,
        address: str,
        make_hub: Callable[["Connection"], Hub],
        traffic: Traffic,
        wants_stateful: bool = False,
    ) -> None:
        self.address = address
        self.wants_stateful = wants_stateful
        self.transport: Transport | None = None
        self.protocol: HubProtocol = JSON
        self.attached = False  # Whether it has ever had a transport.
        self.closed = False
        self.inbox = Inbox(loop, self)
        self.outbox = Outbox(self._write_numbered, partial(loop.call_soon, self.fail), traffic)
        self._loop = loop
        self._early_input = b""
        self._handshaken = False
        self._writable = False
        self._ledger: Ledger | None = None
        self._to_resend: list[Record] = []  # The next comes last.
        self._client_pings = False
        self._seconds_waiting = 0
        self._seconds_since_input = 0
        self._seconds_since_output = 0
        self.hub = make_hub(self)

    @property
    def resumable(self) -> bool:
        return self._ledger is not None

    # For the hub

    def push(self, target: str, *arguments: object) -> None:
        if self._handshaken and not self.closed:
            self.outbox.put(self.protocol.invocation(target, *map(self.protocol.encode, arguments)))

    def close(self, error: str | None = None, allow_reconnect: bool = False) -> None:
        """Sends what is left and a Close record, and ends."""
        if self._handshaken:
            self._end(self.protocol.close(error, allow_reconnect))
        else:
            self._end(handshake.refusal(handshake.CANCELED))

    def fail(self) -> None:
        self.close(_FAILED, allow_reconnect=True)

    # For transports

    def receive_early(self, data: bytes) -> None:
        """A POST may overtake the stream or poll that will carry its answer."""
        if self.attached:
            self.inbox.feed(data)
        elif len(self._early_input) + len(data) > MAX_RECORD_BYTES:
            self.close()
        else:
            self._early_input += data

    def attach(self, transport: Transport) -> None:
        """A first transport, or a socket that takes over from a lost one. It calls `resume_writing` when ready."""
        old = self.transport
        self._use(transport)
        self.attached = True
        if old:
            old.close()
        self.pause_writing()
        self._seconds_waiting = self._seconds_since_input = 0
        if self.inbox.paused:
            transport.pause_reading()
        if self._ledger:
            self.inbox.clear()  # The client resends what was cut short.
            transport.write(self.protocol.position(Kind.SEQUENCE, self._ledger.first_unacknowledged))
            self._to_resend = list(reversed(self._ledger.unacknowledged))
        elif self._early_input:
            self.inbox.feed(self._early_input)
            self._early_input = b""

    def detach(self, transport: Transport, on_purpose: bool) -> None:
        """`transport` has ended: closed by the client, or lost."""
        if transport is not self.transport:
            return
        self._use(None)
        self.pause_writing()
        if on_purpose:
            self._ledger = None
            self.inbox.finish(self.close)
        elif not self._ledger:
            self.close()

    def pause_writing(self) -> None:
        self._writable = False
        self.outbox.pause()

    def resume_writing(self) -> None:
        self._writable = True
        while self._to_resend and self._writable:  # A write may pause us again.
            self._write(self._to_resend.pop())
        if self._writable and not (self._ledger and self._ledger.full):
            self.outbox.resume()

    def second_passed(self) -> None:
        """Runs all the timers. Counting seconds spares each message a look at the clock."""
        if not (self.transport and self._handshaken):
            self._seconds_waiting += 1
            still_reading_calls = self._handshaken and self.inbox.paused
            if self._seconds_waiting > GRACE_SECONDS and not still_reading_calls:
                self.close()
            return
        self._seconds_since_input += 1
        self._seconds_since_output = 1 if self.outbox.sent_lately else self._seconds_since_output + 1
        self.outbox.sent_lately = False
        if self._client_pings and self._seconds_since_input > CLIENT_TIMEOUT_SECONDS:
            self.fail()
            return
        self.outbox.second_passed()
        if self._writable:
            if self._ledger and (number := self._ledger.take_ack()):
                self._write(self.protocol.position(Kind.ACK, number))
            if self._seconds_since_output > PING_SECONDS and self.transport.needs_pings:
                self._write(self.protocol.ping)

    # For the inbox

    def read_record(self, buffer: bytearray) -> bytes | None:
        if self.closed:
            buffer.clear()
            return None
        try:
            record = self.protocol.cut(buffer)
            if record is not None:
                self._seconds_since_input = 0
                if self._handshaken:
                    self._handle(self.protocol.read(record))
                else:
                    self._shake_hands(record)
            return record
        except ProtocolError:
            self.fail()
        except handshake.HandshakeError as error:
            self._end(handshake.refusal(str(error)))
        return None

    def pause_reading(self) -> None:
        if self.transport:
            self.transport.pause_reading()

    def resume_reading(self) -> None:
        if self.transport:
            self.transport.resume_reading()

    def _shake_hands(self, record: bytes) -> None:
        if not self.transport:
            return
        self.protocol, version = handshake.read_request(record, self.transport.carries_binary)
        self._handshaken = True
        self._seconds_waiting = 0
        self.outbox.put(handshake.acceptance(self.protocol))
        if self.wants_stateful and self.transport.resumable and version >= handshake.STATEFUL_VERSION:
            self.outbox.flush()  # The answer to the handshake has no number.
            self._ledger = Ledger()
            self._use(self.transport)

    def _handle(self, message: Message) -> None:
        if self._ledger and message.kind in NUMBERED and not self._ledger.received():
            return
        if isinstance(message, Invocation):
            self._answer(message, self.hub.invoke)
        elif message.kind == Kind.PING:
            self._client_pings = True
        elif message.kind == Kind.CLOSE:
            self.close()
        elif isinstance(message, Position) and self._ledger:
            if message.kind == Kind.SEQUENCE:
                self._ledger.rewind(message.number)
            else:
                self._ledger.acknowledged(message.number)
                if self._writable:
                    self.resume_writing()

    def _answer(self, call: Invocation, outcome: Callable[[Invocation], Any]) -> None:
        try:
            result = outcome(call)
        except CallFailed as failure:
            if call.id is not None:
                self.outbox.put(self.protocol.error(call.id, str(failure)))
            return
        if isinstance(result, Future):
            self.inbox.hold()
            result.add_done_callback(partial(self._answer_late, call))
        elif call.id is not None:
            self.outbox.put(self.protocol.result(call.id, result))

    def _answer_late(self, call: Invocation, done: Future[Any]) -> None:
        self._answer(call, partial(self.hub.result_of, done=done))
        self.inbox.release()

    def _use(self, transport: Transport | None) -> None:
        """Every snapshot leaves the outbox for the transport, so nothing stands between them without need."""
        self.transport = transport
        self.outbox.write = transport.write if transport and not self._ledger else self._write_numbered

    def _write_numbered(self, record: Record) -> None:
        if self._ledger:
            self._ledger.sent(record)
            if self._ledger.full:
                self.outbox.pause()
        self._write(record)

    def _write(self, record: Record) -> None:
        self._seconds_since_output = 0
        if self.transport:
            self.transport.write(record)

    def _end(self, last_record: Record) -> None:
        if self.closed:
            return
        self.closed = True
        self._ledger = None
        while self._to_resend:
            self._write(self._to_resend.pop())
        self.outbox.flush()
        self._write(last_record)
        if self.transport:
            self.transport.close()
            self._use(None)
        # Not at once: the hub itself may have closed us, halfway through a change.
        self._loop.call_soon(self.hub.on_disconnected)
