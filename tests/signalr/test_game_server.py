"""The SignalR server with the game behind it, as a process."""

import asyncio
import sys

import pytest

from tests.signalr.codec import FAILED, call, encode, failure, prefixed
from tests.signalr.wire import CLIENTS, UPGRADE, WAYS, Socket
from tests.support import QUICK, Process

NEGOTIATE = "/hub/negotiate?negotiateVersion=1"
BAD_RECORDS = {
    "json": [b"[" * 32_000 + b"\x1e", b"." * 32_768],
    "messagepack": [prefixed(b"\x91" * 32_000), b"\xff\xff\xff\xff\x07"],
}


@pytest.fixture
async def connect():
    clients = []

    def start(port, transport="WebSockets", **options):
        clients.append(CLIENTS[transport](port, **options))
        return clients[-1].connect()

    yield start
    for client in clients:
        client.vanish()


async def status_of(port, method, target, headers=None):
    socket = await Socket.open(port)
    try:
        return (await socket.request(method, target, headers=headers)).status
    finally:
        socket.reset()


async def ways_in(port, headers=None):
    """The statuses of a negotiate, and of an upgrade without one."""
    negotiate = await status_of(port, "POST", NEGOTIATE, headers)
    return negotiate, await status_of(port, "GET", "/hub", UPGRADE | (headers or {}))


async def test_past_max_connections_new_ones_get_503(serve, connect):
    port = serve(MAX_CONNECTIONS=3).port
    clients = [await connect(port, transport) for transport in CLIENTS]
    assert await ways_in(port) == (503, 503)
    await clients[0].send({"type": 7})
    await clients[0].rest()
    assert await status_of(port, "POST", NEGOTIATE) == 200


async def test_past_max_per_address_that_address_gets_429(serve, connect):
    port = serve(MAX_PER_ADDRESS=2).port
    for address in "203.0.113.1", "203.0.113.1", "2001:db8::1", "2001:db8::2", "127.0.0.1", "127.0.0.1":
        await connect(port, headers={"X-Forwarded-For": address})
    for address in "203.0.113.1", "2001:db8::3":
        assert await ways_in(port, {"X-Forwarded-For": address}) == (429, 429)
    for address in "203.0.113.2", "2001:db8:0:1::1", "127.0.0.1":
        assert await ways_in(port, {"X-Forwarded-For": address}) == (200, 101)


async def test_bad_input_prints_no_traceback_and_no_token(serve, connect):
    server, tokens = serve(), []
    for transport, protocol in WAYS:
        for record in BAD_RECORDS[protocol]:
            client = await connect(server.port, transport, protocol=protocol)
            tokens.append(client.token)
            half_a_pair = encode(protocol, call("CreateLobby", "\ud83d" if protocol == "json" else "???", id="x"))
            await client.send_bytes(half_a_pair.replace(b"???", b"\xed\xa0\xbd"))
            assert await client.receive() == failure(
                "x", "Failed to invoke 'CreateLobby' due to an error on the server."
            )
            assert "error" in await client.invoke("SetGameSpeed", 10**400 if protocol == "json" else float("nan"))
            await client.send_bytes(record)
            assert await client.rest() == [FAILED]

    client = await connect(server.port)
    tokens.append(client.token)
    for change in {"Sec-WebSocket-Key": "?"}, {"Sec-WebSocket-Version": 1}, {"Content-Length": 5}, {"Bad Name": 1}:
        assert (await client.request("GET", headers=UPGRADE | change)).status == 400
    for method in "GET", "POST":
        assert (await client.request(method, headers=UPGRADE, target=f"{client.url}&é")).status == 400
    assert (await client.request("POST", headers=UPGRADE)).status in (400, 405)
    assert "result" in await client.invoke("GetItems")

    server.kill()
    assert "Traceback" not in server.output
    assert not [token for token in tokens if token in server.output]


@pytest.mark.parametrize("loop", ["auto", "asyncio"])
async def test_a_match_under_plain_uvicorn(connect, loop):
    command = ["-m", "uvicorn", "--factory", "actionblocks_server.app:create_app", "--port", "0", "--loop"]
    server = Process(sys.executable, *command, loop, env=QUICK)
    try:
        port = int(server.expect(r"running on http://\S+:(\d+)")[1])
        host = await connect(port, protocol="messagepack", stateful=True)
        code = (await host.invoke("CreateLobby", "Host"))["result"]["lobby"]["code"]
        guests = [await connect(port, transport) for transport in CLIENTS]
        for guest in guests:
            await guest.invoke("JoinLobby", code, "Guest")
        await host.invoke("StartGame")
        await asyncio.gather(*(until_phase(client, "running") for client in [host, *guests]))
        host.vanish()
        await host.open()
        assert await host.receive() == {"type": 9, "sequenceId": 1}
        for guest in guests:
            await guest.send(*[call("Input", "HardDrop")] * 40)
        state = await until_phase(host, "finished")
        assert state["winnerId"] == state["players"][0]["id"]
    finally:
        server.kill()
    assert "Traceback" not in server.output


async def until_phase(client, phase):
    while True:
        message = await client.receive()
        if message.get("target") == "MatchState" and message["arguments"][0]["phase"] == phase:
            return message["arguments"][0]
