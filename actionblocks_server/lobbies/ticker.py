"""The one 60 Hz timer of all matches. It runs only while there is one."""

from asyncio import AbstractEventLoop, TimerHandle
from collections.abc import Callable

from ..engine import SECOND

PERIOD = 1 / 60
_LONGEST_STEP = 0.25  # After a longer stall, matches go on from where they were: nobody could play meanwhile.
_LATE = 1.25 * PERIOD
_OVERLOAD_SECONDS = 2


def _last_beat(now: float) -> float:
    """The nodes on one machine tick together, so that each wakes once for all that the others send it."""
    return now - now % PERIOD


class Ticker:
    def __init__(self, loop: AbstractEventLoop) -> None:
        self.observe_lateness: Callable[[float], None] | None = None
        self._loop = loop
        self._listeners: dict[Callable[[int], None], int] = {}  # With the time that each has reached.
        self._timer: TimerHandle | None = None
        self._due = self._last_tick = 0.0
        self._strain = 0.0  # Seconds of late ticks, less the seconds of punctual ones since.

    def __len__(self) -> int:
        return len(self._listeners)

    @property
    def overloaded(self) -> bool:
        return self._strain > _OVERLOAD_SECONDS

    def add(self, listener: Callable[[int], None]) -> None:
        """`listener` gets the microseconds since its last call, and must not fail."""
        now = self._loop.time()
        self._listeners[listener] = round(now * SECOND)
        if not self._timer:
            self._due = self._last_tick = _last_beat(now)
            self._schedule(now)

    def remove(self, listener: Callable[[int], None]) -> None:
        del self._listeners[listener]
        if not self._listeners and self._timer:
            self._timer.cancel()
            self._timer = None
            self._strain = 0

    def _schedule(self, now: float) -> None:
        self._due += PERIOD
        if self._due < now:  # Missed ticks are not made up for: the next one carries their time.
            self._due = _last_beat(now) + PERIOD
        self._timer = self._loop.call_at(self._due, self._tick)

    def _tick(self) -> None:
        now = self._loop.time()
        self._measure(now)
        self._schedule(now)
        time, longest = round(now * SECOND), round(_LONGEST_STEP * SECOND)
        reached, self._listeners = self._listeners, dict.fromkeys(self._listeners, time)
        for listener, last_time in reached.items():
            listener(min(time - last_time, longest))

    def _measure(self, now: float) -> None:
        gap, self._last_tick = min(now - self._last_tick, _LONGEST_STEP), now
        self._strain = min(max(0, self._strain + (gap if gap > _LATE else -gap)), 2 * _OVERLOAD_SECONDS)
        if self.observe_lateness:
            self.observe_lateness(max(0, now - self._due))
