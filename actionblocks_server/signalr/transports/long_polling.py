"""Long polling: each GET waits until there is something to send, and returns all of it."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response

from ..connection import GRACE_SECONDS, Connection
from .base import HttpTransport, wait_for_disconnect

POLL_SECONDS = 90
_HEADERS = {"content-type": "application/octet-stream", "cache-control": "no-cache, no-store"}


class LongPolling(HttpTransport):
    name = "LongPolling"
    needs_pings = False

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._waiting_poll: Request | None = None
        self._seconds_in_this_state = 0  # With a poll waiting, or with none.
        self.finished = False  # A closed connection lingers until its last records have been collected.

    @property
    def has_unsent_records(self) -> bool:
        return bool(self._written) and not self.finished

    def first_poll(self) -> Response:
        self._connection.attach(self)
        return Response(headers=_HEADERS)

    async def poll(self, request: Request) -> Response:
        if self._closed and not self._written:
            self.finished = True
            return Response(status_code=204)
        self._set_waiting_poll(request)
        self._ask_for_more()
        if not self._written:
            await self._wait(request)
        if self._waiting_poll is not request:
            return Response(status_code=204)
        self._set_waiting_poll(None)
        return Response(b"".join([record.data for record in self._take_written()]), headers=_HEADERS)

    def delete(self) -> None:
        self._connection.close()
        self.finished = True

    def second_passed(self) -> None:
        self._seconds_in_this_state += 1
        if self._waiting_poll:
            if self._seconds_in_this_state > POLL_SECONDS:
                self._news.set()
        elif self._seconds_in_this_state > GRACE_SECONDS:
            self.delete()

    def _set_waiting_poll(self, request: Request | None) -> None:
        self._news.set()  # Releases the poll that this one replaces.
        self._news.clear()
        self._waiting_poll = request
        self._seconds_in_this_state = 0

    async def _wait(self, request: Request) -> None:
        hangup = asyncio.create_task(self._forget_on_hangup(request))
        try:
            await self._news.wait()
        finally:
            hangup.cancel()

    async def _forget_on_hangup(self, request: Request) -> None:
        await wait_for_disconnect(request)
        if self._waiting_poll is request:
            self._set_waiting_poll(None)
            self._connection.pause_writing()
