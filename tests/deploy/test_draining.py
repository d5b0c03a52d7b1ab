import asyncio
import re
import signal
from contextlib import asynccontextmanager

import pytest

from actionblocks_server.tcp import client as tcp
from tests.deploy.clients import get, one_player_on_each_transport, start_match, top_out
from tests.hub_client import HubClient, HubError
from tests.support import PATIENCE, QUICK

GOODBYE = "The server is restarting."
REFUSAL = "The server is restarting. Try again in a moment."


@pytest.fixture
def crowded_server(serve):
    """A server with a lobby of three hub players, one on each transport, and a TCP client that only looks on."""

    @asynccontextmanager
    async def start(drain_seconds=3600):
        server = serve(TCP_PORT=0, TCP_TOKEN="sesame", DRAIN_SECONDS=drain_seconds, **QUICK)
        tcp_port = int(re.search(r"The TCP API is at \S+:(\d+)", server.output)[1])
        async with (
            one_player_on_each_transport(server.hub) as players,
            tcp.connect(port=tcp_port, token="sesame") as bot,
        ):
            yield server, players, bot

    return start


async def check_clean_exit(server, players, bot):
    for player in players:
        await player.until_closed()
        assert player.messages[-1] == {"type": 7, "error": GOODBYE, "allowReconnect": True}
    with pytest.raises(tcp.Disconnected, match=GOODBYE):
        await asyncio.wait_for(bot.until(lambda: False), PATIENCE)
    assert server.wait() == 0
    assert [line for line in server.lines if " INFO " not in line] == []


async def test_a_running_match_is_played_to_its_end_and_nothing_new_starts(crowded_server):
    async with crowded_server() as (server, players, bot), HubClient(server.hub) as other_host:
        await other_host.create()
        await start_match(players[0])
        assert get(f"{server.origin}/ready").status_code == 200

        server.process.terminate()
        for player in [*players, other_host]:
            assert "about to restart" in await player.push("ServerNotice")
        assert "about to restart" in str(await asyncio.wait_for(bot.next_event("notice"), PATIENCE))
        assert get(f"{server.origin}/ready").status_code == 503
        assert get(f"{server.origin}/health").json() == {"status": "ok"}
        with pytest.raises(HubError, match=REFUSAL):
            await other_host.invoke("StartGame")
        with pytest.raises(tcp.Refused, match=REFUSAL):
            await bot.create_lobby("Bot")

        for player in players[1:]:
            await top_out(player)
        for player in players:
            lobby = await player.push("LobbyUpdated", lambda lobby: lobby["lastResults"])
            assert [seat["wins"] for seat in lobby["players"]] == [1, 0, 0]
        await check_clean_exit(server, [*players, other_host], bot)


async def test_a_player_can_come_back_to_a_match_during_the_drain(serve):
    server = serve(**QUICK)
    async with HubClient(server.hub) as player:
        await player.create()
        seat = await player.invoke("HoldSeat")
        await start_match(player)
        server.process.terminate()
        await player.push("ServerNotice")
    async with HubClient(server.hub) as returned:
        assert (await returned.invoke("Rejoin", seat))["playerId"] == player.id
        await returned.phase("running")


async def test_with_no_match_it_does_not_wait(crowded_server):
    async with crowded_server() as (server, players, bot):
        server.process.terminate()
        await check_clean_exit(server, players, bot)


async def test_a_match_is_cut_short_when_the_time_runs_out(crowded_server):
    async with crowded_server(drain_seconds=0.5) as (server, players, bot):
        await start_match(players[0])
        server.process.terminate()
        await check_clean_exit(server, players, bot)
        assert players[0].pushed("MatchState")[-1]["phase"] == "running"


async def test_ctrl_c_does_not_wait_for_a_match(crowded_server):
    async with crowded_server() as (server, players, bot):
        await start_match(players[0])
        server.process.send_signal(signal.SIGINT)
        await check_clean_exit(server, players, bot)
        assert "Draining" not in server.output


@pytest.mark.parametrize("second_signal", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "SIGTERM"])
async def test_a_second_signal_ends_the_drain(crowded_server, second_signal):
    async with crowded_server() as (server, players, bot):
        await start_match(players[0])
        server.process.terminate()
        await players[0].push("ServerNotice")
        server.process.send_signal(second_signal)
        await check_clean_exit(server, players, bot)
