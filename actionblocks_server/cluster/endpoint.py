"""The hub's URL on a node of a cluster: any request of a connection may arrive at any node."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Receive, Send
from starlette.websockets import WebSocket

from ..signalr import Connection, Hub, HubEndpoint
from ..signalr.connection import GRACE_SECONDS
from ..signalr.outbox import Traffic
from . import relay
from .directory import OFFER, Unavailable
from .links import Stream
from .manager import ClusterManager

_STATEFUL = "stateful"
_REMEMBERED_HOMES = 10_000


def _key_of(token: str) -> str:
    """Hashed, because the names of keys turn up in Valkey's own logs."""
    return f"actionblocks:connection:{sha256(token.encode()).hexdigest()[:32]}"


class ClusterEndpoint(HubEndpoint):
    def __init__(self, make_hub: Callable[[Connection], Hub], traffic: Traffic, lobbies: ClusterManager) -> None:
        super().__init__(make_hub, traffic)
        self._lobbies = lobbies
        self._network = lobbies.network
        self._on_offer: set[str] = set()  # Negotiated here, and waiting for a transport on any node.
        self._homes: dict[str, str] = {}  # A connection never moves, so each poll need not ask Valkey again.
        self._relays: set[relay.Relay] = set()
        self._relayed: set[asyncio.Task[None]] = set()
        self._stopping = False
        self._network.services[relay.SERVICE] = self._receive_relayed

    async def reserve(self, token: str, request: Request, stateful: bool) -> None:
        # Opening it here too applies the limits, and lets this node serve it alone if Valkey is down.
        await super().reserve(token, request, stateful)
        self._on_offer.add(token)
        with suppress(Unavailable):
            await self._network.directory.offer(_key_of(token), _STATEFUL if stateful else "", GRACE_SECONDS)

    async def serve(self, token: str | None, request: Request | WebSocket, receive: Receive, send: Send) -> None:
        lives_here = token in self.connections and token not in self._on_offer
        relayed_to_us = "client" not in request.scope
        if token and not lives_here and not relayed_to_us and (home := await self._locate(token, request)):
            await self._relay(home, token, request, receive, send)
        else:
            await super().serve(token, request, receive, send)

    def forget(self, token: str) -> None:
        super().forget(token)
        if token in self._on_offer:
            self._on_offer.remove(token)
        else:
            self._network.directory.release(_key_of(token))

    def close_all(self, error: str) -> None:
        super().close_all(error)
        self._stopping = True
        for each in self._relays:
            each.wrap_up()

    async def _locate(self, token: str, request: Request | WebSocket) -> str | None:
        """The other node on which the connection lives. One that lives nowhere yet settles here."""
        if home := self._homes.get(token):
            return home
        try:
            home = await self._network.directory.find(_key_of(token))
        except Unavailable as error:
            if token not in self.connections:
                raise HTTPException(503, str(error)) from None
        if home and home.startswith(OFFER):
            if token not in self.connections:
                self.open(token, request, stateful=home == OFFER + _STATEFUL)
        elif home and home != self._network.node:
            if len(self._homes) >= _REMEMBERED_HOMES:
                self._homes.clear()
            self._homes[token] = home
            return home
        if connection := self.connections.get(token):
            self._on_offer.discard(token)
            self._network.directory.hold(_key_of(token), connection.fail)
        return None

    async def _relay(self, home: str, token: str, request: Request | WebSocket, receive: Receive, send: Send) -> None:
        each = relay.Relay(self._network.links, home, token, request.scope, self._lobbies.note_relayed_match)
        self._relays.add(each)
        if self._stopping:
            each.wrap_up()
        try:
            await each.run(receive, send)
        except HTTPException:
            self._homes.pop(token, None)
            raise
        finally:
            self._relays.remove(each)

    def _receive_relayed(self, stream: Stream, details: Any) -> relay.Relayed:
        token, scope = details
        relayed = relay.Relayed(stream, scope, self, partial(self._is_playing, token))
        self._relayed.add(relayed.task)
        relayed.task.add_done_callback(self._relayed.discard)
        return relayed

    def _is_playing(self, token: str) -> bool:
        connection = self.connections.get(token)
        session = self._lobbies.clients.get(connection.hub) if connection else None
        return session is not None and session.playing
