"""A SignalR server for ASGI that knows nothing of the game."""

from .connection import Connection
from .endpoint import HubEndpoint
from .hub import Hub, HubException, hub_method
from .messages import Record

__all__ = ["Connection", "Hub", "HubEndpoint", "HubException", "Record", "hub_method"]
