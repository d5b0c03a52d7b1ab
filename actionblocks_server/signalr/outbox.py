"""Holds what one client cannot take yet, so that sending never blocks and a slow client costs bounded memory."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeVar

from .messages import Record

MAX_UNSENT_BYTES = 1024 * 1024
MAX_UNSENT_RECORDS = 20_000  # A tiny record takes many times its length in memory.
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


@dataclass(slots=True)
class _UnsentState:
    state: Any
    render: Callable[[Any], Record | None]


class Outbox:
    """Starts paused. `give_up` is called once if the client is too far behind, and must not call back at once."""

    def __init__(self, write: Callable[[Record], None], give_up: Callable[[], object], traffic: Traffic) -> None:
        self.write = write
        self.sent_lately = False  # For its owner to read and reset.
        self._give_up = give_up
        self._traffic = traffic
        # What waits, in order: records, at most one state that may yet be replaced, and the records that came after it.
        self._before: deque[Record] = deque()
        self._latest: _UnsentState | None = None
        self._after: list[Record] = []
        self._unsent_bytes = 0
        self._stalled_seconds = 0
        self._flowing = False
        self._abandoned = False

    def put(self, record: Record) -> None:
        if self._flowing:
            self._traffic.bytes_sent += len(record.data)
            self.sent_lately = True
            self.write(record)
        elif not self._abandoned:
            (self._after if self._latest else self._before).append(record)
            self._unsent_bytes += len(record.data)
            if self._unsent_bytes > MAX_UNSENT_BYTES or len(self._before) + len(self._after) > MAX_UNSENT_RECORDS:
                self._abandon()

    def put_state(self, state: StateT, render: Callable[[StateT], Record | None]) -> None:
        """`render` is called only for a state that really goes out, so it may send the change since the last one."""
        if self._flowing:
            if record := render(state):
                self.put(record)
            return
        if older := self._latest:
            merged = state.replacing(older.state) if older.render == render else None
            if merged:
                self._traffic.states_replaced += 1
                state = merged
            self._settle(older, keep=not merged)
        if not self._abandoned:
            self._latest = _UnsentState(state, render)

    def pause(self) -> None:
        self._flowing = False

    def resume(self) -> None:
        self._flowing = not self._abandoned
        self._stalled_seconds = 0
        while self._flowing:  # A write may pause us again.
            if self._before:
                record = self._before.popleft()
                self._unsent_bytes -= len(record.data)
                self.put(record)
            elif self._latest:
                self._settle(self._latest, keep=True)
            else:
                break

    def flush(self) -> None:
        """Writes everything, whether the client keeps up or not: for the end of a connection."""
        while self._before or self._latest:
            self.resume()

    def second_passed(self) -> None:
        if not self._flowing and not self._abandoned:
            self._stalled_seconds += 1
            if self._stalled_seconds > MAX_STALLED_SECONDS:
                self._abandon()

    def _settle(self, latest: _UnsentState, keep: bool) -> None:
        """Makes an ordinary record of the waiting state, or drops it."""
        self._latest = None
        if keep and (record := latest.render(latest.state)):
            self.put(record)
        self._before += self._after
        self._after.clear()

    def _abandon(self) -> None:
        """Nothing goes out after this, since it would follow a gap."""
        self._abandoned = True
        self._before.clear()
        self._latest = None
        self._after.clear()
        self._give_up()
