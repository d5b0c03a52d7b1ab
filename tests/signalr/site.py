"""The toy hub under uvicorn, inside the test's own event loop, so that the test can move its clock and look inside."""

import asyncio

import uvicorn
from starlette.applications import Starlette
from starlette.middleware.cors import ALL_METHODS
from starlette.routing import Route, WebSocketRoute

from actionblocks_server.listeners import listen
from actionblocks_server.signalr import HubEndpoint
from actionblocks_server.signalr.outbox import Traffic
from actionblocks_server.signalr.transports.base import MAX_MESSAGE_BYTES
from actionblocks_server.signalr.transports.uvicorn_direct import EXTENSION, DirectWebSocket
from actionblocks_server.signalr.transports.uvicorn_http import LimitedHttp
from tests.signalr.toy import ToyHub
from tests.signalr.wire import CLIENTS
from tests.support import PATIENCE

# Our uvicorn protocol with its short cut, the same through ASGI as when a cluster relays it, and uvicorn's own.
WEBSOCKETS = ("direct", "relayed", "plain")
TRANSPORTS = (*WEBSOCKETS, "ServerSentEvents", "LongPolling")


async def until(condition):
    """For a change inside the server of which no client is told."""
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.002)


class Site:
    def __init__(self, transport):
        self.transport = transport
        self.traffic = Traffic()
        self.endpoint = HubEndpoint(ToyHub, self.traffic)
        self._clients = []
        negotiate = Route("/hub/negotiate", self.endpoint.negotiate, methods=ALL_METHODS)
        self._app = Starlette(routes=[negotiate, Route("/hub", self.endpoint), WebSocketRoute("/hub", self.endpoint)])

    async def __call__(self, scope, receive, send):
        if self.transport == "relayed":
            scope.get("extensions", {}).pop(EXTENSION, None)
        await self._app(scope, receive, send)

    async def __aenter__(self):
        ours = {"http": LimitedHttp, "ws": DirectWebSocket, "ws_max_size": MAX_MESSAGE_BYTES}
        options = {"ws": "websockets-sansio"} if self.transport == "plain" else ours
        config = uvicorn.Config(self, lifespan="off", log_config=None, log_level="error", **options)
        config.load()
        listener = listen("127.0.0.1", 0)
        self.port = listener.getsockname()[1]
        self._server = uvicorn.Server(config)
        self._server.lifespan = config.lifespan_class(config)
        await self._server.startup([listener])
        self.sockets = self._server.server_state.connections
        self.requests = self._server.server_state.tasks
        return self

    async def __aexit__(self, *_):
        """Whatever a test did, nothing may be left once its clients are gone and the timers have run out."""
        self._server.servers[0].close()
        for client in self._clients:
            client.vanish()
        self.endpoint.close_all("The test is over.")
        await self.wait(17)
        await until(lambda: not self.sockets and not self.requests)
        await self.wait(17)
        assert not self.endpoint.connections

    def client(self, transport=None, **options):
        self._clients.append(CLIENTS.get(transport or self.transport, CLIENTS["WebSockets"])(self.port, **options))
        return self._clients[-1]

    async def connect(self, transport=None, **options):
        """Returns a client, and the hub that serves it."""
        client = await self.client(transport, **options).connect()
        return client, self.endpoint.connections[client.token].hub

    async def wait(self, seconds):
        for _ in range(seconds):
            await self.endpoint.second_passed()
            await asyncio.sleep(0)
