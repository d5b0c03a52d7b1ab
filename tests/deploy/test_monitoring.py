"""Metrics, overload and logs."""

import asyncio
import re
import signal

import pytest
from prometheus_client.parser import text_string_to_metric_families

from actionblocks_server.tcp import client as tcp
from tests.deploy.clients import get, one_player_on_each_transport, start_match, top_out
from tests.deploy.proxies import eventually
from tests.hub_client import HubClient, HubError
from tests.support import QUICK, ROOT


def scrape(server):
    """Each of our samples by its name and labels, as in `"refusals_total overload"`."""
    families = text_string_to_metric_families(get(re.search(r"Metrics are at (\S+)", server.output)[1]).text)
    return {
        " ".join([sample.name.removeprefix("actionblocks_"), *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


async def test_metrics_count_what_goes_on(serve):
    server = serve(METRICS_PORT=0, TCP_PORT=0, TCP_TOKEN="sesame", MAX_LOBBIES=1, **QUICK)
    tcp_port = int(re.search(r"The TCP API is at \S+:(\d+)", server.output)[1])
    connections = [f"connections {name}" for name in ("WebSockets", "ServerSentEvents", "LongPolling", "TCP")]
    counts = [*connections, "lobbies", "matches", "bots", "refusals_total lobbies"]
    totals = ["sent_bytes_total", "tick_lateness_seconds_count"]
    before = scrape(server)
    assert {name: before[name] for name in counts + totals} == dict.fromkeys(counts + totals, 0)

    async with one_player_on_each_transport(server.hub) as players, tcp.connect(port=tcp_port, token="sesame") as bot:
        with pytest.raises(tcp.Refused, match="Server is full"):
            await bot.create_lobby("Bot")
        await players[0].invoke("AddBot", "Easy")
        await start_match(players[0])
        during = scrape(server)
        assert {name: during[name] for name in counts} == dict.fromkeys(counts, 1)
        assert all(during[name] > 0 for name in totals)
        # While this blocks, nobody polls.
        eventually(lambda: scrape(server)["replaced_snapshots_total"] > 0)


def test_the_public_port_has_no_metrics(serve):
    server = serve(METRICS_PORT=0)
    assert "lobbies" in scrape(server)
    assert "actionblocks_lobbies" not in get(f"{server.origin}/metrics").text


def test_the_manual_lists_every_metric(serve):
    names = {re.sub(r"_(bucket|count|sum|created)$", "", sample.split()[0]) for sample in scrape(serve(METRICS_PORT=0))}
    listed = re.findall(r"^\| `actionblocks_(\w+)", (ROOT / "docs/operations.md").read_text(), re.MULTILINE)
    assert set(listed) == {name for name in names if not name.startswith("process_")}


async def test_late_ticks_keep_out_new_lobbies_but_not_new_players(serve):
    server = serve(METRICS_PORT=0, **QUICK)
    async with HubClient(server.hub) as host, HubClient(server.hub) as newcomer:
        await host.create()
        await start_match(host)
        with pytest.raises(HubError, match="Server is full"):
            for _ in range(60):
                server.process.send_signal(signal.SIGSTOP)  # As if other programs had the processor.
                await asyncio.sleep(0.25)
                server.process.send_signal(signal.SIGCONT)
                await newcomer.create()
                await newcomer.invoke("LeaveLobby")
        assert scrape(server)["refusals_total overload"] == 1
        await newcomer.join(host.code)

        await newcomer.invoke("LeaveLobby")
        await host.invoke("LeaveLobby")
        assert (await newcomer.create())["phase"] == "waiting"


def lobby_events(server, code):
    """Everything that was logged after start-up, once the lobby has closed."""
    server.expect(f"lobby {code}: closed")
    lines = server.output.partition("running at")[2].splitlines()[1:]
    return [re.fullmatch(rf"[\d-]+ [\d:,]+ INFO lobby {code}: (.*)", line)[1] for line in lines]


async def test_the_log_has_one_line_for_each_event_and_nothing_else(serve):
    server = serve(**QUICK)
    async with HubClient(server.hub) as ann:
        await ann.create("Ann")
        async with HubClient(server.hub) as bob:
            await bob.join(ann.code, "Bob")
            seat = await bob.invoke("HoldSeat")
        await ann.push("LobbyUpdated", lambda lobby: not lobby["players"][-1]["connected"])
        async with HubClient(server.hub) as bob:
            await bob.invoke("Rejoin", seat)
            await start_match(ann)
            await bob.invoke("LeaveLobby")
        await ann.push("LobbyUpdated", lambda lobby: lobby["lastResults"])
    assert lobby_events(server, ann.code) == [
        "opened",
        "'Ann' joined",
        "'Bob' joined",
        "'Bob' lost the connection",
        "'Bob' rejoined",
        "a match of 2 started",
        "'Bob' left",
        "the match ended, and 'Ann' won",
        "'Ann' left",
        "closed",
    ]


async def test_no_token_is_logged(serve):
    server = serve(TCP_PORT=0, TCP_TOKEN="open-sesame", **QUICK)
    async with one_player_on_each_transport(server.hub) as players:
        seats = [await player.invoke("HoldSeat") for player in players]
        await start_match(players[0])
        await top_out(players[1])
        server.process.send_signal(signal.SIGINT)
        await players[0].until_closed()
    server.wait()
    secrets = ["open-sesame", *seats, *(player.token for player in players)]
    assert "a match of 3 started" in server.output
    assert [secret for secret in secrets if secret in server.output] == []


async def test_no_name_can_forge_a_line(serve):
    names = ["a\nERROR b", "a\rb\x0bc\x0cd\x85e", "a\u2028b\u2029c", "\x1b[2Ka", "\u202ea", "a' left", "%s %(x)d"]
    server = serve()
    async with HubClient(server.hub) as host, HubClient(server.hub) as guest:
        await host.create()
        for name in names:
            await guest.join(host.code, name)
            await guest.invoke("LeaveLobby")
    events = lobby_events(server, host.code)[2:-2]
    assert len(events) == 2 * len(names)
    assert all(event.isprintable() and re.fullmatch(r"""('[^']*'|"[^"]*") (joined|left)""", event) for event in events)
