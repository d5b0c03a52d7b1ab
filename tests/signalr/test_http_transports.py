"""Server-Sent Events and long polling, and the POSTs that they share."""

import asyncio

import pytest

from actionblocks_server.signalr.transports.base import MAX_MESSAGE_BYTES, MAX_OPEN_POSTS
from tests.signalr.codec import CLOSE, FAILED, call, encode, result
from tests.signalr.site import until

both = pytest.mark.parametrize("transport", ["ServerSentEvents", "LongPolling"])


@pytest.fixture
def transport():
    return "LongPolling"


async def start_request(site, client, method, body=b"", headers=None):
    """Returns the socket of a request that the server is now waiting in."""
    socket = await client.new_socket()
    earlier = set(site.requests)
    socket.ask(method, client.url, body, headers)
    await until(lambda: site.requests - earlier)
    await asyncio.sleep(0)
    return socket


@pytest.mark.parametrize("transport", ["ServerSentEvents"])
async def test_an_event_stream_begins_at_once_and_is_not_to_be_buffered(site):
    client = await site.client().negotiate()
    headers = (await client.open()).headers
    assert headers["content-type"] == "text/event-stream"
    assert (headers["cache-control"], headers["x-accel-buffering"]) == ("no-cache,no-store", "no")
    assert await client.receive_chunk() == b":\r\n"
    await client.send({"protocol": "json", "version": 1})
    assert await client.receive_chunk() == b"data: {}\x1e\r\n\r\n"


@both
async def test_a_body_over_1_mb_gets_413_and_none_of_it_runs(site):
    client, hub = await site.connect()
    body = encode("json", call("Note", 1)).ljust(MAX_MESSAGE_BYTES + 1)
    assert (await client.request("POST", body)).status == 413
    await client.invoke("Note", 2)
    assert hub.notes == [2]


@both
async def test_a_post_that_is_cut_short_does_not_run(site):
    client, hub = await site.connect()
    (await start_request(site, client, "POST", encode("json", call("Note", 1)), {"Content-Length": 999})).reset()
    await client.invoke("Note", 2)
    assert hub.notes == [2]


@both
async def test_posts_wait_in_line_and_the_line_is_bounded(site):
    client, hub = await site.connect()
    hub.future = asyncio.Future()
    messages = [call("AnswerLater"), *(call("Note", number) for number in range(1, MAX_OPEN_POSTS))]
    sockets = [await start_request(site, client, "POST", encode("json", message)) for message in messages]
    assert (await client.request("POST", encode("json", call("Note", 99)))).status == 429
    hub.future.set_result(None)
    assert {(await socket.reply()).status for socket in sockets} == {200}
    assert hub.notes == list(range(1, MAX_OPEN_POSTS))


async def test_a_poll_returns_all_that_waits(site):
    client, _ = await site.connect()
    await client.send(call("Echo", "a", id="1"), call("Echo", "b", id="2"))
    _, headers, body = await client.request("GET")
    assert body.count(b"\x1e") == 2
    assert (headers["content-type"], headers["cache-control"]) == ("application/octet-stream", "no-cache, no-store")


async def test_an_idle_poll_gets_no_ping_and_ends_empty_after_90_seconds(site):
    client, hub = await site.connect()
    poll = await start_request(site, client, "GET")
    await site.wait(90)
    assert len(site.requests) == 1
    await site.wait(1)
    reply = await poll.reply()
    assert (reply.status, reply.body, hub.disconnects) == (200, b"", 0)


async def test_a_new_poll_ends_the_waiting_one(site):
    client, hub = await site.connect()
    first = await start_request(site, client, "GET")
    second = await start_request(site, client, "GET")
    assert (await first.reply()).status == 204
    hub.connection.push("Hi")
    assert b'"Hi"' in (await second.reply()).body


async def test_a_poll_that_was_given_up_takes_nothing_with_it(site):
    client, _ = await site.connect()
    (await start_request(site, client, "GET")).reset()
    await until(lambda: not site.requests)
    assert await client.invoke("Echo", "hi") == result("1", "hi")


async def test_delete_ends_the_connection(site):
    client, hub = await site.connect()
    poll = await start_request(site, client, "GET")
    assert (await client.request("DELETE")).status == 202
    assert (await poll.reply()).body == encode("json", CLOSE).replace(b" ", b"")
    assert ((await client.request("GET")).status, hub.disconnects) == (404, 1)


async def test_after_an_error_polls_get_the_close_record_then_204_then_404(site):
    client, _ = await site.connect()
    await client.send_bytes(b"nonsense\x1e")
    await site.wait(10)
    assert await client.receive() == FAILED
    assert [(await client.request("GET")).status for _ in range(2)] == [204, 404]
