"""Bare clients for the three transports. They read only when asked to, and can vanish without a word."""

import asyncio
import json
import socket
import struct
from collections import deque
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from websockets.frames import Frame, Opcode

from tests.signalr.codec import PROTOCOLS, Decoder, call, encode, handshake
from tests.support import PATIENCE

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}
EVENT_STREAM = {"Accept": "text/event-stream"}


def frame(data, opcode=Opcode.BINARY, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def close_frame(code=1000):
    return frame(code.to_bytes(2) if code else b"", Opcode.CLOSE)


class Reply(NamedTuple):
    status: int
    headers: dict
    body: bytes


class Socket:
    """One TCP connection that speaks HTTP/1.1."""

    @classmethod
    async def open(cls, port):
        self, raw = cls(), socket.socket()
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 128 * 1024)  # Fixed, so that not reading is soon felt.
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # Closing is a reset.
        raw.setblocking(False)
        await asyncio.get_running_loop().sock_connect(raw, ("127.0.0.1", port))
        self.reader, self.writer = await asyncio.open_connection(sock=raw)
        return self

    def ask(self, method, target, body=b"", headers=None):
        fields = {"Host": "test"} | ({"Content-Length": len(body)} if method == "POST" else {}) | (headers or {})
        lines = [f"{method} {target} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items()), "", ""]
        self.writer.write("\r\n".join(lines).encode() + body)

    async def reply(self):
        """The body of an event stream is left unread."""
        async with asyncio.timeout(PATIENCE):
            status, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
            body = await self.reader.readexactly(int(headers.get("content-length", 0)))
        return Reply(int(status.split()[1]), headers, body)

    async def request(self, method, target, body=b"", headers=None):
        self.ask(method, target, body, headers)
        return await self.reply()

    def reset(self):
        self.writer.transport.abort()


class Client:
    """`headers` go with every request."""

    def __init__(self, port, protocol="json", stateful=False, headers=None):
        self.protocol = protocol
        self._port = port
        self._stateful = stateful
        self._headers = headers or {}
        self._sockets = []
        self._decoder = Decoder(protocol)
        self._unread = deque()
        self._ids = count(1)

    async def new_socket(self):
        self._sockets.append(await Socket.open(self._port))
        return self._sockets[-1]

    async def request(self, method, body=b"", headers=None, target=None):
        """On a socket of its own, and to this connection's URL unless `target` says otherwise."""
        return await (await self.new_socket()).request(
            method, target or self.url, body, self._headers | (headers or {})
        )

    async def negotiate(self):
        query = f"negotiateVersion=1&useStatefulReconnect={self._stateful}"
        reply = await self.request("POST", target=f"/hub/negotiate?{query}")
        self.upstream = self._sockets[-1]
        self.token = json.loads(reply.body)["connectionToken"]
        self.url = f"/hub?id={self.token}"
        return self

    async def connect(self):
        await self.negotiate()
        await self.open()
        await self.send_bytes(handshake(self.protocol))
        assert await self.receive() == {}
        return self

    async def open(self):
        reply = await self.request("GET", headers=self.opening_headers)
        assert reply.status == self.opening_status, reply
        self.downstream = self._sockets[-1]
        return reply

    async def send_bytes(self, data):
        reply = await self.upstream.request("POST", self.url, data, self._headers)
        assert (reply.status, reply.body) == (200, b"")

    async def send(self, *messages):
        await self.send_bytes(encode(self.protocol, *messages))

    async def receive(self):
        """The next message, or None once the server has ended the transport."""
        async with asyncio.timeout(PATIENCE):
            while not self._unread:
                if (data := await self.receive_bytes()) is None:
                    return None
                self._unread += self._decoder.decode(data)
        return self._unread.popleft()

    async def rest(self):
        """All the messages until the end."""
        messages = []
        while (message := await self.receive()) is not None:
            messages.append(message)
        return messages

    async def invoke(self, target, *arguments):
        """Returns the completion, and skips whatever comes before it."""
        id = str(next(self._ids))
        await self.send(call(target, *arguments, id=id))
        while (message := await self.receive()).get("invocationId") != id:
            pass
        return message

    def vanish(self):
        while self._sockets:
            self._sockets.pop().reset()
        self._unread.clear()


class WebSocketClient(Client):
    opening_headers, opening_status = UPGRADE, 101
    close_code = None

    async def send_bytes(self, data):
        self.downstream.writer.write(frame(data))

    async def receive_frame(self):
        read = self.downstream.reader.readexactly
        first, length = await read(2)
        if length >= 126:
            length = int.from_bytes(await read(2 if length == 126 else 8))
        return Opcode(first & 0xF), await read(length)

    async def receive_bytes(self):
        with suppress(asyncio.IncompleteReadError):
            opcode, data = await self.receive_frame()
            if opcode is not Opcode.CLOSE:
                return b"" if opcode is Opcode.PONG else data
            self.close_code = int.from_bytes(data[:2])
        return None


class EventStreamClient(Client):
    opening_headers, opening_status = EVENT_STREAM, 200

    async def receive_chunk(self):
        reader = self.downstream.reader
        return (await reader.readexactly(int(await reader.readline(), 16) + 2))[:-2]

    async def receive_bytes(self):
        chunk = await self.receive_chunk()
        return chunk.removeprefix(b":\r\n").removeprefix(b"data: ").removesuffix(b"\r\n\r\n") if chunk else None


class PollingClient(Client):
    opening_headers, opening_status = None, 200

    async def receive_bytes(self):
        reply = await self.downstream.request("GET", self.url, headers=self._headers)
        return reply.body if reply.status == 200 else None


CLIENTS = {"WebSockets": WebSocketClient, "ServerSentEvents": EventStreamClient, "LongPolling": PollingClient}
# Each transport, with each protocol that it can carry.
WAYS = [(name, each) for name in CLIENTS for each in PROTOCOLS if (name, each) != ("ServerSentEvents", "messagepack")]
