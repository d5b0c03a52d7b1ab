import asyncio
import signal
import sys

import pytest

from actionblocks_server.tcp.client import connect
from tests.hub_client import HubClient
from tests.support import QUICK, ROOT, Process, free_port
from tests.tcp.helpers import TOKEN, Peer, line_of, player, request

BOT = (sys.executable, "-m", "actionblocks_server", "bot")


@pytest.fixture
def run():
    processes = []

    def start(*command, env):
        processes.append(Process(*command, env=env))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()


async def arrival(host):
    lobby = await host.push("LobbyUpdated", lambda lobby: len(lobby["players"]) == 2)
    return lobby["players"][1]


async def test_a_match_among_a_hub_client_a_tcp_client_and_a_bot(serve_tcp):
    server = serve_tcp(**QUICK)
    async with HubClient(server.hub) as browser, connect(port=server.tcp_port, token=TOKEN) as program:
        await browser.create("Browser")
        await program.join_lobby(browser.code, "Program")
        await browser.invoke("AddBot", "Hard")
        assert await program.query("lobby") == await browser.push("LobbyUpdated", lambda lobby: lobby["players"][2:])
        assert program.items == await browser.invoke("GetItems")

        await browser.invoke("StartGame")
        await program.turn()
        await program.play("HardDrop")
        await browser.invoke("Input", "HardDrop")
        await browser.push("MatchState", lambda state: all(each["score"] for each in state["players"]))
        while await program.play("HardDrop"):
            pass
        for _ in range(40):
            await browser.send("Input", "HardDrop")
        final = await browser.phase("finished")
        await program.until(lambda: program.match["phase"] == "finished")
        assert program.match["players"] == final["players"]

        ended = (await program.next_event("matchEnded")).result
        assert [each["name"] for each in ended["lastResults"]] == ["Hard Bot 1", "Browser", "Program"]
        assert ended == await browser.push("LobbyUpdated", lambda lobby: lobby["lastResults"])
    assert TOKEN not in server.output


async def test_half_closes_resets_and_a_shutdown(serve_tcp):
    """On the server's own event loop, whose transports differ from the standard ones."""
    server = serve_tcp(**QUICK)
    piped, rude, loud, stays = peers = [await Peer.connect(server.tcp_port) for _ in range(4)]
    for peer in peers:
        await peer.hello()
    many = b"".join(line_of(request("query", "all", number, {})) for number in range(1, 200))
    piped.writer.write(many.rstrip())
    piped.writer.write_eof()
    assert [number for each in await piped.rest() if (number := each["request_id"])] == list(range(1, 200))

    await stays.create()
    await rude.join(stays.code)
    rude.writer.write(many)
    rude.writer.transport.abort()
    while len((await stays.query("lobby"))["players"]) == 2:
        pass

    loud.writer.write(b"x" * 8_000_000)
    await loud.writer.drain()
    assert (await loud.rest())[-1]["payload"]["message"] == "The message is longer than 32 KB."

    server.process.terminate()
    assert (await stays.rest())[-1]["payload"]["message"] == "The server is restarting."
    assert server.wait() == 0
    for peer in peers:
        peer.writer.close()


async def test_the_example_clears_lines(serve_tcp, run):
    server = serve_tcp(**QUICK)
    async with HubClient(server.hub) as host:
        await host.create()
        example = run(sys.executable, ROOT / "examples/bot.py", host.code, env=server.tcp)
        guest = await arrival(host)
        await host.invoke("StartGame")
        await host.push("MatchState", lambda state: player(state, guest["id"])["lines"], timeout=60)
        await host.invoke("Kick", guest["id"])
        assert (example.wait(), example.output) == (0, "")


async def test_the_bot_command_plays_match_after_match_until_it_is_kicked(serve_tcp, run):
    server = serve_tcp(**QUICK)
    async with HubClient(server.hub) as host:
        await host.create()
        bot = run(*BOT, host.code, "--level", "Hard", env=server.tcp)
        guest = await arrival(host)
        assert guest["name"] == "Hard Bot"
        await host.invoke("StartGame")
        await host.push("MatchState", lambda state: player(state, guest["id"])["score"])
        for _ in range(40):
            await host.send("Input", "HardDrop")
        await host.push("LobbyUpdated", lambda lobby: lobby["lastResults"])
        await host.invoke("StartGame")
        await host.push("MatchState", lambda state: state["phase"] == "running" and player(state, guest["id"])["score"])
        await host.invoke("Kick", guest["id"])
        assert (bot.wait(), bot.lines[-1]) == (0, "Removed from the lobby.\n")


async def test_the_bot_command_ends_with_one_line_or_none(serve_tcp, run):
    server = serve_tcp()
    async with HubClient(server.hub) as host:
        await host.create()
        port = free_port()
        failing = {
            "Error: Lobby not found.": run(*BOT, "NOSUCH", env=server.tcp),
            "Error: Wrong token.": run(*BOT, host.code, "--token", "wrong", env=server.tcp),
            f"Error: Cannot connect to 127.0.0.1 port {port}": run(*BOT, host.code, "--port", port, env=server.tcp),
        }
        interrupted, stranded = (run(*BOT, host.code, "--name", "Ada", env=server.tcp) for _ in range(2))
        for message, bot in failing.items():
            assert await asyncio.to_thread(bot.wait) == 1
            assert len(bot.lines) == 1 and bot.output.startswith(message)
        for bot in (interrupted, stranded):
            bot.expect("Joined")
        interrupted.process.send_signal(signal.SIGINT)
        assert (interrupted.wait(), interrupted.lines[1:]) == (0, [])
        server.process.terminate()
        assert (stranded.wait(), stranded.lines[1:]) == (1, ["Error: The server is restarting.\n"])
