"""A reverse proxy that passes on one sub-path only, and can cut or silence its connections."""

import asyncio
import contextlib
import re

REQUEST_LINE = re.compile(rb"[A-Z]+ (/\S*) HTTP/1.1\r\n")


class Proxy:
    def __init__(self, server, prefix="", *, strips=False):
        self._port = server.port
        self._prefix = prefix.encode()
        self._strips = strips
        self._writers = []
        self._websocket_writers = []

    async def start(self):
        self._listener = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.origin = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"

    def cut(self):
        for writer in self._writers:
            writer.transport.abort()
        self._writers.clear()

    def silence(self):
        """The open WebSockets stay open, and carry nothing more."""
        for writer in self._websocket_writers:
            writer.transport.pause_reading()

    def close(self):
        self._listener.close()
        self.cut()

    async def _connect(self, from_browser, to_browser):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers += [to_browser, to_server]

        def note_upgrade(data):
            if data.startswith(b"HTTP/1.1 101"):
                self._websocket_writers += [to_browser, to_server]
            return data

        await asyncio.gather(pump(from_browser, to_server, self._rewrite), pump(from_server, to_browser, note_upgrade))

    def _rewrite(self, data):
        if not (request := REQUEST_LINE.match(data)):
            return data
        if not request[1].startswith(self._prefix):
            raise ConnectionRefusedError
        if not self._strips:
            return data
        return data.replace(request[1], b"/" + request[1].removeprefix(self._prefix).lstrip(b"/"), 1)


async def pump(reader, writer, rewrite):
    with contextlib.closing(writer), contextlib.suppress(ConnectionError):
        while data := await reader.read(65536):
            writer.write(rewrite(data))
