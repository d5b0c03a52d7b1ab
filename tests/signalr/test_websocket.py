import asyncio
import tracemalloc

import pytest
from websockets.frames import Opcode

from actionblocks_server.signalr.transports.base import MAX_MESSAGE_BYTES
from tests.signalr.codec import CLOSE, FAILED, ack, call, encode, result, sequence
from tests.signalr.site import WEBSOCKETS, until
from tests.signalr.toy import Scene
from tests.signalr.wire import close_frame, frame
from tests.support import PATIENCE

FLOODS = {
    "empty": frame(b""),
    "tiny": frame(b" "),
    "pings": frame(b"", Opcode.PING),
    "pongs": frame(b"", Opcode.PONG),
    "records": frame(b'{"type":6}\x1e'),
}

# uvicorn's own protocol parses all that one read brings, and logs broken text.
ours_only = pytest.mark.parametrize("transport", ["direct", "relayed"])


@pytest.fixture(params=WEBSOCKETS)
def transport(request):
    return request.param


async def test_each_record_has_a_frame_of_its_own_of_the_protocols_kind(site, protocol):
    client, _ = await site.connect(protocol=protocol)
    await client.send(call("Note", 1, id="1"), call("Note", 2, id="2"))
    opcodes = [(await client.receive_frame())[0] for _ in range(2)]
    assert opcodes == [Opcode.TEXT if protocol == "json" else Opcode.BINARY] * 2


async def test_a_ping_is_answered_even_between_fragments(site):
    client, _ = await site.connect()
    data = encode("json", call("Echo", "hi", id="1"))
    client.downstream.writer.write(frame(data[:9], Opcode.TEXT, fin=False) + frame(b"there?", Opcode.PING))
    assert await client.receive_frame() == (Opcode.PONG, b"there?")
    client.downstream.writer.write(frame(data[9:], Opcode.CONT))
    assert await client.receive() == result("1", "hi")


async def test_the_server_closes_with_1000(site):
    client, _ = await site.connect()
    await client.send(CLOSE)
    assert (await client.rest(), client.close_code) == ([CLOSE], 1000)
    client.downstream.writer.write(close_frame())
    assert await client.downstream.reader.read() == b""


@pytest.mark.parametrize("last", [CLOSE, {"type": "bad"}, call("Note", 2)], ids=["close", "error", "call"])
async def test_a_last_record_and_a_close_frame_in_one_read(site, last):
    client, hub = await site.connect(stateful=True)
    ping = frame(b"", Opcode.PING)
    client.downstream.writer.write(frame(encode("json", call("Note", 1), last)) + ping + close_frame() + ping)
    await client.rest()
    await until(lambda: hub.disconnects)
    assert (client.close_code, hub.notes) == (1000, [1, *last.get("arguments", [])])


@pytest.mark.parametrize("code", [None, 1001, 4000])
async def test_any_close_frame_ends_a_stateful_connection_at_once(site, code):
    client, hub = await site.connect(stateful=True)
    client.downstream.writer.write(close_frame(code))
    await until(lambda: hub.disconnects)


async def test_a_message_over_1_mb_is_closed_with_1009(site):
    client, hub = await site.connect(stateful=True)
    await client.send_bytes(encode("json", call("Note", 1)).rjust(MAX_MESSAGE_BYTES + 1))
    assert (await client.rest(), client.close_code, hub.notes) == ([], 1009, [])
    await until(lambda: hub.disconnects)


@pytest.mark.parametrize(
    "data", [b"\x81\x01x", b"\x8f\x80mask", frame(b"", Opcode.CONT)], ids=["mask", "opcode", "order"]
)
async def test_a_broken_frame_in_the_middle_of_a_match_is_closed_with_1002(site, data):
    client, hub = await site.connect()
    client.downstream.writer.write(data)
    async with asyncio.timeout(PATIENCE):
        while not hub.disconnects:
            hub.show(Scene(1))
            await asyncio.sleep(0)
    await client.rest()
    assert client.close_code == 1002


@ours_only
async def test_broken_text_is_a_protocol_error(site):
    client, _ = await site.connect()
    client.downstream.writer.write(frame(b'{"type":6,"a":"\xed\xa0\xbd"}\x1e', Opcode.TEXT))
    assert await client.rest() == [FAILED]


@ours_only
@pytest.mark.parametrize("kind", FLOODS)
async def test_a_flood_of_frames_is_left_in_the_socket(site, kind):
    flooder, hub = await site.connect()
    other, _ = await site.connect()
    flooder.downstream.writer.write(FLOODS[kind] * 30_000 + frame(encode("json", call("Note", 1))))
    await until(lambda: hub.connection.inbox.paused)
    for _ in range(50):
        assert (await other.invoke("Echo", "hi"))["result"] == "hi"
    assert not hub.notes
    assert not hub.connection.closed


@ours_only
async def test_a_flood_after_the_close_is_discarded(site):
    client, _ = await site.connect()
    await client.send(CLOSE)
    await client.rest()
    pings = frame(b"." * 125, Opcode.PING) * 500
    tracemalloc.start()
    try:
        for _ in range(200):
            client.downstream.writer.write(pings)
            await client.downstream.writer.drain()
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("old_socket", ["lost", "still open"])
async def test_a_stateful_connection_is_resumed(site, protocol, old_socket):
    client, hub = await site.connect(protocol=protocol, stateful=True)
    old = client.downstream
    await client.invoke("Note", 1)
    await client.send(ack(1))
    await client.invoke("Note", 2)
    if old_socket == "lost":
        client.vanish()
        await until(lambda: not hub.connection.transport)
        await site.wait(15)

    await client.open()
    await client.send(sequence(2), call("Note", 2, id="2"), call("Note", 3, id="3"))
    assert [await client.receive() for _ in range(3)] == [sequence(2), result("2", None), result("3", None)]
    if old_socket == "still open":
        old.writer.write(frame(encode(protocol, call("Note", 99))) + close_frame())
        assert await old.reader.read() == b"\x88\x02\x03\xe8"
    await client.send(call("Note", 4), CLOSE)
    assert await client.rest() == [CLOSE]
    assert hub.notes == [1, 2, 3, 4]


async def test_a_full_buffer_is_sent_again_in_order(site):
    client, hub = await site.connect(stateful=True)
    for number in range(300):
        hub.show(Scene(number, (number,), padding=10_000))
        if number < 200:
            await client.receive()
    client.vanish()
    await client.open()
    assert await client.receive() == sequence(1)
    events, count = [], 0
    while len(events) < 300:
        events += (await client.receive())["arguments"][1]
        await client.send(ack(count := count + 1))
    assert events == list(range(300))
