"""uvicorn's HTTP protocol, with the limits that it lacks: on the time and size of a request, and on pipelining."""

from asyncio import TimerHandle, Transport
from typing import NoReturn

from uvicorn._types import ASGI3Application
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

REQUEST_SECONDS = 30
MAX_HEAD_BYTES = 64 * 1024
MAX_PIPELINED = 16


class LimitedHttp(HttpToolsProtocol):
    _request_timer: TimerHandle | None = None
    _head_bytes: int | None = 0  # None while a body is being read.
    _being_answered: RequestResponseCycle | None = None
    _refusal = ""

    def connection_made(self, transport: Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._let_go()
        super().connection_lost(exc)

    def handle_websocket_upgrade(self) -> None:
        self._let_go()
        super().handle_websocket_upgrade()

    def data_received(self, data: bytes | memoryview) -> None:
        self._start_timer()  # Any byte stops uvicorn's keep-alive timer, even one that begins no request.
        if self._head_bytes is not None:
            if self._head_bytes > MAX_HEAD_BYTES:
                self.transport.abort()
                return
            self._head_bytes += len(data)
        super().data_received(data)

    def on_headers_complete(self) -> None:
        if len(self.pipeline) >= MAX_PIPELINED:
            self._refuse("Too many requests are pipelined.")
        if self.parser.should_upgrade() and any(map(_announces_body, self.headers)):  # httptools would skip the body.
            self._refuse("A request with a body cannot have an Upgrade header.")
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        if not (self.cycle and self.cycle.response_complete):  # After an early answer, no other timer would start.
            self._stop_timer()
        super().on_message_complete()

    def send_400_response(self, msg: str) -> None:
        super().send_400_response(self._refusal or msg)

    def _refuse(self, cause: str) -> NoReturn:
        self._refusal = cause
        raise ValueError(cause)  # The parser stops, and uvicorn answers 400.

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: ASGI3Application) -> None:
        self._being_answered = cycle
        super()._start_asgi_task(cycle, app)

    def _let_go(self) -> None:
        self._stop_timer()
        self._unset_keepalive_if_required()  # After a reset uvicorn leaves it running, and so keeps all this in memory.
        # uvicorn tells only the latest request, which in a pipeline is not the one being answered.
        if cycle := self._being_answered:
            cycle.disconnected = True
            cycle.message_event.set()
            self.flow.resume_writing()

    def _start_timer(self) -> None:
        self._request_timer = self._request_timer or self.loop.call_later(REQUEST_SECONDS, self.transport.abort)

    def _stop_timer(self) -> None:
        if self._request_timer:
            self._request_timer.cancel()
            self._request_timer = None


def _announces_body(header: tuple[bytes, bytes]) -> bool:
    name, value = header
    return name == b"transfer-encoding" or (name == b"content-length" and int(value) > 0)
