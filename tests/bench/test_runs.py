"""Real matches on every transport. Nothing here asserts a speed."""

import asyncio
from dataclasses import replace

import pytest

from actionblocks_server.bench.address import Address
from actionblocks_server.bench.errors import BenchError
from actionblocks_server.bench.load import Load
from actionblocks_server.bench.party import Party
from actionblocks_server.bench.run import Run
from actionblocks_server.bench.tally import Durations, Tally
from tests.cluster.parts import Valkey
from tests.support import ITEMS, PATIENCE, QUICK

SHORT = Load(lobbies=2, players=2, keys=20, seconds=2, warmup=0)
WAYS = [
    {},
    {"deltas": True},
    {"stateful": True},
    {"protocol": "messagepack"},
    {"protocol": "messagepack", "deltas": True, "stateful": True},
    {"transport": "sse"},
    {"transport": "long-polling"},
    {"transport": "long-polling", "protocol": "messagepack", "deltas": True},
    {"transport": "tcp"},
]


def address(server, transport="websockets"):
    if transport == "tcp":
        return Address.parse("tcp://" + next(line.split()[-1] for line in server.lines if "TCP API" in line), "tcp")
    return Address.parse(server.hub, transport)


def check_played(report):
    assert report.dropped == 0
    assert report.own_move_p50 <= report.own_move_p99
    assert report.rival_move_p50 <= report.rival_move_p99
    assert report.snapshot_gap_p99 and report.snapshots_per_second and report.kib_per_second


@pytest.mark.parametrize("way", WAYS, ids=str)
async def test_every_way_plays(serve, caplog, way):
    load, server = replace(SHORT, **way), serve(TCP_PORT=0, TCP_TOKEN="secret", **ITEMS)
    check_played(await Run(load, [address(server, load.transport)], "secret").report())
    assert not caplog.records  # The event loop logs what a callback raises.
    for _ in range(load.lobbies):
        server.expect("lobby .*: closed")


@pytest.mark.parametrize("transport", ["websockets", "sse", "long-polling"])
async def test_requests_go_round_the_nodes_of_a_cluster(serve, request, transport):
    valkey = Valkey()
    request.addfinalizer(valkey.kill)
    nodes = [serve(VALKEY_URL=valkey.url, **QUICK) for _ in range(2)]
    check_played(await Run(replace(SHORT, transport=transport), [address(node) for node in nodes]).report())
    for node in nodes:
        node.expect("lobby .*: opened")


async def test_nodes_that_are_no_cluster_are_reported(serve):
    with pytest.raises(BenchError, match=r"404: .* nodes of one cluster"):
        await Run(SHORT, [address(serve()), address(serve())]).report()


@pytest.mark.parametrize("way", [{"deltas": True}, {"transport": "tcp"}], ids=str)
async def test_the_host_starts_the_next_match(serve, caplog, way):
    server = serve(TCP_PORT=0, TCP_TOKEN="secret", Game__VisibleRows=4, Game__BoardWidth=4, **QUICK)
    load, tally = replace(SHORT, keys=100, **way), Tally()
    party = Party(0, load, [address(server, load.transport)], tally)
    await party.gather("secret")
    playing = asyncio.create_task(party.play())
    for _ in range(3):
        await asyncio.to_thread(server.expect, "a match of 2 started")
    playing.cancel()
    party.close()
    assert (tally.matches_ended, tally.dropped, caplog.records) == (2, 0, [])


@pytest.mark.parametrize("transport", ["websockets", "sse", "long-polling", "tcp"])
async def test_a_run_ends_when_the_server_does(serve, transport):
    server = serve(TCP_PORT=0, TCP_TOKEN="secret", **QUICK)
    load = replace(SHORT, transport=transport, seconds=PATIENCE)
    run = Run(load, [address(server, transport)], "secret", on_progress=lambda seconds: server.kill())
    with pytest.raises(BenchError, match="Every connection was dropped"):
        await run.report()


def test_percentiles():
    durations = Durations()
    assert durations.percentile_ms(50) is None
    for milliseconds in range(100, 0, -1):
        durations.add(milliseconds / 1000)
    assert [durations.percentile_ms(percent) for percent in (50, 99)] == pytest.approx([50, 99], abs=0.01)
