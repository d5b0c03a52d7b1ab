"""The ASGI app at a hub's URL: negotiate, and the routing of each later request to its connection."""

import asyncio
import logging
import re
import secrets
from collections.abc import Callable
from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from .connection import Connection
from .hub import Hub
from .outbox import Traffic
from .protocols.base import MAX_RECORD_BYTES
from .transports import websocket
from .transports.base import HttpTransport, read_body
from .transports.event_stream import EventStream
from .transports.long_polling import LongPolling

log = logging.getLogger(__name__)

TRANSPORTS = {websocket.NAME: ["Text", "Binary"], EventStream.name: ["Text"], LongPolling.name: ["Text", "Binary"]}
_CONNECTIONS_PER_TURN = 200


class HubEndpoint:
    """`make_hub` may refuse a new connection by raising `HTTPException`."""

    def __init__(self, make_hub: Callable[[Connection], Hub], traffic: Traffic) -> None:
        self.connections: dict[str, Connection] = {}  # By the secret that clients send as `?id=`.
        self._pollers: dict[str, LongPolling] = {}
        self._make_hub = make_hub
        self._traffic = traffic

    async def negotiate(self, request: Request) -> Response:
        if request.method != "POST":
            raise HTTPException(405, headers={"Allow": "POST"})
        version = request.query_params.get("negotiateVersion", "0")
        if not re.fullmatch(r"[0-9]{1,9}", version):
            return JSONResponse({"error": f"The client requested an invalid protocol version '{version}'."})
        stateful = request.query_params.get("useStatefulReconnect", "").lower() == "true"
        token = _new_id()
        await self.reserve(token, request, stateful)

        answer: dict[str, object] = {"negotiateVersion": 0, "connectionId": token}
        if int(version):
            answer = {"negotiateVersion": 1, "connectionId": _new_id(), "connectionToken": token}
        if stateful:
            answer["useStatefulReconnect"] = True
        answer["availableTransports"] = [
            {"transport": name, "transferFormats": formats} for name, formats in TRANSPORTS.items()
        ]
        return JSONResponse(answer)

    async def reserve(self, token: str, request: Request, stateful: bool) -> None:
        """Makes `token` good for a transport that arrives soon."""
        self.open(token, request, stateful)

    def open(self, token: str, request: HTTPConnection, stateful: bool) -> Connection:
        address = request.client.host if request.client else ""
        connection = Connection(asyncio.get_running_loop(), address, self._make_hub, self._traffic, stateful)
        self.connections[token] = connection
        return connection

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = WebSocket(scope, receive, send) if scope["type"] == "websocket" else Request(scope, receive)
        try:
            await self.serve(request.query_params.get("id"), request, receive, send)
        except HTTPException as refusal:
            await PlainTextResponse(refusal.detail, refusal.status_code, refusal.headers)(scope, receive, send)

    async def serve(self, token: str | None, request: Request | WebSocket, receive: Receive, send: Send) -> None:
        if isinstance(request, WebSocket):
            await self._upgrade(token, request)
        elif request.method not in ("GET", "POST", "DELETE"):
            raise HTTPException(405, headers={"Allow": "GET, POST, DELETE"})
        elif not token:
            raise HTTPException(400, "Connection ID required")
        elif request.method == "GET" and "text/event-stream" in request.headers.get("accept", ""):
            await EventStream(self._free_connection(token, EventStream.name)).serve(request, send)
        else:
            respond = {"GET": self._poll, "POST": self._post, "DELETE": self._delete}[request.method]
            response = await respond(token, request)
            await response(request.scope, receive, send)

    async def keep_time(self) -> None:
        """Runs the timers of all connections, until it is cancelled."""
        loop = asyncio.get_running_loop()
        next_second = loop.time()
        while True:
            next_second = max(next_second + 1, loop.time())
            await asyncio.sleep(next_second - loop.time())
            await self.second_passed()

    async def second_passed(self) -> None:
        for count, token in enumerate(list(self.connections), 1):
            try:
                self._run_timers(token)
            except Exception:  # It must not stop the timers of all the others.
                log.exception("a connection's timers failed")
            if count % _CONNECTIONS_PER_TURN == 0:
                await asyncio.sleep(0)

    def close_all(self, error: str) -> None:
        for connection in self.connections.values():
            connection.close(error, allow_reconnect=True)

    @property
    def polls_outstanding(self) -> bool:
        """Whether a long-polling client has yet to collect its last records."""
        return any(poller.has_unsent_records for poller in self._pollers.values())

    def forget(self, token: str) -> None:
        del self.connections[token]
        self._pollers.pop(token, None)

    def _run_timers(self, token: str) -> None:
        connection, poller = self.connections.get(token), self._pollers.get(token)
        if connection is None:
            return
        if poller:
            poller.second_passed()
        if not connection.closed:
            connection.second_passed()
        elif not poller or poller.finished:
            self.forget(token)

    def _connection(self, token: str) -> Connection:
        connection = self.connections.get(token)
        if connection is None or connection.closed:
            raise HTTPException(404, "No Connection with that ID")
        return connection

    def _free_connection(self, token: str, transport_name: str) -> Connection:
        """The connection, if a new transport of that name may have it."""
        connection = self._connection(token)
        in_use = websocket.NAME if connection.resumable else connection.transport and connection.transport.name
        if in_use and in_use != transport_name:
            raise HTTPException(400, "Cannot change transports mid-connection")
        if connection.attached and not connection.resumable:
            raise HTTPException(409, "The connection already has a transport")
        return connection

    async def _upgrade(self, token: str | None, socket: WebSocket) -> None:
        if not token:
            token = _new_id()
            self.open(token, socket, stateful=False)
        self._free_connection(token, websocket.NAME)
        await socket.accept()
        try:
            connection = self._free_connection(token, websocket.NAME)
        except HTTPException:  # Another request got there while this one was being accepted.
            await socket.close()
        else:
            await websocket.serve_websocket(connection, socket)

    async def _poll(self, token: str, request: Request) -> Response:
        poller = self._pollers.get(token)
        if poller and not poller.finished:
            return await poller.poll(request)
        poller = self._pollers[token] = LongPolling(self._free_connection(token, LongPolling.name))
        return poller.first_poll()

    async def _post(self, token: str, request: Request) -> Response:
        connection = self._connection(token)
        with suppress(ClientDisconnect):
            if isinstance(connection.transport, HttpTransport):
                await connection.transport.post(request)
            elif connection.attached:
                raise HTTPException(405, "POST requests are not allowed for WebSocket connections.")
            else:
                connection.receive_early(await read_body(request, MAX_RECORD_BYTES))
        return Response(media_type="text/plain")

    async def _delete(self, token: str, _request: Request) -> Response:
        transport = self._connection(token).transport
        if not isinstance(transport, LongPolling):
            raise HTTPException(400, "Cannot terminate this connection using the DELETE endpoint.")
        transport.delete()
        return Response(status_code=202)


def _new_id() -> str:
    return secrets.token_urlsafe(16)
