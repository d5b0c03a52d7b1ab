"""ASGI events over a stream, no faster than the other end takes them.

Valkey cuts off a node for which too much waits, and every link of that node with it. So what a client sends in bulk,
or has us send, must wait at its source.
"""

import asyncio
from collections.abc import Iterator
from typing import Any

from starlette.types import Message

from .links import Stream

_EVENT_BYTES = 128  # So that empty events are not free.
_ASKING, _TAKEN = "asking", "taken"


def _pieces(event: Message, size: int) -> Iterator[Message]:
    """Bodies and a client's frames are byte streams, which may be cut anywhere."""
    key = "bytes" if event["type"] == "websocket.receive" else "body"
    data = event.get(key) or b""
    if len(data) <= size:
        yield event
        return
    for start in range(0, len(data), size):
        more = start + size < len(data) or event.get("more_body", False)
        yield {**event, key: data[start : start + size], "more_body": more}


def _size(event: Message) -> int:
    return _EVENT_BYTES + len(event.get("body") or event.get("bytes") or event.get("text") or "")


class Pipe:
    """One end. After each `window` bytes that it sends, it waits until the other end has taken them."""

    stream: Stream

    def __init__(self, window: int) -> None:
        self._window = window
        self._untaken_bytes = 0
        self._taken = asyncio.Event()
        self._incoming: asyncio.Queue[Any] = asyncio.Queue()
        self._ended = False

    async def send(self, event: Message) -> None:
        for piece in _pieces(event, self._window):
            self.stream.send("event", piece)
            self._untaken_bytes += _size(piece)
            if self._untaken_bytes >= self._window and not self._ended:
                self._untaken_bytes = 0
                self._taken.clear()
                self.stream.send(_ASKING)
                await self._taken.wait()

    async def receive(self) -> Message | None:
        """None once the stream has ended."""
        while (event := await self._incoming.get()) is _ASKING:
            self.stream.send(_TAKEN)
        if event is None:
            self._incoming.put_nowait(None)  # For whoever asks next.
        return event  # type: ignore[no-any-return]

    def received(self, kind: str, content: Any) -> None:
        if kind == _TAKEN:
            self._taken.set()
        else:
            self._incoming.put_nowait(_ASKING if kind == _ASKING else content)

    def ended(self, broken: bool) -> None:
        self._ended = True
        self._taken.set()
        self._incoming.put_nowait(None)

    def second_passed(self) -> None:
        pass
