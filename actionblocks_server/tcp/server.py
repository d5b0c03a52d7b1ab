"""Serves the TCP API on an open port."""

import asyncio
import socket
from functools import partial

from ..lobbies import LobbyManager
from ..signalr.outbox import Traffic
from .connection import Connection
from .conversation import Conversation


class TcpApi:
    def __init__(self, lobbies: LobbyManager, token: str, traffic: Traffic) -> None:
        self.connections: set[Connection] = set()
        make_conversation = partial(Conversation, lobbies, token)
        self._accept = partial(Connection, lobbies.loop, make_conversation, self.connections, traffic)

    async def start(self, listener: socket.socket) -> None:
        # Accepted sockets inherit it. Without it, a push that follows a reply can wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(self._accept, sock=listener, backlog=socket.SOMAXCONN)

    def close_all(self, message: str) -> None:
        """Stops listening, and ends every connection with `message`. It waits for nobody."""
        self._server.close()
        for connection in list(self.connections):
            connection.close(message)
