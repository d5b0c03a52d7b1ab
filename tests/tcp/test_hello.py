import logging

import pytest

from tests.tcp.helpers import TOKEN, line_of, request, until


async def test_hello_is_answered_with_a_full_update(node):
    reply = await (await node.connect()).hello()
    assert (reply["type"], reply["domain"], reply["request_id"]) == ("update", "all", 1)
    assert list(reply["payload"]) == ["lobby", "match", "items", "settings"]
    assert reply["payload"]["lobby"] is reply["payload"]["match"] is None


@pytest.mark.parametrize("token", ["wrong", "", TOKEN[:-1], TOKEN + "x", TOKEN.upper(), "\ud800", None, 7, [TOKEN]])
async def test_a_wrong_token_gets_an_error_and_a_close(node, token):
    peer = await node.connect()
    reply = await peer.hello(token)
    assert (reply["type"], reply["player_id"]) == ("error", None)
    assert reply["payload"] == {"message": "Wrong token.", "command": None}
    assert await peer.rest() == []
    assert not node.api.connections and not node.lobbies.clients


async def test_nothing_after_a_wrong_hello_is_heard(node):
    peer = await node.connect()
    peer.writer.write(line_of(request("hello", "all", 1, {})) + line_of(request("hello", "all", 2, {"token": TOKEN})))
    assert [(each["type"], each["request_id"]) for each in await peer.rest()] == [("error", 1)]


async def test_the_token_reaches_no_echo_and_no_log(node, caplog):
    caplog.set_level(logging.DEBUG)
    peer = await node.connect()
    replies = [await peer.ask("Hello", "all", {"token": TOKEN}), await peer.hello(stream="no")]
    await peer.hello()
    replies.append(await peer.hello())
    assert [reply["payload"] for reply in replies] == [
        {"message": "type should be 'hello', 'query' or 'command'.", "command": None},
        {"message": "stream should be a valid boolean.", "command": None},
        {"message": "You have already said hello.", "command": None},
    ]
    assert "same" not in caplog.text


@pytest.mark.parametrize("fields", [{"type": "hello", "payload": TOKEN}, {"type": "hi", "token": TOKEN}])
async def test_a_misplaced_token_is_not_echoed_either(node, fields):
    peer = await node.connect()
    peer.writer.write(line_of(fields | {"request_id": 1}))
    assert (await peer.read())["payload"]["command"] is None


async def test_hello_comes_first(node):
    peer = await node.connect()
    assert await peer.refused("CreateLobby", name="Early") == "Say hello first."
    assert (await peer.ask("query", "settings", {}))["payload"]["message"] == "Say hello first."
    node.lobbies.drain()
    assert (await peer.hello())["type"] == "update"
    assert await peer.news() == [] and not node.lobbies.lobbies


async def test_hello_is_due_within_ten_seconds(node):
    late, punctual = await node.connect(), await node.connect()
    await until(lambda: len(node.api.connections) == 2)
    node.clock.advance(9.9)
    assert await late.refused("StartGame") == "Say hello first."
    await punctual.hello()
    node.clock.advance(0.2)
    assert [each["payload"]["message"] for each in await late.rest()] == ["No hello came within 10 seconds."]
    assert await punctual.query("lobby") is None


async def test_failed_hellos_and_joins_share_a_limit_that_hides_the_right_token(node):
    guesser = await node.greet()
    for _ in range(110):
        assert await guesser.refused("JoinLobby", code="NOSUCH", name="") == "Lobby not found."
    for _ in range(10):
        assert (await (await node.connect()).hello("guess"))["payload"]["message"] == "Wrong token."
    peer = await node.connect()
    assert (await peer.hello())["payload"]["message"] == "Too many attempts. Try again in a minute."
    assert await peer.rest() == []
    node.clock.advance(61)
    assert (await (await node.connect()).hello())["type"] == "update"


async def test_player_id_is_that_of_the_first_join_and_then_of_the_latest(node):
    peer = await node.connect()
    promised = (await peer.hello())["player_id"]
    await peer.create()
    assert peer.id == promised == (await peer.command("LeaveLobby"))["player_id"]
    reply = await peer.command("CreateLobby", name="Again")
    assert promised != reply["player_id"] == reply["payload"]["result"]["playerId"]
    await peer.do("StartGame")
    node.tick()
    assert {each["player_id"] for each in await peer.news()} == {reply["player_id"]}


async def test_player_id_may_be_left_out_but_not_be_that_of_another(node):
    host, guest = await node.lobby(2)
    for own in (guest.id, None):
        assert (await guest.ask("query", "lobby", {}, player_id=own))["type"] == "update"
    reply = await guest.ask("command", "lobby", {"command": "StartGame"}, player_id=host.id)
    assert (reply["player_id"], reply["payload"]["message"]) == (guest.id, "player_id must be your own, or left out.")
    assert (await host.query("lobby"))["phase"] == "waiting"
