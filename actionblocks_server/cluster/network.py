"""This node's membership of the cluster: it stays connected to Valkey, and recovers unaided."""

import asyncio
import logging
import secrets

from valkey.asyncio import BlockingConnectionPool, Valkey
from valkey.exceptions import AuthenticationError, ValkeyError

from ..game_config import ConfigError
from .bus import Bus, Letter
from .directory import TIMEOUT_SECONDS, Directory, Unavailable
from .links import Links, Service

log = logging.getLogger(__name__)

_RETRY_SECONDS = 0.25


class Network:
    def __init__(self, url: str) -> None:
        self.node = secrets.token_hex(6)
        self.services: dict[str, Service] = {}
        self.takes_lobbies = True
        try:
            self._pool = BlockingConnectionPool.from_url(url, decode_responses=True, max_connections=16)
            self._pool.make_connection()
        except (TypeError, ValueError):
            raise ConfigError("VALKEY_URL: has an option that is unknown or has a bad value") from None
        self.directory = Directory(Valkey(connection_pool=self._pool), self.node)
        self.links = Links(asyncio.get_running_loop(), self.node, self._publish, self.services)
        self._bus: Bus | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._reported: set[str] = set()  # Since Valkey last worked.

    async def start(self) -> None:
        """A wrong password raises `ConfigError`. A Valkey that is not up yet is waited for in the background."""
        try:
            await self._connect()
        except AuthenticationError as error:
            raise ConfigError(f"VALKEY_URL: {error}") from None
        except (ValkeyError, OSError) as error:
            self._report(error)
        self._tasks = [asyncio.create_task(job()) for job in (self._stay_connected, self._beat, self._keep_leases)]

    def stop(self) -> None:
        """The leases are left to expire: they count for nothing once our subscription has gone."""
        for task in self._tasks:
            task.cancel()
        self.links.drop_all("this node is stopping")
        if self._bus:
            self._bus.close()

    def _publish(self, letters: list[Letter]) -> None:
        if self._bus:
            self._bus.publish(letters)

    async def _connect(self) -> None:
        bus = Bus(self.node, self.links.receive)
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await bus.connect(self._pool)
        self._bus = bus
        self.directory.connected = True
        log.info("Node %s has joined the cluster", self.node)

    async def _stay_connected(self) -> None:
        while True:
            if self._bus:
                await asyncio.shield(self._bus.lost)
                log.warning("Valkey is lost; matches within this node go on")
                self._bus = None
                self.directory.connected = False
                self.links.drop_all("Valkey is lost")
            await asyncio.sleep(_RETRY_SECONDS)
            try:
                await self._pool.disconnect(inuse_connections=False)
                await self._connect()
            except (ValkeyError, OSError) as error:
                self._report(error)
            else:
                self.directory.distrust()
                await self._maintain()

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(1)
            self.links.second_passed()
            if self._bus:
                self._bus.second_passed()

    async def _keep_leases(self) -> None:
        while True:
            await self._maintain()
            await asyncio.sleep(1)

    async def _maintain(self) -> None:
        try:
            await self.directory.maintain(self.takes_lobbies)
        except Unavailable as error:
            if error.__cause__:
                self._report(error.__cause__)
        else:
            self._reported.clear()

    def _report(self, error: BaseException) -> None:
        """Once for each cause, because we try again and again."""
        cause = str(error) or "no answer"
        if cause not in self._reported:
            self._reported.add(cause)
            log.warning("Valkey cannot be used (%s); trying until it can", cause)
