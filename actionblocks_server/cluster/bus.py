"""Carries bytes between nodes, through one Valkey channel for each. It may lose them; `links` notices that.

Every remote move crosses here twice, so this is a bare protocol around libvalkey's parser, with replies turned off:
no task, future or answer for each message.
"""

import asyncio
from collections.abc import Callable

import libvalkey
from valkey.asyncio import ConnectionPool, SSLConnection
from valkey.exceptions import AuthenticationError

SILENCE_SECONDS = 5

Letter = tuple[str, bytes]  # The node that it is for, and its content.


def channel_of(node: str) -> str:
    return f"actionblocks:to:{node}"


def _refusal(reply: str) -> Exception:
    if reply.startswith(("WRONGPASS", "NOAUTH")):
        return AuthenticationError("the password is wrong or missing")
    return OSError(reply.partition(", with args")[0])  # It quotes an unknown command's arguments, password and all.


class Bus(asyncio.Protocol):
    """One connection to Valkey. When it is lost, a new `Bus` takes over."""

    def __init__(self, node: str, deliver: Callable[[bytes], None]) -> None:
        loop = asyncio.get_running_loop()
        self.lost: asyncio.Future[None] = loop.create_future()
        self._subscribed: asyncio.Future[None] = loop.create_future()
        self._node = node
        self._deliver = deliver
        self._reader = libvalkey.Reader()
        self._silent_seconds = 0

    async def connect(self, pool: ConnectionPool) -> None:
        address = pool.make_connection()
        tls = address.ssl_context.get() if isinstance(address, SSLConnection) else None
        self._transport, _ = await asyncio.get_running_loop().create_connection(
            lambda: self, address.host, address.port, ssl=tls
        )
        try:
            # Protocol 3 lets one connection both subscribe and publish.
            login = ("AUTH", address.username or "default", address.password) if address.password else ()
            self._command("HELLO", 3, *login)
            self._command("SUBSCRIBE", channel_of(self._node))
            await self._subscribed
            self._command("CLIENT", "REPLY", "OFF")
        except BaseException:
            self._transport.abort()
            raise

    def publish(self, letters: list[Letter]) -> None:
        self._write(b"".join([libvalkey.pack_command(("PUBLISH", channel_of(node), data)) for node, data in letters]))

    def second_passed(self) -> None:
        """Sends ourselves an empty message, which proves the whole path."""
        self._silent_seconds += 1
        if self._silent_seconds > SILENCE_SECONDS:
            self._transport.abort()
        self.publish([(self._node, b"")])

    def close(self) -> None:
        self._transport.close()

    def data_received(self, data: bytes) -> None:
        self._silent_seconds = 0
        self._reader.feed(data)
        while (reply := self._reader.gets()) is not False:
            match reply:
                case [b"message", _, message]:
                    if message:
                        self._deliver(message)
                case [b"subscribe", *_] if not self._subscribed.done():
                    self._subscribed.set_result(None)
                case libvalkey.ReplyError() if not self._subscribed.done():
                    self._subscribed.set_exception(_refusal(str(reply)))

    def connection_lost(self, exc: Exception | None) -> None:
        if not self._subscribed.done():
            self._subscribed.set_exception(ConnectionResetError("the connection was closed"))
        self.lost.set_result(None)

    def _command(self, *words: str | int | bytes) -> None:
        self._write(libvalkey.pack_command(words))

    def _write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)
