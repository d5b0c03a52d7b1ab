"""Sockets that never finish a request, or send too many at once."""

import gc
import weakref

import pytest

from actionblocks_server.signalr.transports import uvicorn_http
from tests.signalr.codec import result
from tests.signalr.site import until
from tests.signalr.wire import EVENT_STREAM, UPGRADE


@pytest.fixture
def transport():
    return "ServerSentEvents"


async def lone_socket(site):
    socket = await site.client().new_socket()
    await until(lambda: site.sockets)
    return socket


def hurry(site):
    """Lets the time for each unfinished request run out now."""
    for protocol in site.sockets:
        if getattr(protocol, "_request_timer", None):
            protocol._stop_timer()
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(uvicorn_http, "REQUEST_SECONDS", 0)
                protocol._start_timer()


@pytest.mark.parametrize("data", [b"", b"GET /hub HT", b"POST /hub HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n."])
async def test_a_socket_that_does_not_finish_its_first_request_is_closed(site, data):
    (await lone_socket(site)).writer.write(data)
    await until(lambda: hurry(site) or not site.sockets)


@pytest.mark.parametrize(("length", "data"), [(0, b"\r\n"), (0, b"GET /hub HT"), (1, b".")])
async def test_a_socket_that_sends_a_little_after_its_answer_is_closed(site, length, data):
    socket = await lone_socket(site)
    assert (await socket.request("POST", "/hub", headers={"Content-Length": length})).status == 400
    socket.writer.write(data)
    await until(lambda: hurry(site) or not site.sockets)


@pytest.mark.parametrize("transport", ["direct", "ServerSentEvents", "LongPolling"])
async def test_the_time_limit_spares_connections_that_are_in_use(site):
    client, _ = await site.connect()
    hurry(site)
    assert await client.invoke("Echo", "hi") == result("1", "hi")


@pytest.mark.parametrize(
    "data",
    [b"GET /hub HTTP/1.1\r\n" + b"A: b\r\n" * 200_000, b"GET /hub HTTP/1.1\r\nHost: a\r\n\r\n" * 1000],
    ids=["headers", "pipeline"],
)
async def test_too_much_at_once_closes_the_socket(site, data, monkeypatch):
    monkeypatch.setattr(uvicorn_http, "REQUEST_SECONDS", 3600)
    (await lone_socket(site)).writer.write(data)
    await until(lambda: not site.sockets)


async def test_a_short_pipeline_is_answered_in_order(site):
    socket = await lone_socket(site)
    for target in "/hub", "/hub?id=1", "/hub/negotiate":
        socket.ask("GET", target)
    assert [(await socket.reply()).status for _ in range(3)] == [400, 404, 405]


@pytest.mark.parametrize("headers", [None, EVENT_STREAM, UPGRADE], ids=["poll", "stream", "upgrade"])
async def test_a_stream_with_a_request_behind_it_still_notices_its_end(site, headers):
    client, hub = await site.connect()
    (protocol,) = (each for each in site.sockets if not each.cycle.response_complete)
    client.downstream.ask("GET", "/hub?id=1", headers=headers)
    await until(lambda: protocol.pipeline or protocol not in site.sockets)
    client.vanish()
    await until(lambda: hub.connection.push("Hello") or hub.disconnects)


async def test_an_idle_socket_that_is_reset_is_freed_at_once(site):
    socket = await lone_socket(site)
    await socket.request("GET", "/hub")
    (protocol,) = map(weakref.ref, site.sockets)
    socket.reset()
    await until(lambda: not site.sockets)
    gc.collect()
    assert protocol() is None


async def test_a_body_that_an_upgrade_header_would_hide_is_refused_and_not_lost(site):
    socket = await lone_socket(site)
    head = b"POST /hub/negotiate HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n"
    socket.writer.write(head + b"Content-Length: 0\r\n\r\n")
    assert (await socket.reply()).status == 200
    socket.writer.write(head + b"Content-Length: 2\r\n\r\n{}")
    answer = await socket.reader.read()
    assert answer.startswith(b"HTTP/1.1 400") and answer.endswith(b"cannot have an Upgrade header.")
