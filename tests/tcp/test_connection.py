import json
import socket

import pytest

from tests.tcp.helpers import TOKEN, event_names, line_of, request, until, updates

HELLO = line_of(request("hello", "all", 1, {"token": TOKEN}))


def queries(numbers, domain="lobby"):
    return b"".join(line_of(request("query", domain, number, {})) for number in numbers)


def stall(node, peer):
    """Stops reading, and fills every buffer on the way."""
    peer.writer.transport.pause_reading()
    (lobby,) = node.lobbies.lobbies.values()
    member = next(seat.member for seat in lobby.seats if seat.id == peer.id)
    for _ in range(40):
        member.notice("x" * 10_000)


async def test_a_bom_crlf_blank_lines_and_split_lines_are_fine(node):
    peer = await node.connect()
    create = json.dumps(request("command", "lobby", 2, {"command": "CreateLobby", "name": "Zoë"}), ensure_ascii=False)
    start, end = create.encode().split(b"\xab")  # In the middle of a character.
    peer.writer.write(b"\xef\xbb\xbf" + HELLO.replace(b"\n", b"\r\n\r\n \n\n") + start)
    assert (await peer.read())["type"] == "update"
    peer.writer.write(b"\xab" + end + b"\n")
    assert (await peer.read())["payload"]["result"]["lobby"]["players"][0]["name"] == "Zoë"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"hello", "The message is not valid JSON"),
        (b'{"type":"\xff"}', "The message is not valid JSON"),
        (b'{"request_id":NaN}', "The message is not valid JSON"),
        (b"{}{}", "The message is not valid JSON"),
        (b"[1]", "The message is not a JSON object."),
        (b"null", "The message is not a JSON object."),
        pytest.param(b'{"a":' + b"[" * 9000 + b"]" * 9000 + b"}", "The message is nested more than", id="deep"),
    ],
)
async def test_a_line_that_is_no_object_is_an_error_without_an_echo(node, line, message):
    peer = await node.greet()
    peer.writer.write(line + b"\n")
    reply = await peer.read()
    assert (reply["type"], reply["request_id"], reply["payload"]["command"]) == ("error", 0, None)
    assert reply["payload"]["message"].startswith(message)
    assert await peer.query("lobby") is None


@pytest.mark.parametrize(
    ("line", "request_id", "message"),
    [
        (b"{}", 0, "type is missing."),
        (b'{"type":"query","domain":"all"}', 0, "request_id is missing."),
        (b'{"type":"query","request_id":"7"}', 0, "request_id should be a valid integer."),
        (b'{"type":"query","request_id":true}', 0, "request_id should be a valid integer."),
        (b'{"type":"query","request_id":-7,\r"payload":[1e999]}', -7, "payload should be a valid dictionary."),
        (b'{"type":"command","request_id":%d,"payload":{"\\ud800":1}}' % 10**30, 10**30, "command must be one of"),
        (b'{"type":"\\udc00","\\ud800":1,"request_id":7}', 7, "type should be"),
    ],
)
async def test_a_bad_envelope_is_echoed_as_it_was_sent(node, line, request_id, message):
    peer = await node.greet()
    peer.writer.write(line + b"\n")
    reply = await peer.read()
    assert (reply["type"], reply["request_id"], reply["payload"]["command"]) == ("error", request_id, json.loads(line))
    assert reply["payload"]["message"].startswith(message)


async def test_a_line_may_fill_32_kb_and_no_more(node):
    peer = await node.greet()
    peer.writer.write(queries([5]).rjust(32 * 1024))
    assert (await peer.read())["request_id"] == 5
    peer.writer.write(b" " * 32 * 1024)
    assert [each["payload"]["message"] for each in await peer.rest()] == ["The message is longer than 32 KB."]


async def test_the_last_error_reaches_a_client_that_is_still_sending(node):
    peer = await node.greet()
    peer.writer.write(b"x" * 8_000_000)
    await peer.writer.drain()
    assert [each["type"] for each in await peer.rest()] == ["error"]


async def test_a_client_that_never_closes_its_end_is_not_waited_for(node):
    peer = await node.greet()
    (connection,) = node.api.connections
    connection.close("Goodbye.")
    await peer.rest()
    assert not connection._transport.is_closing()
    node.clock.advance(5)
    assert connection._transport.is_closing()


