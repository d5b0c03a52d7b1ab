"""What processes cost."""

from collections.abc import Iterator
from contextlib import suppress
from time import perf_counter

import psutil


class Usage:
    """Of one process and its children, from now on. On Windows, a virtual environment's Python is such a child."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._start, self._cpu_at_start = perf_counter(), self._cpu_seconds()

    def cpu_percent(self) -> float:
        """Of one core."""
        return 100 * max(0, self._cpu_seconds() - self._cpu_at_start) / (perf_counter() - self._start)

    def resident_bytes(self) -> int:
        return sum(process.memory_info().rss for process in self._processes())

    def _cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self._processes())

    def _processes(self) -> Iterator[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self._pid)
            yield from (process, *process.children(recursive=True))
