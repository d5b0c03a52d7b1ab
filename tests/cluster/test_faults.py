import asyncio
import signal
from functools import partial

import httpx
import pytest

from tests.cluster.conftest import more_snapshots, once_recovered
from tests.cluster.parts import PASSWORD
from tests.cluster.test_play import HANDSHAKE, invocation, records
from tests.deploy.proxies import eventually
from tests.hub_client import HubError


async def top_out(player):
    for _ in range(30):
        await player.send("Input", "HardDrop")


async def test_a_killed_node_takes_only_its_own_lobbies(node, connect, match_on):
    doomed, survivor = node(), node()
    _, modern, plain = await match_on(doomed, survivor, survivor)
    undisturbed, _ = await match_on(survivor, survivor)
    host, _, _ = await match_on(survivor, survivor, doomed)
    await modern.invoke("HoldSeat")
    lobby_updates = len(undisturbed.pushed("LobbyUpdated"))
    doomed.kill()

    assert (await modern.push("SeatLost", timeout=10))["reason"] == "unreachable"
    await plain.until_closed()
    assert plain.messages[-1]["error"] == "The server that ran your lobby cannot be reached."
    with pytest.raises(HubError, match="Lobby not found"):
        await modern.join(modern.code)
    assert (await modern.create())["phase"] == "waiting"
    assert (await host.push("LobbyUpdated", lambda lobby: len(lobby["players"]) == 2))["phase"] == "playing"
    await more_snapshots(undisturbed, 5)
    assert len(undisturbed.pushed("LobbyUpdated")) == lobby_updates


@pytest.mark.parametrize("fault", ["stalls for 20 s", "restarts empty"])
async def test_the_cluster_outlives_valkey(node, valkey, connect, match_on, fault):
    owner, other = node(), node()
    local, _ = await match_on(owner, owner)
    _, remote = await match_on(owner, other)
    token, newcomer = await remote.invoke("HoldSeat"), await connect(other)

    stalls = fault.startswith("stalls")
    outage = asyncio.create_task(more_snapshots(local, 20 * 30 if stalls else 30))
    valkey.server.process.send_signal(signal.SIGSTOP) if stalls else valkey.kill()
    for call in (newcomer.create, lambda: newcomer.join(local.code)):
        with pytest.raises(HubError, match=r"^The servers cannot reach each other\. Try again in a moment\.$"):
            await call()
    assert (await remote.push("SeatLost"))["reason"] == "unreachable"
    await outage
    valkey.server.process.send_signal(signal.SIGCONT) if stalls else valkey.start()

    assert (await once_recovered(lambda: remote.invoke("Rejoin", token)))["playerId"] == remote.id
    assert len((await once_recovered(lambda: newcomer.join(local.code)))["players"]) == 3
    await newcomer.phase("running")
    assert {lobby["phase"] for lobby in local.pushed("LobbyUpdated")[1:]} == {"playing"}


async def test_a_frozen_node_is_given_up_and_works_again_when_it_wakes(node, connect, match_on):
    frozen, other = node(), node()
    pairs = [await match_on(frozen, other), await match_on(other, frozen)]
    tokens = [await guest.invoke("HoldSeat") for _, guest in pairs]
    frozen.process.send_signal(signal.SIGSTOP)
    assert (await pairs[0][1].push("SeatLost", timeout=10))["reason"] == "unreachable"
    await pairs[1][0].push("LobbyUpdated", lambda lobby: not lobby["players"][1]["connected"])
    frozen.process.send_signal(signal.SIGCONT)

    for (_, guest), token in zip(pairs, tokens, strict=True):
        await guest.push("SeatLost")
        assert (await once_recovered(partial(guest.invoke, "Rejoin", token)))["playerId"] == guest.id
        await more_snapshots(guest, 5)


@pytest.mark.parametrize(
    ("valkey", "cause"),
    [
        (["--requirepass", "", "--rename-command", "HELLO", ""], "unknown command 'HELLO'"),
        (["--requirepass", ""], "without any password configured"),
        (["--maxmemory", "1"], "maxmemory"),
    ],
    indirect=["valkey"],
)
def test_the_log_says_why_valkey_is_of_no_use_and_shows_no_password(node, valkey, cause):
    server = node()
    eventually(lambda: cause in server.output)
    assert PASSWORD not in server.output


async def test_a_lobby_whose_lease_went_to_another_node_is_closed(node, valkey, connect):
    owner = node()
    kept, lost = await connect(owner), await connect(owner)
    await kept.create()
    await lost.create()
    with valkey.client() as client:
        client.pipeline().flushall().set(f"actionblocks:lobby:{lost.code}", "another").execute()
        await lost.until_closed()
        assert client.get(f"actionblocks:lobby:{lost.code}") == b"another"
    assert len((await (await connect(node())).join(kept.code))["players"]) == 2


@pytest.mark.parametrize("role", ["owns the lobby", "holds a connection"])
async def test_a_draining_node_stays_for_a_match(node, connect, match_on, role):
    draining, staying = node(), node()
    idle = await connect(draining)
    host, *guests = await (
        match_on(draining, staying, staying) if role.startswith("owns") else match_on(staying, draining)
    )
    if role.startswith("owns"):
        await host.invoke("LeaveLobby")
        host = guests[1]
    draining.process.terminate()
    await idle.push("ServerNotice")

    await idle.create()
    assert staying.expect(f"lobby {idle.code}: opened")
    await more_snapshots(host, 30)
    await top_out(host)
    for player in (host, guests[0]):
        results = (await player.push("LobbyUpdated", lambda lobby: lobby["lastResults"]))["lastResults"]
        assert results[0]["id"] == guests[0].id
    assert draining.wait() == 0


async def test_a_draining_node_stays_for_a_match_that_it_relays_and_then_lets_the_poll_go(node):
    home, draining = node(), node()
    async with httpx.AsyncClient(timeout=20) as http:
        token = (await http.post(f"{home.hub}/negotiate?negotiateVersion=1")).json()["connectionToken"]
        direct, relayed = (f"{server.hub}?id={token}" for server in (home, draining))
        await http.get(direct)
        await http.post(relayed, content=HANDSHAKE + invocation("CreateLobby", "Far") + invocation("StartGame"))
        while '"running"' not in (await http.get(relayed)).text:
            pass
        draining.process.terminate()
        draining.expect("Draining")
        await http.post(relayed, content=invocation("Input", "HardDrop") * 30)
        while '"waiting"' not in (await http.get(relayed)).text:
            pass

        last = await http.get(relayed)
        assert (last.status_code, last.text, draining.wait()) == (200, "", 0)
        await http.post(direct, content=invocation("GetItems"))
        assert records((await http.get(direct)).text)[-1]["invocationId"] == "GetItems"
