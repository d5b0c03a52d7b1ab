"""Lets something happen at once as a rule, and merges the excess when it is asked for too often."""

from asyncio import AbstractEventLoop, TimerHandle
from collections.abc import Callable

BURST = 100
PER_SECOND = 10


class Pacer:
    """`catch_up` is called a little later in place of all that were not allowed."""

    def __init__(self, loop: AbstractEventLoop, catch_up: Callable[[], None]) -> None:
        self._loop = loop
        self._catch_up = catch_up
        self._allowance = float(BURST)
        self._refilled_at = loop.time()
        self._timer: TimerHandle | None = None

    def allows(self) -> bool:
        now = self._loop.time()
        self._allowance = min(BURST, self._allowance + (now - self._refilled_at) * PER_SECOND)
        self._refilled_at = now
        if self._timer:
            return False
        self._allowance -= 1
        if self._allowance < 0:
            self._timer = self._loop.call_later(1 / PER_SECOND, self._time_is_up)
        return not self._timer

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _time_is_up(self) -> None:
        self._timer = None
        self._catch_up()
