"""How much one node, and one address, may take."""

from collections import Counter, OrderedDict, deque
from collections.abc import Callable
from ipaddress import IPv6Address, IPv6Network, ip_address

from .errors import LobbyError

MAX_FAILURES_PER_MINUTE = 120
REFUSAL_REASONS = ("connections", "address", "lobbies", "overload", "draining", "attempts", "bots")
_LOOPBACK = "loopback"


class ServerFull(LobbyError):
    def __init__(self) -> None:
        super().__init__("Server is full.")


class AddressFull(LobbyError):
    def __init__(self) -> None:
        super().__init__("Too many connections from this address.")


def address_of(host: str) -> str:
    """Who a host counts as. One household has a whole IPv6 /64, and a dual-stack socket wraps IPv4 in IPv6."""
    try:
        address = ip_address(host)
    except ValueError:
        return host
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback:
        return f"{_LOOPBACK} {address}"
    return str(IPv6Network((int(address), 64), strict=False) if address.version == 6 else address)


class Limits:
    def __init__(
        self, clock: Callable[[], float], *, connections: int, per_address: int, lobbies: int, bots: int
    ) -> None:
        self.max_connections = connections
        self.max_per_address = per_address
        self.max_lobbies = lobbies
        self.max_bots = bots
        self.refusals: Counter[str] = Counter()  # By reason, for the metrics.
        self._clock = clock
        self._in_use: Counter[str] = Counter()
        self._failures: OrderedDict[str, deque[float]] = OrderedDict()  # The longest quiet address comes first.

    def refusal(self, reason: str, error: LobbyError) -> LobbyError:
        self.refusals[reason] += 1
        return error

    def check_room(self, address: str, connections: int) -> None:
        if connections >= self.max_connections:
            raise self.refusal("connections", ServerFull())
        if self._in_use[address] >= self.max_per_address and not address.startswith(_LOOPBACK):
            raise self.refusal("address", AddressFull())

    def take(self, address: str) -> None:
        """Counts a connection or a held seat."""
        self._in_use[address] += 1

    def give_back(self, address: str) -> None:
        self._in_use[address] -= 1
        if not self._in_use[address]:
            del self._in_use[address]

    def check_attempts(self, address: str) -> None:
        """Comes before any look at a code or token: an answer that depended on it would let the guessing go on."""
        failures = self._failures.get(address)
        if failures and len(failures) == MAX_FAILURES_PER_MINUTE and failures[0] > self._clock() - 60:
            raise self.refusal("attempts", LobbyError("Too many attempts. Try again in a minute."))

    def attempt_failed(self, address: str) -> None:
        now = self._clock()
        self._failures.setdefault(address, deque(maxlen=MAX_FAILURES_PER_MINUTE)).append(now)
        self._failures.move_to_end(address)
        while next(iter(self._failures.values()))[-1] <= now - 60:
            self._failures.popitem(last=False)
