"""Opens the ports, and tells the addresses at which they can be reached."""

import os
import socket
import sys
from ipaddress import ip_address

from .game_config import ConfigError
from .signalr.outbox import MAX_STALLED_SECONDS

# Accepted sockets inherit these, on the systems that have them.
_TCP_OPTIONS = {
    "TCP_NODELAY": 1,
    # Left alone, the kernel would queue megabytes of stale snapshots for a slow client, beyond our reach.
    "TCP_NOTSENT_LOWAT": 64 * 1024,
    # Frees the socket of a client that has stopped reading or has vanished, once we have given up on it.
    "TCP_USER_TIMEOUT": (MAX_STALLED_SECONDS + 5) * 1000,
}


def listen(host: str, port: int) -> socket.socket:
    """Raises `ConfigError`."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=host == "::")
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise ConfigError(f"cannot listen on {host} port {port}: {cause}") from None
    except TypeError:  # How `socket` says that it cannot encode a name.
        raise ConfigError(f"cannot listen on {host!r}: it is no host name") from None
    for name, value in _TCP_OPTIONS.items():
        if hasattr(socket, name):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return listener


def local_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        return f"localhost:{port}"
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def lan_address(listener: socket.socket) -> str | None:
    """Where others on the network find a listener that is open to them."""
    host, port = listener.getsockname()[:2]
    if not ip_address(host).is_unspecified:
        return None
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            # Connecting a UDP socket sends nothing: it only picks the interface. The address is a reserved example.
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return None
        return f"{probe.getsockname()[0]}:{port}"


def raise_open_file_limit() -> None:
    """The usual soft limit, 256 or 1,024, is far below MAX_CONNECTIONS."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else hard  # macOS refuses more, despite its "no limit".
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
