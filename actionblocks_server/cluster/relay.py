"""Carries one ASGI request, or WebSocket, to the node on which its connection lives."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlencode

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope, Send

from .directory import Unavailable
from .links import Links, Stream
from .pipe import Pipe

SERVICE = "relay"
# A player's calls and a poll's snapshots fit these, and so never wait.
_UPLOAD_WINDOW_BYTES = 4 * 1024
_DOWNLOAD_WINDOW_BYTES = 32 * 1024
_MAX_ACCEPT_LENGTH = 256
_SERVICE_RESTART = 1012


def _disconnect(scope: Scope) -> Message:
    return {"type": f"{scope['type']}.disconnect", "code": 1006}


def _essentials(token: str, scope: Scope) -> Scope:
    """What the endpoint looks at. The rest of a request's head is as long as its client likes."""
    accept = Headers(raw=list(scope["headers"])).get("accept", "")[:_MAX_ACCEPT_LENGTH]
    return {
        "type": scope["type"],
        "method": scope.get("method"),
        "query_string": urlencode({"id": token}).encode(),
        "headers": [(b"accept", accept.encode("latin-1"))],
    }


class Relay(Pipe):
    """The end that the client reached. `on_playing` is called while the connection is in a running match."""

    def __init__(self, links: Links, home: str, token: str, scope: Scope, on_playing: Callable[[], None]) -> None:
        super().__init__(_UPLOAD_WINDOW_BYTES)
        self._scope = scope
        self._on_playing = on_playing
        self._answered = asyncio.Event()
        self._wrapping_up = False
        self.stream = links.open(home, SERVICE, (token, _essentials(token, scope)), self)

    async def run(self, receive: Receive, send: Send) -> None:
        forwarding = asyncio.create_task(self._forward(receive))
        last = ""
        try:
            while event := await self.receive():
                if self._wrapping_up and event.get("status") == 204:
                    event["status"] = 200  # An empty answer, on which the client polls again, at another node.
                await send(event)
                self._answered.set()
                last = event["type"]
            if not last:
                raise HTTPException(503, str(Unavailable()))
            if last in ("websocket.accept", "websocket.send") and not forwarding.done():
                await send({"type": "websocket.close", "code": _SERVICE_RESTART})
        except (OSError, RuntimeError):  # How uvicorn says that the client has gone.
            pass
        finally:
            forwarding.cancel()
            self.stream.close()

    def wrap_up(self) -> None:
        """This node is stopping. The connection lives on, if its client comes back through another."""
        self._wrapping_up = True
        if self._scope["type"] == "websocket":
            self.stream.close()
            self.ended(broken=True)
        elif self._scope["method"] == "GET":
            self.stream.send("event", _disconnect(self._scope))

    async def _forward(self, receive: Receive) -> None:
        while not (event := await receive())["type"].endswith("disconnect"):
            await self.send(event)
            if event["type"] == "websocket.connect":
                await self._answered.wait()  # A socket can be read only once it is accepted.
        self.stream.send("event", event)

    def received(self, kind: str, content: Any) -> None:
        if kind == "playing":
            self._on_playing()
        else:
            super().received(kind, content)


class Relayed(Pipe):
    """The end where the connection lives. It plays the ASGI server to `app`."""

    def __init__(
        self,
        stream: Stream,
        scope: Scope,
        app: Callable[[Scope, Receive, Send], Awaitable[None]],
        is_playing: Callable[[], bool],
    ) -> None:
        super().__init__(_DOWNLOAD_WINDOW_BYTES)
        self.stream = stream
        self._scope = {
            **scope,
            "headers": [tuple(header) for header in scope["headers"]],
            "extensions": {"websocket.http.response": {}},
        }
        self._is_playing = is_playing
        self.task = asyncio.create_task(self._run(app))

    async def _run(self, app: Callable[[Scope, Receive, Send], Awaitable[None]]) -> None:
        try:
            await app(self._scope, self._receive_or_disconnect, self.send)
        finally:
            self.second_passed()
            self.stream.close()

    async def _receive_or_disconnect(self) -> Message:
        return await self.receive() or _disconnect(self._scope)

    def second_passed(self) -> None:
        if self._is_playing():
            self.stream.send("playing")
