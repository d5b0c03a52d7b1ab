"""How well one match keeps its pace while a client in another floods the server.

python -m benchmarks.flood [--seconds 5] [KIND ...]

Each flood is compared with the quiet time just before it, so that a busy machine affects both sides of the ratio.
"""

import argparse
import asyncio
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import pairwise
from multiprocessing import get_context
from statistics import quantiles

from websockets.frames import Opcode

from tests.signalr.codec import PING, call, encode
from tests.signalr.wire import EventStreamClient, WebSocketClient, frame
from tests.support import QUICK, Server

PLAYERS = 4
LOWEST_RATIO = 0.9
BYTES_PER_WRITE = 256 * 1024


def records(*messages, times=1):
    return encode("json", *messages) * times


MOVES = call("Input", "MoveLeft"), call("Input", "MoveRight")
FLOODS = {
    "moves": (WebSocketClient, b"".join(frame(records(move)) for move in MOVES)),
    "calls": (WebSocketClient, frame(records(call("GetItems", id="1")))),
    "empty-frames": (WebSocketClient, frame(b"")),
    "ping-frames": (WebSocketClient, frame(b"." * 125, Opcode.PING)),
    "megabyte-frames": (WebSocketClient, frame(records(PING, times=80_000))),
    "costly-records": (WebSocketClient, frame(records(call("Input", [[]] * 8000)))),
    "empty-posts": (EventStreamClient, b""),
    "megabyte-posts": (EventStreamClient, records(*MOVES, times=8000)),
}


async def start_match(host, *guests):
    code = (await host.invoke("CreateLobby", "Host"))["result"]["lobby"]["code"]
    for guest in guests:
        await guest.invoke("JoinLobby", code, "Guest")
    await host.invoke("SetGameSpeed", 0.25)  # Then it outlasts the run with nobody playing.
    assert "result" in await host.invoke("StartGame")


async def note_arrivals(client, times):
    while await client.receive_bytes() is not None:
        times.append(time.monotonic())


async def flood(port, kind, seconds):
    """Sends as fast as the server lets it, and reads its answers. Returns when it began and ended."""
    make_client, data = FLOODS[kind]
    client = await make_client(port).connect()
    await start_match(client)
    reading = asyncio.create_task(note_arrivals(client, []))
    began = time.monotonic()
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while True:
                if make_client is WebSocketClient:
                    client.downstream.writer.write(data * (1 + BYTES_PER_WRITE // len(data)))
                    await client.downstream.writer.drain()
                else:
                    await client.send_bytes(data)
    assert not reading.done(), "the flood was cut off"
    reading.cancel()
    client.vanish()
    return began, time.monotonic()


def run_flood(*arguments):
    return asyncio.run(flood(*arguments))


def pace(arrivals, start, end):
    """Snapshots a second for one player, and the 99th percentile of the gaps between them in milliseconds."""
    windows = [[each for each in times if start <= each < end] for times in arrivals]
    gaps = [later - earlier for window in windows for earlier, later in pairwise(window)]
    return sum(map(len, windows)) / len(windows) / (end - start), 1000 * quantiles(gaps, n=100)[-1]


async def compare(port, kinds, seconds):
    """Returns the lowest ratio."""
    players = [await WebSocketClient(port).connect() for _ in range(PLAYERS)]
    await start_match(*players)
    arrivals, ratios = [[] for _ in players], []
    readers = [asyncio.create_task(note_arrivals(*pair)) for pair in zip(players, arrivals, strict=True)]
    print(f"{'':16}{'snapshots a second':>24}{'p99 gap, ms':>18}")
    print(f"{'flood':16}{'quiet':>8}{'flood':>8}{'ratio':>8}{'quiet':>10}{'flood':>8}")
    with ProcessPoolExecutor(1, get_context("spawn")) as flooder:
        for kind in kinds:
            await asyncio.sleep(seconds)
            quiet_rate, quiet_gap = pace(arrivals, time.monotonic() - seconds, time.monotonic())
            rate, gap = pace(arrivals, *await asyncio.wrap_future(flooder.submit(run_flood, port, kind, seconds)))
            ratios.append(rate / quiet_rate)
            print(f"{kind:16}{quiet_rate:8.1f}{rate:8.1f}{ratios[-1]:8.2f}{quiet_gap:10.0f}{gap:8.0f}", flush=True)
    for reader, player in zip(readers, players, strict=True):
        reader.cancel()
        player.vanish()
    return min(ratios)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(FLOODS))
    options = parser.parse_args()
    if unknown := set(options.kinds) - FLOODS.keys():
        parser.error(f"there is no flood {min(unknown)}")
    server = Server(**QUICK)
    try:
        lowest = asyncio.run(compare(server.port, options.kinds or FLOODS, options.seconds))
    finally:
        server.kill()
    if "Traceback" in server.output:
        sys.exit(server.output)
    if lowest < LOWEST_RATIO:
        sys.exit(f"A flood slowed the match to {lowest:.0%} of its pace.")


if __name__ == "__main__":
    main()
