"""The one game service. Every rule about lobbies is here; the hub, TCP, bots and the cluster only translate.

All of it runs synchronously on one event loop, so no change is ever seen half done.
"""

from .errors import LobbyError
from .limits import AddressFull, Limits, ServerFull
from .manager import LobbyManager
from .member import Member
from .session import Reply, Session

__all__ = [
    "AddressFull",
    "Limits",
    "LobbyError",
    "LobbyManager",
    "Member",
    "Reply",
    "ServerFull",
    "Session",
]
