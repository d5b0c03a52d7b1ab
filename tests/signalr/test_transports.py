"""What holds on every transport."""

import asyncio

import pytest

from actionblocks_server.signalr.inbox import BURST
from actionblocks_server.signalr.outbox import MAX_UNSENT_BYTES
from actionblocks_server.signalr.transports.base import MAX_MESSAGE_BYTES
from tests.signalr.codec import CLOSE, FAILED, PING, call, encode, result
from tests.signalr.site import TRANSPORTS, until
from tests.signalr.toy import Scene

SCENE_BYTES = 20_000


@pytest.mark.parametrize(
    ("transport", "protocol"),
    [(each, "json") for each in TRANSPORTS] + [(each, "messagepack") for each in TRANSPORTS if "Events" not in each],
)
async def test_input_is_one_stream_that_may_be_cut_anywhere(site, protocol):
    client, hub = await site.connect(protocol=protocol)
    data = encode(protocol, call("Echo", "é\n😀", id="1"), call("Note", 1)).replace(b"\\u00e9", "é".encode())
    for byte in data:
        await client.send_bytes(bytes([byte]))
    await client.send(CLOSE)
    assert await client.rest() == [result("1", "é\n😀"), CLOSE]
    assert hub.notes == [1]


async def test_a_protocol_error_gets_a_close_record_and_ends_the_connection(site):
    client, hub = await site.connect()
    await client.send_bytes(b"\xff\x1e")
    assert await client.rest() == [FAILED]
    assert (await client.request("POST")).status == 404
    assert hub.disconnects == 1


async def test_a_refused_handshake_is_told_why(site):
    client = await site.client().negotiate()
    await client.open()
    await client.send({"protocol": "xml", "version": 1})
    assert await client.rest() == [{"error": "The protocol 'xml' is not supported."}]


async def test_a_message_of_1_mb_is_read(site):
    client, hub = await site.connect()
    record = encode("json", call("Note", 1))
    await client.send_bytes(record.rjust(MAX_MESSAGE_BYTES // 64) * 64)
    await client.invoke("Note", 2)
    assert hub.notes == [1] * 64 + [2]


async def test_a_flood_is_slowed_and_none_of_it_is_lost(site):
    client, hub = await site.connect()
    numbers = list(range(BURST + 50))
    await client.send(*(call("Note", number) for number in numbers[:-1]))
    await client.invoke("Note", numbers[-1])
    assert hub.notes == numbers


async def test_a_client_that_vanishes_is_disconnected(site):
    client, hub = await site.connect()
    client.vanish()
    if site.transport == "LongPolling":
        await site.wait(15)
        assert not hub.disconnects
        await site.wait(1)
    await until(lambda: hub.disconnects)


async def test_stopping_tells_every_client(site):
    client, _ = await site.connect()
    site.endpoint.close_all("Restarting.")
    assert site.endpoint.polls_outstanding == (site.transport == "LongPolling")
    assert await client.rest() == [{"type": 7, "error": "Restarting.", "allowReconnect": True}]
    assert not site.endpoint.polls_outstanding


async def stall(site, hub):
    """Shows scenes to a client that does not read, until the last 100 have all had to wait. Returns their number."""
    shown = in_a_row = 0
    while in_a_row < 100:
        assert shown < 2000, "the server never noticed"
        replaced = site.traffic.states_replaced
        hub.show(Scene(shown, (shown,), padding=SCENE_BYTES))
        shown += 1
        in_a_row = in_a_row + 1 if site.traffic.states_replaced > replaced else 0
        await asyncio.sleep(0)
    return shown


async def test_a_client_that_stops_reading_delays_nobody_and_wakes_to_the_present(site):
    sleeper, hub = await site.connect()
    other, _ = await site.connect()
    shown = await stall(site, hub)
    assert await other.invoke("Echo", "hi") == result("1", "hi")
    assert sum(socket.transport.get_write_buffer_size() for socket in site.sockets) < MAX_UNSENT_BYTES / 4

    scenes = []
    while not scenes or scenes[-1][0] < shown - 1:
        scenes.append((await sleeper.receive())["arguments"])
    assert [event for _, events, _ in scenes for event in events] == list(range(shown))
    assert len(scenes) <= shown - 100


async def test_a_client_that_never_reads_again_is_closed(site):
    _, hub = await site.connect()
    await stall(site, hub)
    await site.wait(15 if site.transport == "LongPolling" else 30)
    assert not hub.disconnects
    for number in range(100):  # More than one second, since the kernel may yet take a little, which is progress.
        hub.show(Scene(number, padding=10 * SCENE_BYTES))
        await site.wait(1)
    assert hub.disconnects == 1


async def test_a_client_that_is_1_mb_behind_is_closed(site):
    _, hub = await site.connect()
    await stall(site, hub)
    for _ in range(2 * MAX_UNSENT_BYTES // SCENE_BYTES):
        hub.connection.push("Note", "." * SCENE_BYTES)
    await until(lambda: hub.disconnects)


@pytest.mark.parametrize("transport", [each for each in TRANSPORTS if each != "LongPolling"])
async def test_pings_and_the_client_timeout(site):
    client, _ = await site.connect()
    await client.send(PING)
    await client.invoke("Note", 1)
    await site.wait(31)
    assert await client.rest() == [PING, FAILED]
