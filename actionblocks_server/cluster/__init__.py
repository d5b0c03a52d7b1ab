"""Several nodes as one server. Valkey says where each lobby and connection lives, and carries the messages."""

from .endpoint import ClusterEndpoint
from .manager import ClusterManager
from .network import Network

__all__ = ["ClusterEndpoint", "ClusterManager", "Network"]
