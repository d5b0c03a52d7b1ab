"""Plays a match between two clients of one Python library, and prints what each of them saw.

python match.py LIBRARY HUB_URL TRANSPORT PROTOCOL
"""

import asyncio
import json
import os
import sys

from pysignalr.client import SignalRClient
from pysignalr.protocol.json import JSONProtocol
from pysignalr.protocol.messagepack import MessagepackProtocol
from signalrcore.hub_connection_builder import HubConnectionBuilder
from signalrcore.types import HttpTransportType, HubProtocolEncoding

LIBRARY, URL, TRANSPORT, PROTOCOL = sys.argv[1:]


class Player:
    def __init__(self):
        self.state = None
        self.events = []
        self._opened = asyncio.Event()
        self._news = asyncio.Event()
        self._completions = asyncio.Queue()

    @property
    def own(self):
        return next(player for player in self.state["players"] if player["id"] == self.id)

    def _show(self, arguments):
        (self.state,) = arguments
        self.events += [[event["type"], event["targetId"] or event["playerId"]] for event in self.state["events"]]
        self._news.set()

    async def invoke(self, method, *arguments):
        await self._send(method, list(arguments))
        completion = await self._completions.get()
        return completion.error or completion.result

    async def join(self, method, *arguments):
        self._start()
        await self._opened.wait()
        joined = await self.invoke(method, *arguments)
        self.id = joined["playerId"]
        return joined["lobby"]["code"]

    async def until(self, condition):
        while not (self.state and condition()):
            self._news.clear()
            await self._news.wait()

    async def drop_until(self, condition):
        while not condition():
            score = self.own["score"]
            await self.invoke("Input", "HardDrop")
            await self.until(lambda score=score: self.own["score"] > score or condition())

    async def earn_and_use_item(self, target):
        await self.until(lambda: self.state["phase"] == "running")
        await self.drop_until(lambda: self.own["inventory"])
        await self.invoke("SelectTarget", target.id)
        await self.invoke("Input", "UseItem")


class PySignalRPlayer(Player):
    def _start(self):
        def as_coroutine(function):
            async def run(*arguments):
                function(*arguments)

            return run

        self._hub = SignalRClient(URL, JSONProtocol() if PROTOCOL == "json" else MessagepackProtocol())
        self._hub.on_open(as_coroutine(self._opened.set))
        self._hub.on_error(as_coroutine(lambda _: None))  # The call's own callback gets the error too.
        self._hub.on("LobbyUpdated", as_coroutine(lambda _: None))
        self._hub.on("MatchState", as_coroutine(self._show))
        self._running = asyncio.create_task(self._hub.run())

    async def _send(self, method, arguments):
        await self._hub.send(method, arguments, self._completions.put)


class SignalRCorePlayer(Player):
    def _start(self):
        loop = asyncio.get_running_loop()

        def from_its_thread(function):
            return lambda *arguments: loop.call_soon_threadsafe(function, *arguments)

        encoding = HubProtocolEncoding.text if PROTOCOL == "json" else HubProtocolEncoding.binary
        options = {"transport": HttpTransportType(TRANSPORT)}
        self._hub = HubConnectionBuilder().with_url(URL, options).with_hub_protocol(encoding).build()
        self._complete = from_its_thread(self._completions.put_nowait)
        self._hub.on_open(from_its_thread(self._opened.set))
        self._hub.on_error(self._complete)
        self._hub.on("MatchState", from_its_thread(self._show))
        self._hub.start()

    async def _send(self, method, arguments):
        self._hub.invoke(method, arguments, self._complete)


async def play():
    make_player = {"pysignalr": PySignalRPlayer, "signalrcore": SignalRCorePlayer}[LIBRARY]
    host, guest = make_player(), make_player()
    code = await host.join("CreateLobby", "Zoë")
    await guest.join("JoinLobby", code, "Guest")
    error = await guest.invoke("StartGame")
    await host.invoke("StartGame")
    await host.earn_and_use_item(guest)
    await guest.earn_and_use_item(host)
    await guest.drop_until(lambda: not guest.own["alive"])
    views = []
    for player in host, guest:
        await player.until(lambda player=player: player.state["phase"] == "finished")
        views.append(
            {"id": player.id, "name": player.own["name"], "events": player.events, "winner": player.state["winnerId"]}
        )
    print(json.dumps({"error": error, "views": views}), flush=True)
    os._exit(0)  # signalrcore's threads would keep the process.


asyncio.run(play())
