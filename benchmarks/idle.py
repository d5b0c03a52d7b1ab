"""What WebSocket connections cost that only ping, and how soon a new server answers /health.

python -m benchmarks.idle [--connections 5000] [--seconds 60]
"""

import argparse
import asyncio
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from itertools import repeat
from statistics import median

from actionblocks_server.bench.client import PING_SECONDS, Client
from actionblocks_server.bench.load import Load
from actionblocks_server.bench.run import run_loop
from actionblocks_server.bench.tally import Tally
from actionblocks_server.bench.usage import Usage
from benchmarks.transports import pinned_server, starting_servers
from tests.support import PATIENCE, Process, free_port

STARTS = 5
POLL_SECONDS = 0.005


def seconds_to_health():
    port, start = free_port(), time.perf_counter()
    with starting_servers():
        server = Process(sys.executable, "-m", "actionblocks_server", "serve", "--port", port)
    try:
        while time.perf_counter() < start + PATIENCE:
            with suppress(ConnectionError), closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as http:
                http.request("GET", "/health")
                if http.getresponse().status == 200:
                    return time.perf_counter() - start
            time.sleep(POLL_SECONDS)
        sys.exit(f"the server never answered:\n{server.output}")
    finally:
        server.kill()


async def idle(server, connections, seconds):
    """Returns how many connections were dropped."""
    tally = Tally()
    first, *clients = [Client(Load(), repeat(server.address), tally) for _ in range(1 + connections)]
    await first.open()  # What the server loads for its first connection is no cost of the others.
    bytes_before, start = Usage(server.pid).resident_bytes(), time.perf_counter()
    for number, client in enumerate(clients):  # Spread over one period, and so are their pings.
        await asyncio.sleep(start + PING_SECONDS * number / connections - time.perf_counter())
        await client.open()
    usage = Usage(server.pid)
    await asyncio.sleep(seconds)
    kilobytes = (usage.resident_bytes() - bytes_before) / 1000 / connections
    print(f"{connections} idle connections: {usage.cpu_percent():.2f}% of a core, {kilobytes:.1f} KB each")
    for client in (first, *clients):
        client.close()
    return tally.dropped


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--connections", type=int, default=5000)
    parser.add_argument("--seconds", type=float, default=4 * PING_SECONDS)
    options = parser.parse_args()
    starts = [seconds_to_health() for _ in range(STARTS)]
    print(f"From start to /health: {median(starts):.2f} s at the median of {STARTS}, {max(starts):.2f} s at worst")
    with pinned_server(MAX_CONNECTIONS=str(1 + options.connections)) as server:
        dropped = run_loop(idle(server, options.connections, options.seconds))
    sys.exit(f"{dropped} connections were dropped" if dropped else None)


if __name__ == "__main__":
    main()
