"""When the falling piece next falls a row or, if it rests, locks."""

from .clock import NEVER, SECOND, Clock, microseconds
from .settings import GameSettings


def row_time(settings: GameSettings, level: int, soft_drop: bool) -> int:
    seconds = (0.8 - 0.007 * (level - 1)) ** (level - 1)
    if soft_drop:
        soft_seconds = max(seconds / settings.soft_drop_factor, 1 / settings.max_soft_drop_rows_per_second)
        seconds = min(seconds, soft_seconds)  # At high levels, gravity alone is past the cap.
    return max(1, microseconds(seconds))


class DropTimer:
    def __init__(self, settings: GameSettings, clock: Clock) -> None:
        self.due = NEVER
        self.resting = False
        self._clock = clock
        self._lock_delay = microseconds(settings.lock_delay_seconds)
        self._max_resets = self._resets_left = settings.max_lock_resets
        self._row_time = SECOND
        self._lowest_y = 0

    def spawned(self, y: int, resting: bool, row_time: int) -> None:
        self._row_time = row_time
        self._lowest_y = y
        self._resets_left = self._max_resets
        self._restart(resting)

    def fell(self, y: int, resting: bool) -> None:
        self._reach(y)
        self._restart(resting)

    def moved(self, y: int, resting: bool) -> None:
        """After a move or a turn. One that is wholly in the air leaves the fall clock running."""
        touches_stack = self.resting or resting
        if touches_stack:
            self._resets_left -= 1
        self._reach(y)
        if touches_stack:
            self._restart(resting)

    def board_changed(self, resting: bool) -> None:
        if resting != self.resting:
            self._restart(resting)

    def change_speed(self, row_time: int) -> None:
        """The part of a row that the piece has already fallen counts at the new speed too."""
        if not self.resting:
            now = self._clock.now
            self.due = now + max(1, (self.due - now) * row_time // self._row_time)
        self._row_time = row_time

    def _reach(self, y: int) -> None:
        if y > self._lowest_y:
            self._lowest_y = y
            self._resets_left = self._max_resets

    def _restart(self, resting: bool) -> None:
        self.resting = resting
        lock_delay = self._lock_delay if self._resets_left > 0 else 0
        self.due = self._clock.now + (lock_delay if resting else self._row_time)