async def test_a_client_that_has_finished_sending_gets_all_its_answers(node):
    peer = await node.connect()
    peer.writer.write(HELLO + queries(range(2, 300)).rstrip())
    peer.writer.write_eof()
    assert [each["request_id"] for each in await peer.rest()] == list(range(1, 300))


async def test_a_flood_is_read_slowly_in_order_and_holds_up_nobody(node):
    flooder, other = await node.greet(), await node.greet()
    flooder.writer.write(queries(range(1, 2300)))
    flooder.writer.write(line_of(request("command", "lobby", 2300, {"command": "CreateLobby", "name": "Last"})))
    answered = [(await flooder.read())["request_id"] for _ in range(1900)]
    for _ in range(100):
        assert await other.query("lobby") is None
    assert not node.lobbies.lobbies
    node.clock.advance(1)
    answered += [(await flooder.read())["request_id"] for _ in range(400)]
    assert answered == list(range(1, 2301)) and node.lobbies.lobbies


@pytest.mark.parametrize("ending", ["close", "abort"])
async def test_a_disconnect_leaves_the_lobby_and_nothing_behind(node, ending):
    host, guest = await node.match(2)
    getattr(guest.writer.transport, ending)()
    await until(lambda: len(node.api.connections) == 1)
    node.tick()
    assert event_names(await host.news()) == ["eliminated"]
    getattr(host.writer.transport, ending)()
    await until(lambda: not node.clock.pending)
    assert not (node.api.connections or node.lobbies.clients or node.lobbies.lobbies)


async def test_an_idle_client_costs_one_timer_and_small_writes_do_not_wait(node):
    await node.greet()
    (connection,) = node.api.connections
    assert node.clock.pending == 1
    assert connection._transport.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


async def test_a_full_server_says_so(node):
    node.lobbies.limits.max_connections = 1
    await node.greet()
    peer = await node.connect()
    peer.writer.write(HELLO)
    assert [each["payload"] for each in await peer.rest()] == [{"message": "Server is full.", "command": None}]
    assert len(node.api.connections) == 1


@pytest.mark.parametrize("stream", [True, False])
async def test_a_slow_client_skips_snapshots_and_full_updates_but_no_event(node, stream):
    host, slow = await node.match(2, stream=stream)
    stall(node, slow)
    node.game_of(host.id).inventory.extend(["nuke", "clear_line", "nuke"])
    for _ in range(3):
        await host.do("Input", action="UseItem")
        node.clock.advance(4)
    slow.writer.transport.resume_reading()
    news = await slow.news()
    assert event_names(news) == ["notice"] * 40 + ["itemUsed"] * 3
    assert updates(news, "all") == []
    now = await slow.query("match")
    pushed = [(match["players"], [event["itemId"] for event in match["events"]]) for match in updates(news, "match")]
    assert pushed == [(now["players"], ["nuke", "clear_line", "nuke"])] * stream
    node.clock.advance(5)
    assert len(updates(await slow.news(), "all")) == 1


async def test_a_client_that_takes_nothing_for_30_seconds_is_dropped(node):
    host, stalled = await node.lobby(2)
    stall(node, stalled)
    node.clock.advance(29.5)
    assert len((await host.query("lobby"))["players"]) == 2
    node.clock.advance(2)
    assert len((await host.query("lobby"))["players"]) == 1


async def test_a_client_that_is_a_megabyte_behind_is_dropped(node):
    peer = await node.greet()
    peer.writer.transport.pause_reading()
    peer.writer.write(queries(range(1, 1800), "all"))
    await until(lambda: not node.api.connections)
    assert node.traffic.bytes_sent < 500_000


async def test_close_all_tells_everyone_and_waits_for_nobody(node):
    host, stalled = await node.lobby(2)
    stall(node, stalled)
    node.api.close_all("The server is restarting.")
    assert not node.api.connections and not node.lobbies.clients
    assert (await host.rest())[-1]["payload"] == {"message": "The server is restarting.", "command": None}
    with pytest.raises(ConnectionRefusedError):
        await node.connect()
