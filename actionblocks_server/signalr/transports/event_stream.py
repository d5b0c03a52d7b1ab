"""Server-Sent Events: one endless response carries everything to the client."""

import asyncio
from collections.abc import Awaitable

from starlette.requests import Request
from starlette.types import Send

from ..messages import Record
from .base import HttpTransport, wait_for_disconnect

_HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-cache,no-store"),
    (b"x-accel-buffering", b"no"),
]


class EventStream(HttpTransport):
    name = "ServerSentEvents"
    carries_binary = False

    async def serve(self, request: Request, send: Send) -> None:
        def send_event(record: Record) -> Awaitable[None]:
            return send({"type": "http.response.body", "body": b"data: %b\r\n\r\n" % record.data, "more_body": True})

        self._connection.attach(self)
        hangup = asyncio.create_task(wait_for_disconnect(request))
        hangup.add_done_callback(lambda _: self.close())
        try:
            await send({"type": "http.response.start", "status": 200, "headers": list(_HEADERS)})
            # Some browsers report the stream as open only once its body has begun.
            await send({"type": "http.response.body", "body": b":\r\n", "more_body": True})
            await self._stream(send_event)
            await send({"type": "http.response.body"})
        finally:
            hangup.cancel()
            self._connection.detach(self, on_purpose=False)
