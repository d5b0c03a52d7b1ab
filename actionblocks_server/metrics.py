"""Prometheus metrics, on a port of their own. They are read off the node at each scrape, so play pays nothing."""

import asyncio
import socket
from collections import Counter
from collections.abc import Iterator, Mapping

import uvicorn
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, make_asgi_app
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from .app import Node
from .lobbies.limits import REFUSAL_REASONS
from .signalr.endpoint import TRANSPORTS
from .tcp.server import TcpApi

_LATENESS_BUCKETS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1)


async def serve_metrics(listener: socket.socket, node: Node, tcp: TcpApi | None) -> asyncio.Task[None]:
    registry = CollectorRegistry()
    registry.register(_NodeCollector(node, tcp))
    ProcessCollector(registry=registry)
    lateness = Histogram(
        "actionblocks_tick_lateness_seconds", "How late ticks start", buckets=_LATENESS_BUCKETS, registry=registry
    )
    node.lobbies.ticker.observe_lateness = lateness.observe
    app = make_asgi_app(registry)
    config = uvicorn.Config(app, ws="none", lifespan="off", access_log=False, log_level="error", log_config=None)
    # `serve` would take over the signals, which belong to the public server.
    return asyncio.create_task(uvicorn.Server(config)._serve([listener]))


class _NodeCollector(Collector):
    def __init__(self, node: Node, tcp: TcpApi | None) -> None:
        self._node = node
        self._tcp = tcp

    def collect(self) -> Iterator[Metric]:
        lobbies, traffic = self._node.lobbies, self._node.traffic
        connections = GaugeMetricFamily("actionblocks_connections", "Connected clients", labels=["transport"])
        for transport, count in self._connections_by_transport().items():
            connections.add_metric([transport], count)
        yield connections
        yield GaugeMetricFamily("actionblocks_lobbies", "Open lobbies", len(lobbies.lobbies))
        yield GaugeMetricFamily("actionblocks_matches", "Running matches", len(lobbies.ticker))
        yield GaugeMetricFamily("actionblocks_bots", "Computer players", lobbies.bot_count)
        yield GaugeMetricFamily("actionblocks_tasks", "Tasks on the event loop", len(asyncio.all_tasks()))
        yield CounterMetricFamily("actionblocks_sent_bytes", "Bytes of messages to clients", traffic.bytes_sent)
        yield CounterMetricFamily(
            "actionblocks_replaced_snapshots", "Snapshots that slow clients skipped", traffic.states_replaced
        )
        refusals = CounterMetricFamily("actionblocks_refusals", "Requests refused by a limit", labels=["reason"])
        for reason in REFUSAL_REASONS:
            refusals.add_metric([reason], lobbies.limits.refusals[reason])
        yield refusals

    def _connections_by_transport(self) -> Mapping[str, int]:
        counts = Counter(dict.fromkeys([*TRANSPORTS, "None"], 0))
        counts["TCP"] = len(self._tcp.connections) if self._tcp else 0
        for connection in self._node.hub.connections.values():
            if not connection.closed:
                counts[connection.transport.name if connection.transport else "None"] += 1
        return counts
