"""Players come, play and go for a long time, while the server's memory and log are watched. Needs Linux.

python -m benchmarks.soak [--minutes 20] [--players 100]
"""

import argparse
import asyncio
import json
import random
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from statistics import mean

import httpx
from prometheus_client.parser import text_string_to_metric_families
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from actionblocks_server.engine import InputAction
from tests.hub_client import HubError
from tests.support import PATIENCE, Server

MOVES_PER_SECOND = 4
STAY_SECONDS = (5, 60)
LINGER_SECONDS = 70  # A silent player times out after 30 s, and a held seat waits 30 s more.
SAMPLES = 20
FLAT = 1.03  # The most that memory may grow from the second quarter of the run to the last.


class Client:
    """Snapshots are counted and never parsed, so that the client costs less than the server."""

    def __init__(self, socket, tally):
        self.socket = socket
        self._tally = tally
        self._player_id = self._lobby = None
        self._completions = asyncio.Queue()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def connect(cls, hub, tally):
        client = cls(await connect(hub.replace("http", "ws", 1), proxy=None, ping_interval=None), tally)
        await client._send(protocol="json", version=1)
        await client._send(type=6)  # Only a client that has pinged is timed out.
        if random.random() < 0.5:
            await client.invoke("UseDeltas")
        return client

    async def _read(self):
        with suppress(ConnectionClosed):
            async for frame in self.socket:
                if '"MatchState"' in frame[:40] or '"MatchDelta"' in frame[:40]:
                    self._tally["snapshots and deltas"] += 1
                elif (message := json.loads(frame.removesuffix("\x1e"))).get("target") == "LobbyUpdated":
                    self._lobby = message["arguments"][0]
                elif "invocationId" in message:
                    self._completions.put_nowait(message)

    async def _send(self, **message):
        await self.socket.send(json.dumps(message) + "\x1e")

    async def invoke(self, target, *arguments):
        await self._send(type=1, invocationId="1", target=target, arguments=arguments)
        completion = await asyncio.wait_for(self._completions.get(), PATIENCE)
        if "error" in completion:
            raise HubError(completion["error"].rpartition("HubException: ")[2])
        return completion.get("result")

    async def sit_down(self, method, *arguments):
        self._lobby = None
        joined = await self.invoke(method, *arguments)
        self._player_id, self._lobby = joined["playerId"], self._lobby or joined["lobby"]
        return self._lobby["code"]

    async def play(self):
        for _ in range(random.randint(*STAY_SECONDS) * MOVES_PER_SECOND):
            await asyncio.sleep(random.uniform(0, 2 / MOVES_PER_SECOND))
            if self._lobby["phase"] == "waiting" and self._lobby["hostId"] == self._player_id:
                await self.invoke("StartGame")
                self._tally["matches"] += 1
            await self._send(type=1, target="Input", arguments=[random.choice(list(InputAction))])
            self._tally["moves"] += 1

    async def leave(self):
        await self.invoke("LeaveLobby")
        await self.socket.close()

    async def close(self):
        await self.socket.close()

    async def drop(self):
        self.socket.transport.abort()

    async def fall_silent(self):
        """Neither reads nor writes again, like a phone that has lost its signal."""
        self._reader.cancel()
        asyncio.get_running_loop().call_later(LINGER_SECONDS, self.socket.transport.abort)


class Crowd:
    """Players meet at a fixed number of tables, so that the load is the same from start to end."""

    def __init__(self, hub, tables):
        self.tally = Counter(errors=0)
        self._hub = hub
        self._codes = [""] * tables  # Of the latest lobby at each.

    async def keep_visiting(self):
        while True:
            await asyncio.sleep(random.random())
            try:
                await self._visit()
            except Exception:
                traceback.print_exc()
                self.tally["errors"] += 1

    async def _visit(self):
        client = await Client.connect(self._hub, self.tally)
        try:
            await self._find_lobby(client)
            token = await client.invoke("HoldSeat") if random.random() < 0.5 else None
            await client.play()
            if token and random.random() < 0.5:
                await random.choice([client.drop, client.fall_silent])()
                client = await Client.connect(self._hub, self.tally)
                await client.sit_down("Rejoin", token)
                self.tally["rejoins"] += 1
                await client.play()
            go = random.choice([client.leave, client.close, client.drop, client.fall_silent])
            await go()
            self.tally[f"visits that ended by {go.__name__}"] += 1
        except BaseException:
            await client.drop()
            raise

    async def _find_lobby(self, client):
        while True:
            table = random.randrange(len(self._codes))
            try:
                await client.sit_down("JoinLobby", self._codes[table], "Guest")
                return
            except HubError as refusal:
                if str(refusal) == "Lobby not found.":
                    break
                if str(refusal) != "Lobby is full.":
                    raise
        self._codes[table] = await client.sit_down("CreateLobby", "Host")
        self.tally["lobbies"] += 1


async def measure(metrics_url):
    async with httpx.AsyncClient(trust_env=False, timeout=PATIENCE) as http:
        families = text_string_to_metric_families((await http.get(metrics_url)).text)
    totals = {family.name: sum(sample.value for sample in family.samples) for family in families}
    gauges = {name: int(totals[f"actionblocks_{name}"]) for name in ("connections", "lobbies", "matches", "tasks")}
    return gauges | {
        "open files": int(totals["process_open_fds"]),
        "CPU seconds": round(totals["process_cpu_seconds"]),
        "MB": round(totals["process_resident_memory_bytes"] / 1e6, 1),
    }


async def soak(server, minutes, players):
    """Returns what went wrong."""
    metrics_url = next(line.split()[-1] for line in server.lines if "Metrics are at" in line)
    print("before", await measure(metrics_url))
    crowd, start, memory = Crowd(server.hub, tables=players // 3 + 1), time.monotonic(), []
    visitors = [asyncio.create_task(crowd.keep_visiting()) for _ in range(players)]
    for _ in range(SAMPLES):
        await asyncio.sleep(minutes * 60 / SAMPLES)
        sample = await measure(metrics_url)
        memory.append(sample["MB"])
        print(f"{time.monotonic() - start:4.0f} s", sample, flush=True)
    for visitor in visitors:
        visitor.cancel()
    await asyncio.sleep(LINGER_SECONDS)
    after = await measure(metrics_url)
    server.process.terminate()
    status = server.wait()

    quarter = SAMPLES // 4
    early, late = mean(memory[quarter : 2 * quarter]), mean(memory[-quarter:])
    print("after ", after)
    print(dict(crowd.tally))
    print(f"Memory: {early:.1f} MB in the second quarter, {late:.1f} MB in the last")
    checks = {
        "memory grew": late > early * FLAT,
        "players met errors": crowd.tally["errors"],
        "connections or lobbies were left over": after["connections"] or after["lobbies"],
        f"the server exited with {status}": status,
    }
    complaints = [line.rstrip() for line in server.lines if " INFO " not in line]
    return complaints + [fault for fault, happened in checks.items() if happened]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--players", type=int, default=100)
    options = parser.parse_args()
    server = Server(METRICS_PORT=0)
    try:
        faults = asyncio.run(soak(server, options.minutes, options.players))
    finally:
        server.kill()
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
