"""Everything works from a node that does not own the lobby."""

import asyncio
import json
import sys

import httpx
import msgpack
import pytest
from websockets.asyncio.client import connect as open_socket

from actionblocks_server.tcp import client as tcp
from tests.clients.test_clients import check_match
from tests.cluster.conftest import more_snapshots, once_recovered
from tests.cluster.parts import round_robin
from tests.hub_client import HubError
from tests.signalr.wire import WAYS
from tests.support import ITEMS, QUICK, Process, free_port, need
from tests.test_hub import patched

HANDSHAKE = '{"protocol":"json","version":2}\x1e'


def invocation(target, *arguments):
    return json.dumps({"type": 1, "invocationId": target, "target": target, "arguments": arguments}) + "\x1e"


def records(text):
    return [json.loads(record) for record in text.split("\x1e")[:-1]]


async def test_a_lobby_is_run_from_another_node(node, connect):
    owner, other = node(), node()
    first, second, third = await connect(owner), await connect(other), await connect(other)
    await first.create()
    with pytest.raises(HubError, match="Lobby not found"):
        await second.join("ABCDEF")
    await second.join(first.code.lower())
    with pytest.raises(HubError, match="already in a lobby"):
        await second.create()
    with pytest.raises(HubError, match="Only the host"):
        await second.invoke("StartGame")
    await third.join(first.code)
    await third.invoke("HoldSeat")
    await first.invoke("LeaveLobby")

    await second.invoke("AddBot", "hard")
    await second.invoke("Kick", third.id)
    await third.push("Kicked")
    assert (await third.create())["code"] != first.code
    await second.invoke("SetGameSpeed", 4)
    await second.invoke("StartGame")
    await second.phase("running")
    await second.send("Input", "HardDrop")
    state = await second.push("MatchState", lambda state: all(player["score"] for player in state["players"]))
    assert [player["name"] for player in state["players"]] == ["Guest", "Hard Bot 1"]

    await second.invoke("LeaveLobby")
    heard = len(second.messages)
    with pytest.raises(HubError, match="Lobby not found"):
        await second.join(first.code)
    assert len(second.messages) == heard + 1


async def test_deltas_from_another_node_add_up_to_the_owners_snapshots(node, connect):
    owner, other = node(), node()
    host, guest = await connect(owner), await connect(other)
    await host.create()
    await guest.invoke("UseDeltas")
    await guest.join(host.code)
    await host.invoke("StartGame")
    await host.phase("running")
    for action in ["MoveLeft", "Hold", "RotateCw", "HardDrop"] * 30:
        await guest.send("Input", action)
    for player in (host, guest):
        await player.push("LobbyUpdated", lambda lobby: lobby["lastResults"])
    [state] = guest.pushed("MatchState")
    for patch in guest.pushed("MatchDelta"):
        patched(state, patch)
    assert state | {"events": []} == host.pushed("MatchState")[-1]


async def test_a_seat_is_taken_back_from_any_node(node, connect, match_on):
    owner, other = node(), node()
    host, guest = await match_on(owner, other)
    token = await guest.invoke("HoldSeat")
    await guest.socket.close()
    await host.push("LobbyUpdated", lambda lobby: not lobby["players"][1]["connected"])
    back = []
    for server in (other, owner, other):
        back.append(await connect(server))
        assert (await back[-1].invoke("Rejoin", token))["playerId"] == guest.id
        assert (await back[-1].phase("running"))["players"][1]["alive"]
    assert [(await replaced.push("SeatLost"))["reason"] for replaced in back[:2]] == ["replaced"] * 2


async def test_a_tcp_client_plays_in_a_lobby_on_another_node(node, connect):
    owner, other = node(), node(TCP_PORT=0, TCP_TOKEN="secret")
    port = int(next(line for line in other.lines if "TCP API is at" in line).rpartition(":")[2])
    host = await connect(owner)
    await host.create()
    async with tcp.connect(port=port, token="secret") as bot:
        promised_id = bot.player_id
        await bot.join_lobby(host.code, "Bot")
        await host.invoke("StartGame")
        await bot.turn()
        assert (await bot.command("Input", action="HardDrop"))["score"] > 0
        assert [player["id"] for player in (await bot.query("match"))["players"]] == [host.id, promised_id]


