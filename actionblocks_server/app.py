"""Puts the parts of one node together, behind one Starlette app."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import ALL_METHODS
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute

from .bots import make_bot
from .game_config import GameConfig
from .hub import GameHub
from .lobbies import Limits, LobbyManager
from .middleware import LenientPaths, OriginPolicy
from .settings import Settings
from .signalr import HubEndpoint
from .signalr.outbox import Traffic
from .website import Website

if TYPE_CHECKING:
    from .cluster import Network


class Node:
    """Needs a running event loop."""

    def __init__(self, settings: Settings, game_config: GameConfig) -> None:
        loop = asyncio.get_running_loop()
        limits = Limits(
            loop.time,
            connections=settings.max_connections,
            per_address=settings.max_per_address,
            lobbies=settings.max_lobbies,
            bots=settings.max_bots,
        )
        self.traffic = Traffic()
        self._network: Network | None = None
        self.lobbies: LobbyManager
        self.hub: HubEndpoint
        if settings.valkey_url:
            from . import cluster  # A single node loads none of it.

            self._network = cluster.Network(settings.valkey_url.get_secret_value())
            self.lobbies = cluster.ClusterManager(self._network, loop, game_config.current, limits, make_bot)
            self.hub = cluster.ClusterEndpoint(partial(GameHub, self.lobbies), self.traffic, self.lobbies)
        else:
            self.lobbies = LobbyManager(loop, game_config.current, limits, make_bot)
            self.hub = HubEndpoint(partial(GameHub, self.lobbies), self.traffic)
        self.app = self._starlette(settings)

    async def start(self) -> None:
        """Raises `ConfigError` if the cluster refuses us."""
        if self._network:
            await self._network.start()
        self._timers = asyncio.create_task(self.hub.keep_time())

    def stop(self) -> None:
        self._timers.cancel()
        if self._network:
            self._network.stop()

    def _starlette(self, settings: Settings) -> Starlette:
        routes = [
            Route(settings.hub_path, self.hub),
            Route(f"{settings.hub_path}/negotiate", self.hub.negotiate, methods=ALL_METHODS),
            Route("/health", self._health),
            Route("/ready", self._ready),
        ]
        website = Website(settings.website_dir, settings.server_url, settings.hub_path)
        return Starlette(
            routes=[*routes, WebSocketRoute(settings.hub_path, self.hub), Route("/{path:path}", website)],
            middleware=[
                Middleware(OriginPolicy, settings.allowed_origins),
                Middleware(LenientPaths, settings.path_base, [route.path for route in routes]),
            ],
        )

    async def _health(self, _request: Request) -> Response:
        return JSONResponse({"status": "ok"})

    async def _ready(self, _request: Request) -> Response:
        return JSONResponse({"status": "draining"}, 503) if self.lobbies.draining else JSONResponse({"status": "ok"})


def create_app() -> Starlette:
    """For running under an ASGI server of your own: `uvicorn --factory actionblocks_server.app:create_app`."""
    settings = Settings.read(os.environ, {})
    game_config = GameConfig(settings.game_config, os.environ)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        node = Node(settings, game_config)
        app.mount("", node.app)
        await node.start()
        yield
        node.stop()

    return Starlette(lifespan=lifespan)
