import asyncio
import subprocess
import sys
from typing import get_args

import pytest

from actionblocks_server.engine import InputAction
from actionblocks_server.tcp.client import Action, Disconnected, Refused, connect
from actionblocks_server.tcp.drops import drops_of
from tests.support import free_port
from tests.tcp.helpers import TOKEN


@pytest.fixture
async def game(node):
    async with connect(port=node.port, token=TOKEN) as game:
        yield game


async def start(node, game):
    """Returns the rival."""
    rival = await node.greet()
    await rival.join(await game.create_lobby("Ada"))
    await game.start_game()
    node.tick()
    await game.turn()
    return rival


async def test_it_finds_the_server_through_the_variables(node, monkeypatch):
    monkeypatch.setenv("TCP_PORT", str(node.port))
    monkeypatch.setenv("TCP_TOKEN", TOKEN)
    async with connect() as game:
        assert (game.lobby, game.match, game.me, await game.turn()) == (None, None, None, None)
        assert game.settings["BoardWidth"] == 10 and game.items == await game.query("items")
    with pytest.raises(Disconnected, match="The connection is closed"):
        await game.query("all")


async def test_a_failure_to_connect_says_why(node, monkeypatch):
    monkeypatch.delenv("TCP_TOKEN", raising=False)
    stranger = await asyncio.start_server(lambda _, writer: writer.write(b"HTTP/1.1 400 Bad Request\r\n"), "127.0.0.1")
    async with stranger:
        for port, token, error, message in [
            (node.port, None, Disconnected, "set TCP_PORT and TCP_TOKEN"),
            (node.port, "wrong", Refused, "Wrong token"),
            (free_port(), TOKEN, Disconnected, "Cannot connect to 127.0.0.1 port"),
            (stranger.sockets[0].getsockname()[1], TOKEN, Disconnected, "does not speak the TCP API"),
        ]:
            with pytest.raises(error, match=message):
                await connect(port=port, token=token).__aenter__()


async def test_it_follows_a_match_to_its_end_and_waits_for_the_next(node, game):
    rival = await start(node, game)
    assert (game.me["name"], [each["id"] for each in game.rivals]) == ("Ada", [rival.id])
    assert await game.select_target(rival.id)
    assert await game.play("Hold", "HardDrop") and game.me["hold"] and game.me["score"]
    await rival.do("LeaveLobby")
    assert not await game.play("HardDrop") and not await game.select_target(rival.id)
    assert await game.drops() == []
    node.clock.advance(4.1)
    assert (await game.next_event()).name == "matchStarted"
    assert (await game.next_event("matchEnded")).result["lastResults"][0]["name"] == "Ada"
    assert game.match is None
    waiting = asyncio.create_task(game.turn())
    await game.add_bot("Easy")
    assert not waiting.done()
    await game.start_game()
    node.tick()
    assert (await waiting)["score"] == 0
    await game.leave_lobby()
    assert await game.turn() is None


async def test_there_is_no_turn_during_a_pause(node, game):
    await start(node, game)
    await game.set_game_speed(0)
    assert not game.can_move
    await game.set_game_speed(2)
    assert game.can_move


async def test_a_kick_ends_the_wait_for_a_turn(node, game):
    (host,) = await node.lobby(1)
    await game.join_lobby(host.code, "Ada")
    waiting = asyncio.create_task(game.turn())
    await host.do("Kick", playerId=game.player_id)
    assert await waiting is None


async def test_mistakes_raise(node, game):
    with pytest.raises(Refused, match=r"^Lobby not found\.$"):
        await game.join_lobby("NOSUCH", "Ada")
    with pytest.raises(ValueError, match="'Jump' is none of MoveLeft"):
        await game.play("Jump")


async def test_a_request_that_is_cancelled_disturbs_no_other(node, game):
    cancelled = asyncio.create_task(game.query("items"))
    await asyncio.sleep(0)
    cancelled.cancel()
    assert await game.query("lobby") is None


async def test_the_last_word_of_the_server_reaches_all_who_wait(node, game):
    await game.create_lobby("Ada")
    waiting = asyncio.gather(game.turn(), game.next_event(), game.play("Hold"), return_exceptions=True)
    node.api.close_all("The server is restarting.")
    assert [repr(error) for error in await waiting] == ["Disconnected('The server is restarting.')"] * 3


async def test_a_drop_lands_where_it_says(node, game):
    await start(node, game)
    for number in range(7):  # One of each piece.
        node.game_of(game.player_id).board.wipe()
        node.game_of(game.player_id).refit()
        drops = await game.drops()
        drop = drops[number * len(drops) // 7]
        await game.play(*drop.actions[:-1])
        assert sorted(map(tuple, game.me["ghost"])) == sorted(drop.cells)
        await game.play(drop.actions[-1])


def test_drops_count_lines_and_holes_and_stop_at_a_wall():
    board = "00001" + "00001" + "00001" + "10011"
    drops = drops_of([(1, 0), (2, 0)], board, 5, ["RotateCw"])
    assert [(*drop, drop.depth) for drop in drops] == [
        (["RotateCw", "HardDrop"], [(1, 3), (2, 3)], 1, 0, 3),
        (["RotateCw", "MoveLeft", "HardDrop"], [(0, 2), (1, 2)], 0, 1, 2),
        (["RotateCw", "MoveRight", "HardDrop"], [(2, 2), (3, 2)], 0, 1, 2),
    ]


def test_it_knows_every_action():
    assert list(get_args(Action)) == list(InputAction)


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("tcp.client", "pydantic"), ("commands.bot", "actionblocks_server.tcp.client"), ("server", "tcp.client")],
)
def test_client_and_server_do_not_load_each_other(module, unwanted):
    program = f"import sys, actionblocks_server.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert module in loaded and unwanted not in loaded
