"""What the clients count while they play."""

from collections import defaultdict
from itertools import accumulate

_STEPS_PER_SECOND = 100_000


class Durations:
    """A histogram in steps of 0.01 ms, so that a long run takes no more memory than a short one."""

    def __init__(self) -> None:
        self._counts: defaultdict[int, int] = defaultdict(int)

    def add(self, seconds: float) -> None:
        self._counts[int(seconds * _STEPS_PER_SECOND)] += 1

    def percentile_ms(self, percent: float) -> float | None:
        steps = sorted(self._counts)
        rank = sum(self._counts.values()) * percent / 100
        totals = accumulate(self._counts[step] for step in steps)
        found = next((step for step, total in zip(steps, totals, strict=True) if total >= rank), None)
        return None if found is None else (found + 0.5) * 1000 / _STEPS_PER_SECOND


class Tally:
    def __init__(self) -> None:
        self.dropped = 0
        self.last_drop = ""  # Its reason
        self.restart()

    def restart(self) -> None:
        """Forgets the warm-up, except for its dropped connections: those players are still missing."""
        self.own_moves = Durations()
        self.rival_moves = Durations()
        self.snapshot_gaps = Durations()
        self.key_delays = Durations()  # How much later than planned the generator got round to a key
        self.snapshots = self.bytes = self.keys = self.matches_ended = 0
