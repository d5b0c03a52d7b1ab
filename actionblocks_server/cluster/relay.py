"""Carries one ASGI request, or WebSocket, to the node on which its connection lives."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope, Send

from ..signalr.ledger import MAX_UNACKNOWLEDGED_BYTES
from .directory import Unavailable
from .links import Links, Stream

SERVICE = "relay"
_MAX_QUEUED_BYTES = 2 * MAX_UNACKNOWLEDGED_BYTES  # Room for all that a resumed socket is sent again.
_SERVICE_RESTART = 1012


def _more_may_follow(event: Message) -> bool:
    """After such an event the relay reads no more until it has been taken, so a flood waits at its sender."""
    return event["type"] == "websocket.receive" or bool(event.get("more_body"))


def _size(event: Message) -> int:
    return len(event.get("body") or event.get("bytes") or event.get("text") or "")


def _disconnect(scope: Scope) -> Message:
    return {"type": f"{scope['type']}.disconnect", "code": 1006}


class Relay:
    """The end that the client reached. `on_playing` is called while the connection is in a running match."""

    def __init__(self, links: Links, home: str, token: str, scope: Scope, on_playing: Callable[[], None]) -> None:
        self._scope = scope
        self._on_playing = on_playing
        self._replies: asyncio.Queue[Message | None] = asyncio.Queue()
        self._queued_bytes = 0
        self._taken = asyncio.Event()
        self._answered = asyncio.Event()
        self._wrapping_up = False
        essentials = {key: scope.get(key) for key in ("type", "method", "query_string")}
        essentials["headers"] = [header for header in scope["headers"] if header[0] == b"accept"]
        self._stream = links.open(home, SERVICE, (token, essentials), self)

    async def run(self, receive: Receive, send: Send) -> None:
        forwarding = asyncio.create_task(self._forward(receive))
        last = ""
        try:
            while event := await self._replies.get():
                self._queued_bytes -= _size(event)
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
            self._stream.close()

    def wrap_up(self) -> None:
        """This node is stopping. The connection lives on, if its client comes back through another."""
        self._wrapping_up = True
        if self._scope["type"] == "websocket":
            self._abandon()
        elif self._scope["method"] == "GET":
            self._stream.send("event", _disconnect(self._scope))

    def _abandon(self) -> None:
        self._stream.close()
        self.ended(broken=True)

    async def _forward(self, receive: Receive) -> None:
        while True:
            event = await receive()
            self._taken.clear()
            self._stream.send("event", event)
            if event["type"].endswith("disconnect"):
                return
            if event["type"] == "websocket.connect":
                await self._answered.wait()  # A socket can be read only once it is accepted.
            elif _more_may_follow(event):
                await self._taken.wait()

    def received(self, kind: str, content: Any) -> None:
        if kind == "taken":
            self._taken.set()
        elif kind == "playing":
            self._on_playing()
        else:
            self._replies.put_nowait(content)
            self._queued_bytes += _size(content)
            if self._queued_bytes > _MAX_QUEUED_BYTES:
                self._abandon()

    def ended(self, broken: bool) -> None:
        self._replies.put_nowait(None)

    def second_passed(self) -> None:
        pass


class Relayed:
    """The end where the connection lives. It plays the ASGI server to `app`."""

    def __init__(
        self,
        stream: Stream,
        scope: Scope,
        app: Callable[[Scope, Receive, Send], Awaitable[None]],
        is_playing: Callable[[], bool],
    ) -> None:
        self._stream = stream
        self._scope = {
            **scope,
            "headers": [tuple(header) for header in scope["headers"]],
            "extensions": {"websocket.http.response": {}},
        }
        self._is_playing = is_playing
        self._events: asyncio.Queue[Message] = asyncio.Queue()
        self.task = asyncio.create_task(self._run(app))

    async def _run(self, app: Callable[[Scope, Receive, Send], Awaitable[None]]) -> None:
        try:
            await app(self._scope, self._receive, self._send)
        finally:
            self.second_passed()
            self._stream.close()

    async def _receive(self) -> Message:
        event = await self._events.get()
        if _more_may_follow(event):
            self._stream.send("taken")
        return event

    async def _send(self, event: Message) -> None:
        self._stream.send("event", event)

    def received(self, kind: str, content: Any) -> None:
        self._events.put_nowait(content)

    def ended(self, broken: bool) -> None:
        self._events.put_nowait(_disconnect(self._scope))

    def second_passed(self) -> None:
        if self._is_playing():
            self._stream.send("playing")
