"""One run: fill the lobbies, warm up, measure, leave."""

import asyncio
import gc
import sys
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from time import perf_counter, process_time
from typing import Any, TypeVar

from ..listeners import raise_open_file_limit
from .address import Address
from .errors import BenchError
from .load import Load
from .party import Party
from .report import Report
from .tally import Tally
from .usage import Usage

_PARTIES_GATHERING_AT_ONCE = 16
_STEP_SECONDS = 0.25
_LEAVE_SECONDS = 3

Result = TypeVar("Result")


def run_loop(main: Coroutine[Any, Any, Result]) -> Result:
    """Runs a generator on the fastest event loop that the system has."""
    raise_open_file_limit()
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)


class Run:
    """`server_pids` are the processes whose costs are summed. `on_progress` is told the seconds played so far."""

    def __init__(
        self,
        load: Load,
        nodes: Sequence[Address],
        tcp_token: str = "",
        server_pids: Sequence[int] = (),
        on_progress: Callable[[float], None] = lambda seconds: None,
    ) -> None:
        self._load = load
        self._nodes = nodes
        self._tcp_token = tcp_token
        self._server_pids = server_pids
        self._on_progress = on_progress
        self._tally = Tally()

    async def report(self, meter: AbstractContextManager[object] | None = None) -> Report:
        """Raises `BenchError`. `meter` is entered for the measured time, to take figures of its own."""
        parties = [Party(number, self._load, self._nodes, self._tally) for number in range(self._load.lobbies)]
        try:
            # All gather before any plays, because a busy server refuses new lobbies.
            waiting = iter(parties)
            async with asyncio.TaskGroup() as tasks:
                for _ in range(_PARTIES_GATHERING_AT_ONCE):
                    tasks.create_task(self._gather(waiting))
            gc.freeze()  # A collection that went through all the clients would show as the server's delay.
            async with asyncio.TaskGroup() as tasks:
                playing = [tasks.create_task(party.play()) for party in parties]
                await self._let_play(0, self._load.warmup)
                with meter or nullcontext():
                    report = await self._measure()
                for task in playing:
                    task.cancel()
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.gather(*(party.leave() for party in parties)), _LEAVE_SECONDS)
            return report
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        finally:
            gc.unfreeze()
            for party in parties:
                party.close()

    async def _gather(self, parties: Iterator[Party]) -> None:
        for party in parties:
            await party.gather(self._tcp_token)

    async def _measure(self) -> Report:
        load, tally = self._load, self._tally
        servers = [Usage(pid) for pid in self._server_pids]
        tally.restart()
        start, cpu_at_start = perf_counter(), process_time()
        await self._let_play(load.warmup, load.seconds)
        seconds = perf_counter() - start
        client_seconds = load.clients * seconds
        return Report(
            load,
            generator_cpu=100 * (process_time() - cpu_at_start) / seconds,
            server_cpu=sum(server.cpu_percent() for server in servers) if servers else None,
            server_mib=sum(server.resident_bytes() for server in servers) / 2**20 if servers else None,
            own_move_p50=tally.own_moves.percentile_ms(50),
            own_move_p99=tally.own_moves.percentile_ms(99),
            rival_move_p50=tally.rival_moves.percentile_ms(50),
            rival_move_p99=tally.rival_moves.percentile_ms(99),
            snapshot_gap_p99=tally.snapshot_gaps.percentile_ms(99),
            snapshots_per_second=tally.snapshots / client_seconds,
            kib_per_second=tally.bytes / 1024 / client_seconds,
            keys_per_second=tally.keys / client_seconds,
            matches_ended=tally.matches_ended,
            dropped=tally.dropped,
            key_delay_p99=tally.key_delays.percentile_ms(99),
        )

    async def _let_play(self, seconds_before: float, seconds: float) -> None:
        end = perf_counter() + seconds
        while (left := end - perf_counter()) > 0:
            self._on_progress(seconds_before + seconds - left)
            await asyncio.sleep(min(left, _STEP_SECONDS))
            if self._tally.dropped == self._load.clients:
                raise BenchError(f"Every connection was dropped. {self._tally.last_drop}")
