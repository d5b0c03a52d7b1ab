"""Which node holds each lobby and each connection: leases in Valkey, which the holder keeps renewing."""

import asyncio
import random
from collections.abc import Callable
from typing import Any

from valkey.asyncio import Valkey
from valkey.exceptions import ValkeyError

from ..lobbies import LobbyError
from .bus import SILENCE_SECONDS, channel_of

TIMEOUT_SECONDS = 2
LEASE_SECONDS = 60
_RENEWAL_SECONDS = 15
_SETTLING_SECONDS = 2
_KEYS_PER_CALL = 200
OFFER = "offer:"  # Starts the value of a key that is there for any node to take.

# Each script gets our node's id as ARGV[1], and the length of a lease as ARGV[2].
_TAKE_OFFER = f"""
local holder = redis.call('GET', KEYS[1])
if holder and holder:find('^{OFFER}') then redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2]) end
return holder
"""
_RENEW = f"""
local lost = {{}}
for _, key in ipairs(KEYS) do
  local holder = redis.call('GET', key)
  if not holder or holder == ARGV[1] or holder:find('^{OFFER}') then redis.call('SET', key, ARGV[1], 'EX', ARGV[2])
  else table.insert(lost, key) end
end
return lost
"""
_RELEASE = """
for _, key in ipairs(KEYS) do
  if redis.call('GET', key) == ARGV[1] then redis.call('DEL', key) end
end
return {}
"""


class Unavailable(LobbyError):
    def __init__(self) -> None:
        super().__init__("The servers cannot reach each other. Try again in a moment.")


class Directory:
    """Whatever asks Valkey raises `Unavailable` if it does not answer in time."""

    def __init__(self, valkey: Valkey, node: str) -> None:
        self.connected = False
        self._valkey = valkey
        self._node = node
        self._held: dict[str, Callable[[], None]] = {}  # With what to do if another node turns out to have it.
        self._released: set[str] = set()
        self._seconds_to_renewal = _RENEWAL_SECONDS
        self._settled_at = 0.0
        self._registered = False

    async def claim(self, key: str) -> bool:
        """Takes a key that nobody has. It expires, unless the caller then holds it."""
        self._check_settled()
        return bool(await self._ask("SET", key, self._node, "NX", "EX", LEASE_SECONDS))

    async def offer(self, key: str, details: str, seconds: int) -> None:
        await self._ask("SET", key, OFFER + details, "EX", seconds)

    async def find(self, key: str) -> str | None:
        """The living node that holds `key`. If the key was on offer, the offer, and we have now claimed it."""
        holder: str | None = await self._ask("EVAL", _TAKE_OFFER, 1, key, self._node, LEASE_SECONDS)
        if holder and (holder.startswith(OFFER) or await self._is_alive(holder)):
            return holder
        self._check_settled()
        return None

    async def find_ready_node(self) -> str | None:
        prefix = channel_of("")
        channels: list[str] = await self._ask("PUBSUB CHANNELS", f"{prefix}*")
        nodes = [channel.removeprefix(prefix) for channel in channels]
        for node in random.sample(nodes, len(nodes)):
            if node != self._node and await self._ask("GET", _status_key(node)) == "ready":
                return node
        return None

    def hold(self, key: str, on_lost: Callable[[], None]) -> None:
        self._held[key] = on_lost
        self._released.discard(key)

    def release(self, key: str) -> None:
        if self._held.pop(key, None):
            self._released.add(key)

    def distrust(self) -> None:
        """Valkey may have forgotten things. Until every node has had time to renew, a missing key proves nothing."""
        self._seconds_to_renewal = 0
        self._settled_at = asyncio.get_running_loop().time() + _SETTLING_SECONDS

    async def maintain(self, ready: bool) -> None:
        """To be called about once a second."""
        status = "ready" if ready else "draining"
        known = await self._ask("SET", _status_key(self._node), status, "EX", SILENCE_SECONDS, "GET", get=True)
        if self._registered and not known:
            self.distrust()
        self._registered = True
        released, self._released = self._released, set()  # If this fails, they expire.
        await self._run(_RELEASE, list(released))
        self._seconds_to_renewal -= 1
        if self._seconds_to_renewal <= 0:
            for key in await self._run(_RENEW, list(self._held)):
                if on_lost := self._held.pop(key, None):
                    on_lost()
            self._seconds_to_renewal = _RENEWAL_SECONDS

    def _check_settled(self) -> None:
        if asyncio.get_running_loop().time() < self._settled_at:
            raise Unavailable

    async def _is_alive(self, node: str) -> bool:
        [(_, subscribers)] = await self._ask("PUBSUB NUMSUB", channel_of(node))
        return bool(subscribers)

    async def _run(self, script: str, keys: list[str]) -> list[str]:
        results = []
        for start in range(0, len(keys), _KEYS_PER_CALL):
            some = keys[start : start + _KEYS_PER_CALL]
            results += await self._ask("EVAL", script, len(some), *some, self._node, LEASE_SECONDS)
        return results

    async def _ask(self, *command: object, **options: object) -> Any:
        if not self.connected:
            raise Unavailable
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await self._valkey.execute_command(*command, **options)
        except (ValkeyError, OSError) as error:
            raise Unavailable from error


def _status_key(node: str) -> str:
    return f"actionblocks:node:{node}"
