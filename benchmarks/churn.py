"""Clients connect, join and vanish on every transport. Nothing of them may stay in the server. Needs Linux.

python -m benchmarks.churn [--cycles 10000]
"""

import argparse
import asyncio
import random
import sys
import time

from benchmarks.soak import FLAT, measure
from tests.signalr.wire import CLIENTS, WAYS
from tests.support import Server

ROUNDS = 5
PARTY = 4
PARTIES_AT_ONCE = 8
SHARE_THAT_PLAYS = 0.1
LINGER_SECONDS = 40  # A lost poll or stateful socket is awaited for 15 s, and a match's results take 4 s more.
MUST_RETURN = ("connections", "lobbies", "matches", "tasks", "open files")


async def party(port):
    """Fills a lobby, and may start its match, before all its sockets are reset."""
    clients = []
    for transport, protocol in random.choices(WAYS, k=PARTY):
        clients.append(await CLIENTS[transport](port, protocol, stateful=random.random() < 0.5).connect())
    host, *guests = clients
    code = (await host.invoke("CreateLobby", "Host"))["result"]["lobby"]["code"]
    for guest in guests:
        assert "result" in await guest.invoke("JoinLobby", code, "Guest")
    if random.random() < SHARE_THAT_PLAYS:
        assert "result" in await host.invoke("StartGame")
    for client in clients:
        client.vanish()


async def parties(port, tickets):
    for _ in tickets:
        await party(port)


async def churn(server, cycles):
    """Returns what went wrong."""
    metrics_url = next(line.split()[-1] for line in server.lines if "Metrics are at" in line)
    before = await measure(metrics_url)
    print("before", before)
    faults, memory = [], []
    for number in range(1, ROUNDS + 1):
        tickets = iter(range(cycles // ROUNDS // PARTY))
        await asyncio.gather(*(parties(server.port, tickets) for _ in range(PARTIES_AT_ONCE)))
        deadline, left = time.monotonic() + LINGER_SECONDS, MUST_RETURN
        while left and time.monotonic() < deadline:
            await asyncio.sleep(1)
            after = await measure(metrics_url)
            left = [name for name in MUST_RETURN if after[name] > before[name]]
        print(f"{number * cycles // ROUNDS:6}", after, flush=True)
        faults += [f"{name} were left over in round {number}" for name in left]
        memory.append(after["MB"])
    if memory[-1] > memory[1] * FLAT:  # The first round only fills the allocator's pools.
        faults.append("memory grew")
    return faults + [line.rstrip() for line in server.lines if " INFO " not in line]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cycles", type=int, default=10_000)
    cycles = parser.parse_args().cycles
    random.seed(1)
    server = Server(METRICS_PORT=0)
    try:
        faults = asyncio.run(churn(server, cycles))
    finally:
        server.kill()
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
