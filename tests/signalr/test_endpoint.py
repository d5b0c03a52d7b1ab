"""Negotiate, and which request may reach which connection."""

import json
import re

import pytest

from tests.signalr.codec import call, encode, handshake, result
from tests.signalr.site import TRANSPORTS, until
from tests.signalr.wire import EVENT_STREAM, UPGRADE

NOT_FOUND = (404, b"No Connection with that ID")
REQUESTS = {
    "upgrade": ("GET", b"", UPGRADE),
    "stream": ("GET", b"", EVENT_STREAM),
    "poll": ("GET", b"", None),
    "post": ("POST", b"", None),
    "delete": ("DELETE", b"", None),
}

each_transport = pytest.mark.parametrize("transport", TRANSPORTS)


@pytest.fixture
def transport():
    return "direct"


async def negotiate(site, query):
    reply = await site.client().request("POST", target=f"/hub/negotiate?{query}")
    assert (reply.status, reply.headers["content-type"]) == (200, "application/json")
    return json.loads(reply.body)


async def answers(client, kinds=REQUESTS, target=None):
    replies = [await client.request(*REQUESTS[kind], target=target) for kind in kinds]
    return [(reply.status, reply.body) for reply in replies]


@pytest.mark.parametrize("version", [1, 7])
async def test_negotiate_gives_a_public_id_and_a_secret_token(site, version):
    answer = await negotiate(site, f"negotiateVersion={version}")
    id, token = answer.pop("connectionId"), answer.pop("connectionToken")
    assert re.fullmatch(r"[\w-]{22} [\w-]{22}", f"{id} {token}")
    assert list(site.endpoint.connections) == [token] != [id]
    assert answer == {
        "negotiateVersion": 1,
        "availableTransports": [
            {"transport": "WebSockets", "transferFormats": ["Text", "Binary"]},
            {"transport": "ServerSentEvents", "transferFormats": ["Text"]},
            {"transport": "LongPolling", "transferFormats": ["Text", "Binary"]},
        ],
    }


@pytest.mark.parametrize("query", ["", "negotiateVersion=0"])
async def test_in_version_0_the_id_is_the_secret(site, query):
    answer = await negotiate(site, query)
    assert (answer["negotiateVersion"], "connectionToken" in answer) == (0, False)
    assert list(site.endpoint.connections) == [answer["connectionId"]]


async def test_a_bad_version_gets_an_error_and_no_connection(site):
    for version in "abc", "", "-1", "%ED%A0%BD", "9" * 5000:
        assert list(await negotiate(site, f"negotiateVersion={version}")) == ["error"]
    assert not site.endpoint.connections


async def test_stateful_reconnect_is_granted_on_request(site):
    assert (await negotiate(site, "negotiateVersion=1&useStatefulReconnect=true"))["useStatefulReconnect"] is True


@pytest.mark.parametrize(("method", "target"), [("GET", "/hub/negotiate"), ("PUT", "/hub?id=1")])
async def test_other_methods_are_not_allowed(site, method, target):
    reply = await site.client().request(method, target=target)
    assert reply.status == 405
    assert "POST" in reply.headers["allow"]


async def test_a_missing_or_unknown_id(site):
    plain_http = ["stream", "poll", "post", "delete"]
    assert await answers(site.client(), plain_http, "/hub") == [(400, b"Connection ID required")] * 4
    assert await answers(site.client(), target="/hub?id=%ff") == [NOT_FOUND] * 5


async def test_an_upgrade_needs_no_negotiate(site):
    client = site.client()
    client.url = "/hub"
    await client.open()
    await client.send_bytes(handshake())
    assert await client.receive() == {}


async def test_a_negotiate_that_is_never_used_expires(site):
    client = await site.client().negotiate()
    hub = site.endpoint.connections[client.token].hub
    await site.wait(15)
    assert not hub.disconnects
    await site.wait(2)
    assert (hub.disconnects, site.endpoint.connections) == (1, {})
    assert await answers(client) == [NOT_FOUND] * 5


@each_transport
async def test_a_second_transport_is_refused_and_the_first_is_unharmed(site):
    expected = {
        "ServerSentEvents": {"upgrade": 400, "stream": 409, "poll": 400, "delete": 400},
        "LongPolling": {"upgrade": 400, "stream": 400},
    }.get(site.transport, {"upgrade": 409, "stream": 400, "poll": 400, "post": 405, "delete": 400})
    client, _ = await site.connect()
    assert [status for status, _ in await answers(client, expected)] == list(expected.values())
    assert await client.invoke("Echo", "hi") == result("1", "hi")


async def test_a_lost_socket_cannot_be_resumed_by_another_transport(site):
    client, hub = await site.connect(stateful=True)
    client.vanish()
    await until(lambda: not hub.connection.transport)
    assert [status for status, _ in await answers(client, ["stream", "poll", "post", "delete"])] == [400, 400, 405, 400]


@each_transport
async def test_a_post_may_overtake_the_transport(site):
    client = await site.client().negotiate()
    assert (await client.request("POST", handshake() + encode("json", call("Echo", "hi", id="1")))).status == 200
    await client.open()
    assert [await client.receive(), await client.receive()] == [{}, result("1", "hi")]


async def test_a_fault_in_one_connections_timers_stops_no_others(site, caplog):
    broken, other = [site.endpoint.connections[(await site.client().negotiate()).token] for _ in range(2)]
    broken.second_passed = lambda: 1 / 0
    await site.wait(16)
    assert other.closed
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
