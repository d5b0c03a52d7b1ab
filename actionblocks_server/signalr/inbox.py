"""Paces what one client sends, so that a flood slows only its sender. Nothing is dropped or reordered."""

from asyncio import AbstractEventLoop, Handle
from collections.abc import Callable
from typing import Protocol

MESSAGES_PER_SECOND = 500
BURST = 2000
_BYTES_PER_MESSAGE = 2048  # A long record costs more to read, so it counts as several.
_MESSAGES_PER_TURN = 25  # Then the event loop serves everyone else.


class Reader(Protocol):
    def read_record(self, buffer: bytearray) -> bytes | None:
        """Takes one record off `buffer`, acts on it and returns it; or None, if no whole one is there."""

    def pause_reading(self) -> None: ...

    def resume_reading(self) -> None: ...


class Inbox:
    def __init__(self, loop: AbstractEventLoop, reader: Reader) -> None:
        self._loop = loop
        self._reader = reader
        self._buffer = bytearray()
        self._allowance = float(BURST)
        self._refilled_at = loop.time()
        self._unpaid_pieces = 0  # Fed while paused. Each costs one message, unless a record pays for it.
        self._next_turn: Handle | None = None
        self._held = False
        self._when_drained: Callable[[], None] | None = None
        self.paused = False

    def feed(self, data: bytes) -> None:
        self._buffer += data
        if self.paused:
            self._unpaid_pieces += 1
        else:
            self._take_turn()

    def hold(self) -> None:
        """Stops after the record being read, whose answer comes later, until `release`."""
        self._held = True

    def release(self) -> None:
        self._held = False
        self._take_turn()

    def finish(self, then: Callable[[], None]) -> None:
        """The stream has ended: calls `then` once all that came before has been read."""
        if self.paused:
            self._when_drained = then
        else:
            then()

    def clear(self) -> None:
        self._buffer.clear()
        self._when_drained = None

    def _take_turn(self) -> None:
        if self._next_turn:
            self._next_turn.cancel()
            self._next_turn = None
        now = self._loop.time()
        self._allowance = min(BURST, self._allowance + (now - self._refilled_at) * MESSAGES_PER_SECOND)
        self._refilled_at = now

        spent = 0
        budget = min(self._allowance, _MESSAGES_PER_TURN)
        drained = False
        while spent < budget and not self._held and not drained:
            record = self._reader.read_record(self._buffer)
            spent += 1 + len(record or b"") // _BYTES_PER_MESSAGE  # Scraps of a record are not free either.
            drained = record is None or not self._buffer
        self._allowance -= spent
        if self._unpaid_pieces:
            self._unpaid_pieces = max(0, self._unpaid_pieces - spent)
            if drained:
                self._allowance -= self._unpaid_pieces
                self._unpaid_pieces = 0

        if drained and not self._held:
            if self.paused:
                self.paused = False
                self._reader.resume_reading()
            if self._when_drained:
                self._when_drained()
        else:
            if not self.paused:
                self.paused = True
                self._reader.pause_reading()
            if not self._held:
                wait = max(0, _MESSAGES_PER_TURN - self._allowance) / MESSAGES_PER_SECOND
                self._next_turn = self._loop.call_later(wait, self._take_turn)
