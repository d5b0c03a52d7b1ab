"""What each transport and protocol costs, as a ratio to WebSockets with JSON.

python -m benchmarks.transports [--lobbies 5] [--players 8] [--seconds 6] [--rounds 2]
"""

import argparse
import os
import sys
from contextlib import ExitStack, contextmanager
from statistics import median

from actionblocks_server.bench.load import Load
from actionblocks_server.bench.local_server import LocalServer
from actionblocks_server.bench.run import Run, run_loop

BASELINE = "WebSockets, JSON"
WAYS = {
    BASELINE: {},
    "MessagePack": {"protocol": "messagepack"},
    "Stateful": {"stateful": True},
    "Deltas": {"deltas": True},
    "Server-Sent Events": {"transport": "sse"},
    "Long polling": {"transport": "long-polling"},
    "TCP": {"transport": "tcp"},
}
FIGURES = {
    "CPU %": "server_cpu",
    "own p50 ms": "own_move_p50",
    "own p99 ms": "own_move_p99",
    "rival p99 ms": "rival_move_p99",
    "KiB/s": "kib_per_second",
}
NO_COUNTDOWN = {"Game__CountdownSeconds": "0"}
GENERATOR_LATE = "  (the generator could not keep up)"
CORES = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []


@contextmanager
def starting_servers():
    """On Linux, what starts in here runs on other cores than the generator, which takes the last one allowed."""
    if CORES:
        os.sched_setaffinity(0, CORES[:-1] or CORES)
    yield
    if CORES:
        os.sched_setaffinity(0, CORES[-1:])


@contextmanager
def pinned_server(transport="websockets", **settings):
    with ExitStack() as stack:
        with starting_servers():
            server = stack.enter_context(LocalServer(transport, **NO_COUNTDOWN, **settings))
        yield server


def measure(load):
    """On a server that has done nothing else."""
    with pinned_server(load.transport) as server:
        return run_loop(Run(load, [server.address], server.tcp_token, [server.pid]).report())


def load_parser(description, seconds):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--players", type=int, default=8, choices=range(2, 9))
    parser.add_argument("--warmup", type=float, default=4)
    parser.add_argument("--seconds", type=float, default=seconds)
    return parser


def ratio(value, baseline):
    return value / baseline if baseline else float("nan")


def main():
    parser = load_parser(__doc__, seconds=6)
    parser.add_argument("--lobbies", type=int, default=5, help="Few enough that long polling does not fill the core.")
    parser.add_argument("--rounds", type=int, default=2)
    options = vars(parser.parse_args())
    reports = {name: [] for name in WAYS}
    for _ in range(options.pop("rounds")):  # In turns, so that a drift of the machine touches all alike.
        for name, way in WAYS.items():
            reports[name].append(measure(Load(**options, **way)))

    def middle(name, figure):
        return median(getattr(report, figure) or 0 for report in reports[name])

    print(f"{'':20}" + "".join(f"{title:>18}" for title in FIGURES))
    for name in WAYS:
        pairs = [(middle(name, figure), middle(BASELINE, figure)) for figure in FIGURES.values()]
        cells = "".join(f"{value:10.2f} {ratio(value, baseline):6.2f}x" for value, baseline in pairs)
        print(f"{name:20}{cells}" + GENERATOR_LATE * any(report.generator_is_bottleneck for report in reports[name]))
    if any(report.dropped for each in reports.values() for report in each):
        sys.exit("connections were dropped")


if __name__ == "__main__":
    main()
