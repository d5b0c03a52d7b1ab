"""What a cluster costs, against a single node without Valkey. Needs valkey-server.

Each lobby's players are spread over all the nodes, as a balancer without sticky sessions would spread them.

python -m benchmarks.cluster [--nodes 1 2 4] [--lobbies 20] [--players 8] [--seconds 20] [--deltas]
"""

import sys
import time
from contextlib import ExitStack, contextmanager

from actionblocks_server.bench.load import Load
from actionblocks_server.bench.run import Run, run_loop
from actionblocks_server.bench.usage import Usage
from benchmarks.transports import GENERATOR_LATE, load_parser, measure, pinned_server, ratio, starting_servers
from tests.cluster.parts import Valkey

COUNTERS = ("total_commands_processed", "total_net_input_bytes", "total_net_output_bytes")


@contextmanager
def valkey_meter(valkey, figures):
    """Adds its CPU, and its `COUNTERS` per second, to `figures`."""
    with valkey.client() as client:
        usage, before, start = Usage(valkey.server.process.pid), client.info("stats"), time.perf_counter()
        yield
        after, seconds = client.info("stats"), time.perf_counter() - start
        figures += [usage.cpu_percent(), *((after[name] - before[name]) / seconds for name in COUNTERS)]


def measure_cluster(load, size):
    with ExitStack() as stack:
        with starting_servers():
            valkey = Valkey()
        stack.callback(valkey.kill)
        nodes = [stack.enter_context(pinned_server(VALKEY_URL=valkey.url)) for _ in range(size)]
        run = Run(load, [node.address for node in nodes], server_pids=[node.pid for node in nodes])
        figures = []
        return run_loop(run.report(valkey_meter(valkey, figures))), figures


def show(name, report, single, valkey_figures):
    cpu, commands, bytes_in, bytes_out = valkey_figures
    own, rival = report.own_move_p50 - single.own_move_p50, report.rival_move_p50 - single.rival_move_p50
    print(
        f"{name:>6}{report.server_cpu:7.1f}{report.server_cpu / report.load.clients:12.4f}"
        f"{ratio(report.server_cpu, single.server_cpu):6.2f}x{report.own_move_p50:12.2f}{own:+7.2f}"
        f"{report.rival_move_p50:14.2f}{rival:+7.2f}"
        f"{cpu:14.1f}{commands:12.0f}{bytes_in / 1024:10.0f}{bytes_out / 1024:11.0f}"
        + GENERATOR_LATE
        * report.generator_is_bottleneck,
        flush=True,
    )
    if report.dropped:
        sys.exit(f"{report.dropped} connections were dropped")


def main():
    parser = load_parser(__doc__, seconds=20)
    parser.add_argument("--nodes", type=int, nargs="+", default=[1, 2, 4])
    parser.add_argument("--lobbies", type=int, default=20)
    parser.add_argument("--deltas", action="store_true")
    options = vars(parser.parse_args())
    sizes = options.pop("nodes")
    load = Load(**options)
    print(
        " nodes  CPU %  per player  ratio  own p50 ms  added  rival p50 ms  added"
        "  Valkey CPU %  commands/s  KiB/s in  KiB/s out"
    )
    single = measure(load)
    show("single", single, single, [0, 0, 0, 0])
    for size in sizes:
        report, valkey_figures = measure_cluster(load, size)
        show(size, report, single, valkey_figures)


if __name__ == "__main__":
    main()
