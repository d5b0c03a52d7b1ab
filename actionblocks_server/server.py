"""Runs a node under uvicorn, from the open ports to a clean exit."""

import asyncio
import gc
import logging
import secrets
import signal
import socket
import sys
from collections.abc import Callable
from types import FrameType

import uvicorn

from .app import Node
from .game_config import ConfigError, GameConfig
from .listeners import lan_address, listen, local_address, raise_open_file_limit
from .settings import Settings
from .signalr.transports.base import MAX_MESSAGE_BYTES
from .signalr.transports.uvicorn_direct import DirectWebSocket
from .signalr.transports.uvicorn_http import LimitedHttp
from .tcp.server import TcpApi

log = logging.getLogger(__name__)

_GOODBYE = "The server is restarting."
_GOODBYE_SECONDS = 0.2  # For each step of parting. No client can keep the process for longer.
_CHECK_SECONDS = 0.03


def serve(host: str, port: int, settings: Settings, game_config: GameConfig) -> None:
    """Raises `ConfigError` if a port cannot be opened."""
    raise_open_file_limit()
    server = _Server(host, port, settings, game_config)
    server.run([server.listener])


class _Server(uvicorn.Server):
    def __init__(self, host: str, port: int, settings: Settings, game_config: GameConfig) -> None:
        self.listener = listen(host, port)
        self._metrics_listener = None if settings.metrics_port is None else listen(host, settings.metrics_port)
        self._tcp_token = None if settings.tcp_port is None else _tcp_token(settings)
        self._tcp_listener = None if settings.tcp_port is None else listen(host, settings.tcp_port)
        self._tcp: TcpApi | None = None
        self._settings = settings
        self._game_config = game_config
        self._terminated = self._interrupted = False
        config = uvicorn.Config(
            self._create_app,
            factory=True,
            lifespan="off",  # We start and stop the node ourselves, so that its errors stay one line.
            http=LimitedHttp,
            ws=DirectWebSocket,
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,  # It would cost more than everything else together.
            ws_ping_interval=None,  # SignalR has its own, and some clients never answer these.
            forwarded_allow_ips=list(settings.forwarded_allow_ips),
            timeout_keep_alive=75,  # Longer than a proxy keeps an idle connection, so that a POST never races a close.
            server_header=False,
            # uvicorn's lines about requests would show connection tokens.
            access_log=False,
            log_level="error",
            log_config=None,
        )
        super().__init__(config)

    def _create_app(self) -> object:
        self._node = Node(self._settings, self._game_config)
        return self._node.app

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """The first SIGTERM drains. Ctrl-C, or a second signal, stops at once."""
        self._interrupted = self._terminated or sig != signal.SIGTERM
        self._terminated = True

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        node = self._node
        await node.start()
        if self._tcp_listener and self._tcp_token:
            self._tcp = TcpApi(node.lobbies, self._tcp_token, node.traffic)
            await self._tcp.start(self._tcp_listener)
            log.info("The TCP API is at %s", local_address(self._tcp_listener))
        if self._metrics_listener:
            from .metrics import serve_metrics  # Only those who want metrics pay for the import.

            self._metrics = await serve_metrics(self._metrics_listener, node, self._tcp)
            log.info("Metrics are at http://%s/metrics", local_address(self._metrics_listener))
        await super().startup(sockets)
        gc.freeze()  # What exists now stays for good, so collections, which hold up every match, can skip it.
        if address := lan_address(self.listener):
            log.info("Friends on your network can open http://%s", address)
        log.info("Action Blocks is running at http://%s", local_address(self.listener))

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._terminated

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        node = self._node
        if not self._interrupted:
            log.info("Draining: running matches may go on for up to %g s", self._settings.drain_seconds)
            node.lobbies.drain()
            await _until(lambda: self._interrupted or not node.lobbies.busy, self._settings.drain_seconds)
        node.hub.close_all(_GOODBYE)
        if self._tcp:
            self._tcp.close_all(_GOODBYE)
        await _until(lambda: not node.hub.polls_outstanding, _GOODBYE_SECONDS)
        # From here a balancer finds the door shut and tries another node, while open requests are still answered.
        for server in self.servers:
            server.close()
        for connection in list(self.server_state.connections):
            connection.retire(within=0)
        await _until(lambda: not self.server_state.tasks, _GOODBYE_SECONDS)
        node.stop()
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await _until(lambda: not self.server_state.tasks, _GOODBYE_SECONDS)
        log.info("Stopped")


def _tcp_token(settings: Settings) -> str:
    if settings.tcp_token:
        return settings.tcp_token.get_secret_value()
    # Anywhere but on a terminal the output is a log, and the nodes of a cluster must agree.
    if settings.valkey_url or not sys.stdout.isatty():
        raise ConfigError("TCP_TOKEN: must be set to a secret when TCP_PORT is")
    token = secrets.token_hex(16)
    print(f"The TCP API's token for this run is {token}")
    return token


async def _until(condition: Callable[[], bool], seconds: float) -> None:
    loop = asyncio.get_running_loop()
    deadline = loop.time() + seconds
    while True:
        await asyncio.sleep(_CHECK_SECONDS)
        if condition() or loop.time() >= deadline:
            return
