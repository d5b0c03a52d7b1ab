"""One client's socket: paced lines in, bounded lines out, and an end that loses nothing."""

from asyncio import AbstractEventLoop, BaseTransport, Protocol, TimerHandle, Transport
from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, cast

from ..lobbies import LobbyError
from ..signalr.inbox import Inbox
from ..signalr.messages import ProtocolError, Record
from ..signalr.outbox import Outbox, Traffic
from ..signalr.protocols.base import cut_at
from .envelopes import Envelopes

if TYPE_CHECKING:
    from .conversation import Conversation

LINGER_SECONDS = 5


class Connection(Protocol):
    """It is in `open_connections` for as long as it has a conversation."""

    def __init__(
        self,
        loop: AbstractEventLoop,
        make_conversation: Callable[["Connection", str], "Conversation"],
        open_connections: set["Connection"],
        traffic: Traffic,
    ) -> None:
        self.inbox = Inbox(loop, self)
        self.outbox = Outbox(self._write, self._abort, traffic)
        self.envelopes = Envelopes(player_id=None)
        self._loop = loop
        self._make_conversation = make_conversation
        self._open_connections = open_connections
        self._conversation: Conversation | None = None
        self._input_ended = self._output_ended = False
        self._stall_timer: TimerHandle | None = None
        self._linger_timer: TimerHandle | None = None

    @property
    def behind(self) -> bool:
        """Whether the client has yet to take what it was sent."""
        return self._stall_timer is not None

    def close(self, error: str | None = None) -> None:
        """Sends what is left, and then `error`."""
        if self._output_ended or self._transport.is_closing():
            return
        if error:
            self.outbox.put(self.envelopes.error(error))
        self.outbox.flush()
        self._end_conversation()
        self._linger_timer = self._loop.call_later(LINGER_SECONDS, self._abort)
        if self._input_ended:
            self._transport.close()
        else:
            # Closing with unread input would reset the socket and lose our last lines, so the client closes first.
            self.resume_reading()
            with suppress(OSError):
                self._transport.write_eof()

    # For the event loop

    def connection_made(self, transport: BaseTransport) -> None:
        self._transport = cast(Transport, transport)
        self.outbox.resume()
        host, *_ = transport.get_extra_info("peername") or ("",)  # There is none if the client has gone already.
        try:
            self._conversation = self._make_conversation(self, host)
        except LobbyError as refusal:
            self.close(str(refusal))
        else:
            self._open_connections.add(self)

    def data_received(self, data: bytes) -> None:
        if self._conversation:
            self.inbox.feed(data)

    def eof_received(self) -> bool:
        """Returns whether to stay open: a client that has said everything may still wait for its answers."""
        self._input_ended = True
        if not self._conversation:
            return False
        self.inbox.feed(b"\n")  # The last line may have none.
        self.inbox.finish(self.close)
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self._end_conversation()
        for timer in filter(None, [self._stall_timer, self._linger_timer]):
            timer.cancel()

    def pause_writing(self) -> None:
        self.outbox.pause()
        self._stall_timer = self._loop.call_later(1, self._stalled_for_a_second)

    def resume_writing(self) -> None:
        if self._stall_timer:
            self._stall_timer.cancel()
            self._stall_timer = None
        self.outbox.resume()

    # For the inbox

    def read_record(self, buffer: bytearray) -> bytes | None:
        if not self._conversation:
            buffer.clear()
            return None
        try:
            record = cut_at(b"\n", buffer)
        except ProtocolError as error:
            self.close(str(error))
            return None
        if record and (line := record.removeprefix(BOM_UTF8).strip()):
            self._conversation.hear(line)
        return record

    def pause_reading(self) -> None:
        if self._conversation and self._can_read():
            self._transport.pause_reading()

    def resume_reading(self) -> None:
        if self._can_read():
            self._transport.resume_reading()

    def _can_read(self) -> bool:
        return not (self._input_ended or self._transport.is_closing())

    def _write(self, record: Record) -> None:
        if not (self._output_ended or self._transport.is_closing()):  # Or the transport would raise.
            self._transport.write(record.data)

    def _stalled_for_a_second(self) -> None:
        self._stall_timer = self._loop.call_later(1, self._stalled_for_a_second)
        self.outbox.second_passed()

    def _abort(self) -> None:
        self._transport.abort()

    def _end_conversation(self) -> None:
        self._output_ended = True
        conversation, self._conversation = self._conversation, None
        if conversation:
            self._open_connections.remove(self)
            conversation.end()
