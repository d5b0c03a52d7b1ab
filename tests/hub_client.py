"""A plain SignalR client, over WebSockets and JSON, that remembers everything it is sent."""

import asyncio
import json
from contextlib import suppress
from itertools import count

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.support import PATIENCE


class HubError(Exception):
    pass


class HubClient:
    """Use it as `async with HubClient(server.hub) as client`. `options` go to websockets' `connect`."""

    def __init__(self, url, **options):
        self.messages = []
        self.closed = False
        self._connecting = connect(url.replace("http", "ws", 1), proxy=None, **options)
        self._news = asyncio.Condition()
        self._ids = count(1)

    async def __aenter__(self):
        self.socket = await self._connecting
        await self.send_record({"protocol": "json", "version": 1})
        assert await self.socket.recv() == "{}\x1e"
        self._reader = asyncio.create_task(self._read())
        return self

    async def __aexit__(self, *_):
        await self.socket.close()
        await self._reader

    async def _read(self):
        with suppress(ConnectionClosed):
            async for frame in self.socket:
                async with self._news:
                    self.messages.append(json.loads(frame.removesuffix("\x1e")))
                    self._news.notify_all()
        async with self._news:
            self.closed = True
            self._news.notify_all()

    async def send_record(self, message):
        await self.socket.send(json.dumps(message) + "\x1e")

    async def send(self, target, *arguments):
        await self.send_record({"type": 1, "target": target, "arguments": arguments})

    async def invoke(self, target, *arguments):
        call, since = str(next(self._ids)), len(self.messages)
        await self.send_record({"type": 1, "invocationId": call, "target": target, "arguments": arguments})
        completion = await self.message(lambda message: message.get("invocationId") == call, since)
        if "error" in completion:
            raise HubError(completion["error"].rpartition("HubException: ")[2])
        return completion["result"]

    async def create(self, name="Host"):
        return self._joined(await self.invoke("CreateLobby", name))

    async def join(self, code, name="Guest"):
        return self._joined(await self.invoke("JoinLobby", code, name))

    def _joined(self, result):
        self.id, self.code = result["playerId"], result["lobby"]["code"]
        return result["lobby"]

    def pushed(self, target):
        """The argument of each push of that name so far."""
        return [next(iter(message["arguments"]), None) for message in self.messages if message.get("target") == target]

    async def message(self, matches, since=0, timeout=PATIENCE):
        """The first message from number `since` on that matches."""
        async with asyncio.timeout(timeout), self._news:
            for index in count(since):
                await self._news.wait_for(lambda index=index: index < len(self.messages) or self.closed)
                assert index < len(self.messages), f"the connection closed after {self.messages[-1:]}"
                if matches(self.messages[index]):
                    return self.messages[index]
        return None

    async def push(self, target, matches=lambda *_: True, timeout=PATIENCE):
        """The argument of the first push of that name, from the latest one on, that matches."""
        latest = max((i for i, message in enumerate(self.messages) if message.get("target") == target), default=0)
        found = await self.message(lambda m: m.get("target") == target and matches(*m["arguments"]), latest, timeout)
        return next(iter(found["arguments"]), None)

    async def phase(self, phase):
        return await self.push("MatchState", lambda state: state["phase"] == phase)

    async def until_closed(self):
        async with asyncio.timeout(PATIENCE):
            await asyncio.shield(self._reader)
