"""The hub client on all three transports."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import httpx

from tests.hub_client import HubClient
from tests.support import PATIENCE

# Loading certificates, which plain HTTP has no use for, would take longer than the requests.
PLAIN_HTTP = {"verify": False, "trust_env": False, "timeout": PATIENCE}


class _HttpSocket:
    """Posts, and one way of receiving, behind the part of a WebSocket's interface that `HubClient` uses."""

    def __init__(self, http, url):
        self._http = http
        self._url = url
        self._records = asyncio.Queue()
        self._pump = asyncio.create_task(self._fill())
        self._pump.add_done_callback(lambda _: self._records.put_nowait(None))

    async def _fill(self):
        with suppress(httpx.TransportError):
            async for text in self._receive():
                for record in text.split("\x1e")[:-1]:
                    self._records.put_nowait(record + "\x1e")

    async def send(self, text):
        (await self._http.post(self._url, content=text)).raise_for_status()

    async def recv(self):
        return await asyncio.wait_for(self._records.get(), PATIENCE)

    async def __aiter__(self):
        while record := await self._records.get():
            yield record

    async def close(self):
        self._pump.cancel()
        await asyncio.wait([self._pump])


class EventStream(_HttpSocket):
    async def _receive(self):
        async with self._http.stream("GET", self._url, headers={"Accept": "text/event-stream"}) as stream:
            pending = ""
            async for text in stream.aiter_text():
                *lines, pending = (pending + text).split("\r\n")
                for line in lines:
                    yield line.removeprefix("data: ")


class Polls(_HttpSocket):
    async def _receive(self):
        while (response := await self._http.get(self._url)).status_code == 200:
            yield response.text


class _HttpHubClient(HubClient):
    def __init__(self, url, transport, http):
        super().__init__(url)
        self._connecting = self._open(url, transport, http)

    @staticmethod
    async def _open(url, transport, http):
        return transport(http, url)


async def negotiate(http, hub):
    """The URL of a new connection, with its token."""
    response = await http.post(f"{hub}/negotiate?negotiateVersion=1")
    return f"{hub}?id={response.raise_for_status().json()['connectionToken']}"


@asynccontextmanager
async def one_player_on_each_transport(hub):
    """Three players in one lobby: the host on a WebSocket, then an event stream and long polls. Each has a `token`."""
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(httpx.AsyncClient(**PLAIN_HTTP))
        players = []
        for transport in (None, EventStream, Polls):
            url = await negotiate(http, hub)
            client = _HttpHubClient(url, transport, http) if transport else HubClient(url)
            client.token = url.rpartition("=")[2]
            await stack.enter_async_context(client)
            await (client.join(players[0].code) if players else client.create())
            players.append(client)
        yield players


async def start_match(host):
    await host.invoke("StartGame")
    await host.phase("running")


async def top_out(player):
    await player.socket.send('{"type": 1, "target": "Input", "arguments": ["HardDrop"]}\x1e' * 30)


def get(url):
    return httpx.get(url, **PLAIN_HTTP)
