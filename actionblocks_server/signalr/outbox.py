"""Holds what one client cannot take yet, so that sending never blocks and a slow client costs bounded memory."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeVar

from .messages import Record

MAX_UNSENT_BYTES = 1024 * 1024
MAX_STALLED_SECONDS = 30


class State(Protocol):
    """A value of which a client that is behind needs only the latest."""

    def replacing(self, older: Self) -> Self | None:
        """What to send in place of both, or None if both must go."""


StateT = TypeVar("StateT", bound=State)


@dataclass
class Traffic:
    """Totals over many outboxes."""

    bytes_sent: int = 0
    states_replaced: int = 0


@dataclass(slots=True, eq=False)
class _UnsentState:
    state: Any
    render: Callable[[Any], Record | None]


class Outbox:
    """Starts paused. `give_up` is called when the client is too far behind, and must not call back at once."""

    def __init__(self, write: Callable[[Record], None], give_up: Callable[[], object], traffic: Traffic) -> None:
        self._write = write
        self._give_up = give_up
        self._traffic = traffic
        self._unsent: deque[Record | _UnsentState] = deque()
        self._unsent_bytes = 0
        self._latest: _UnsentState | None = None
        self._stalled_seconds = 0
        self._flowing = False

    def put(self, record: Record) -> None:
        if self._flowing:
            self._traffic.bytes_sent += len(record.data)
            self._write(record)
            return
        self._unsent.append(record)
        self._unsent_bytes += len(record.data)
        if self._unsent_bytes > MAX_UNSENT_BYTES:
            self._abandon()

    def put_state(self, state: StateT, render: Callable[[StateT], Record | None]) -> None:
        """`render` is called only for a state that really goes out, so it may send the change since the last one."""
        if self._flowing:
            if record := render(state):
                self.put(record)
            return
        older = self._latest
        if older and older.render == render and (merged := state.replacing(older.state)):
            self._unsent.remove(older)
            self._traffic.states_replaced += 1
            state = merged
        self._latest = _UnsentState(state, render)
        self._unsent.append(self._latest)

    def pause(self) -> None:
        self._flowing = False

    def resume(self) -> None:
        self._flowing = True
        self._stalled_seconds = 0
        while self._flowing and self._unsent:  # A write may pause us again.
            entry = self._unsent.popleft()
            if isinstance(entry, Record):
                self._unsent_bytes -= len(entry.data)
                self.put(entry)
            else:
                if entry is self._latest:
                    self._latest = None
                self.put_state(entry.state, entry.render)

    def flush(self) -> None:
        """Writes everything, whether the client keeps up or not: for the end of a connection."""
        while self._unsent:
            self.resume()

    def second_passed(self) -> None:
        if not self._flowing:
            self._stalled_seconds += 1
            if self._stalled_seconds > MAX_STALLED_SECONDS:
                self._abandon()

    def _abandon(self) -> None:
        self._unsent.clear()
        self._unsent_bytes = 0
        self._latest = None
        self._give_up()
