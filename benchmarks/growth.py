"""How CPU per player changes with size, and how many players one core carries before a move's p99 passes 50 ms.

python -m benchmarks.growth [--sizes 10 25 50 100] [--trials 6] [--players 8] [--seconds 8] [--deltas]
"""

import math

from actionblocks_server.bench.errors import BenchError
from actionblocks_server.bench.load import Load
from benchmarks.transports import GENERATOR_LATE, load_parser, measure, ratio

SLOW_MOVE_MS = 50


def move_p99(report):
    return max(report.own_move_p99 or math.inf, report.rival_move_p99 or math.inf)


def cpu_per_player(report):
    return report.server_cpu / report.load.clients


class Search:
    """Doubles the lobbies until the server is too slow, and then halves the gap."""

    def __init__(self, options):
        self._options = options
        self._smallest = None
        self._carried, self._too_many = 0, math.inf
        self._generator_gave_out = False

    def next_size(self):
        size = 2 * self._carried if self._too_many == math.inf else (self._carried + self._too_many) // 2
        return size if self._carried < size < self._too_many else None

    def try_size(self, lobbies):
        try:
            report = measure(Load(lobbies, **self._options))
        except BenchError as error:
            print(f"{lobbies:7}  {error}")
            self._too_many = min(self._too_many, lobbies)
            return
        self._smallest = self._smallest or report
        print(
            f"{lobbies:7}{report.load.clients:9}{report.server_cpu:7.1f}{cpu_per_player(report):12.4f}"
            f"{ratio(cpu_per_player(report), cpu_per_player(self._smallest)):6.2f}x{move_p99(report):13.1f}"
            f"{report.dropped:9}{report.generator_cpu:13.1f}" + GENERATOR_LATE * report.generator_is_bottleneck,
            flush=True,
        )
        if lobbies > self._too_many:
            return
        if move_p99(report) <= SLOW_MOVE_MS and not report.dropped:
            self._carried = lobbies
        else:
            self._too_many, self._generator_gave_out = lobbies, report.generator_is_bottleneck

    def verdict(self):
        players = self._options["players"]
        carried = f"One core carries {self._carried * players} players with a move's p99 within {SLOW_MOVE_MS} ms"
        if self._too_many == math.inf:
            return f"{carried}, and perhaps more: no trial failed."
        if self._generator_gave_out:
            return f"{carried}, and perhaps more: at {self._too_many * players} the generator could not keep up."
        return f"{carried}, but not {self._too_many * players}."


def main():
    parser = load_parser(__doc__, seconds=8)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 25, 50, 100], help="In lobbies.")
    parser.add_argument("--trials", type=int, default=6, help="Further runs, in search of the limit.")
    parser.add_argument("--deltas", action="store_true")
    options = vars(parser.parse_args())
    sizes, trials = sorted(options.pop("sizes")), options.pop("trials")
    search = Search(options)
    print("lobbies  players  CPU %  per player  ratio  move p99 ms  dropped  generator %")
    for lobbies in sizes:
        search.try_size(lobbies)
    for _ in range(trials):
        if lobbies := search.next_size():
            search.try_size(lobbies)
    print(search.verdict())


if __name__ == "__main__":
    main()
