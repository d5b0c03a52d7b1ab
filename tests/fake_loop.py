"""An event loop's clock and timers, moved by hand."""

import heapq
from itertools import count


class Timer:
    def __init__(self, callback, args):
        self.callback, self.args, self.cancelled = callback, args, False

    def cancel(self):
        self.cancelled = True


class FakeLoop:
    def __init__(self):
        self.now = 1000.0
        self._timers = []
        self._order = count()

    @property
    def pending(self):
        """How many timers have yet to run."""
        return sum(not timer.cancelled for *_, timer in self._timers)

    def time(self):
        return self.now

    def call_at(self, when, callback, *args):
        timer = Timer(callback, args)
        heapq.heappush(self._timers, (when, next(self._order), timer))
        return timer

    def call_later(self, delay, callback, *args):
        return self.call_at(self.now + delay, callback, *args)

    def call_soon(self, callback, *args):
        return self.call_at(self.now, callback, *args)

    def advance(self, seconds=0):
        """Runs everything that falls due in that time. A callback may add to `now`, to be slow."""
        end = self.now + seconds
        while self._timers and self._timers[0][0] <= end:
            when, _, timer = heapq.heappop(self._timers)
            self.now = max(self.now, when)
            if not timer.cancelled:
                timer.callback(*timer.args)
        self.now = max(self.now, end)