@pytest.mark.parametrize("way", [*WAYS, ("WebSockets", "json", "stateful"), ("WebSockets", "messagepack", "stateful")])
def test_the_official_client_plays_through_a_round_robin_balancer(node, tmp_path, way):
    nodes, port = [node(**ITEMS, Game__BoardWidth=4, Game__VisibleRows=30) for _ in range(3)], free_port()
    with round_robin(tmp_path, port, nodes):
        check_match(need("node", "install Node.js"), "match.js", f"http://127.0.0.1:{port}/hub", *way)


async def test_each_request_of_a_connection_may_reach_another_node(node):
    nodes = [node(), node(), node()]
    async with httpx.AsyncClient() as http:
        token = (await http.post(f"{nodes[0].hub}/negotiate?negotiateVersion=1")).json()["connectionToken"]
        urls = [f"{server.hub}?id={token}" for server in nodes]
        assert (await http.get(urls[1])).status_code == 200
        padding = invocation("SelectTarget", "x" * 30_000) * 10
        assert (await http.post(urls[2], content=HANDSHAKE + padding + invocation("CreateLobby", "Far"))).is_success
        assert records((await http.get(urls[0])).text)[-1]["result"]["lobby"]["players"][0]["name"] == "Far"
        assert (await http.post(urls[2], content=b" " * 1_100_000)).status_code == 413
        assert (await http.get(urls[0], headers={"Accept": "text/event-stream"})).status_code == 400
        assert (await http.delete(urls[2])).status_code == 202
        assert [(await http.get(url)).status_code for url in urls] == [404] * 3


async def test_a_lost_socket_is_resumed_through_another_node(node):
    home, other = node(), node()
    negotiated = httpx.post(f"{other.hub}/negotiate?negotiateVersion=1&useStatefulReconnect=true").json()
    first, second = (f"ws{server.hub[4:]}?id={negotiated['connectionToken']}" for server in (home, other))
    async with open_socket(first, proxy=None) as socket:
        await socket.send(HANDSHAKE + invocation("CreateLobby", "Once"))
        await socket.recv()
        created = await socket.recv()
        socket.transport.abort()
    async with open_socket(second, proxy=None) as socket:
        assert [records(await socket.recv()), await socket.recv()] == [[{"type": 9, "sequenceId": 1}], created]
        await socket.send('{"type":9,"sequenceId":1}\x1e' + invocation("CreateLobby", "Once") + invocation("StartGame"))
        assert "HubException" not in await socket.recv()
        async for frame in socket:
            if '"phase":"running"' in frame:
                break


async def test_a_broadcast_crosses_once_for_a_node_and_never_within_one(node, valkey, match_on):
    owner, other = node(), node()
    (local, *_), (host, *_) = await match_on(owner, owner), await match_on(owner, other, other, other)
    with valkey.client() as client, client.pubsub(ignore_subscribe_messages=True) as spy:
        spy.psubscribe("*")
        await more_snapshots(host, 45)
        spy.punsubscribe()
        crossed = [message["data"] for message in spy.listen() if message["data"]]
    snapshots = [entry for data in crossed for entry in msgpack.unpackb(data)[3] if entry[1] == "snapshot"]
    assert {len(recipients) for recipients, *_ in snapshots} == {3}
    assert any(host.id.encode() in data for data in crossed)
    assert not any(local.id.encode() in data for data in crossed)


def test_a_wrong_password_is_one_line_that_does_not_show_it(valkey):
    url = f"valkey://:guessed@127.0.0.1:{valkey.port}"
    server = Process(sys.executable, "-m", "actionblocks_server", "serve", "--port", 0, env={"VALKEY_URL": url})
    assert (server.wait(), server.output) == (1, "Error: VALKEY_URL: the password is wrong or missing\n")


async def test_a_node_may_start_before_valkey(serve, valkey, connect):
    valkey.kill()
    server = serve(VALKEY_URL=valkey.url, **QUICK)
    player = await connect(server)
    with pytest.raises(HubError, match="cannot reach each other"):
        await player.create()
    await asyncio.to_thread(valkey.start)
    assert (await once_recovered(player.create))["hostId"] == player.id
