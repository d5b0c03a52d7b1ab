"""Our short cuts for WebSocket frames agree with the `websockets` library."""

import pytest
from websockets.frames import Frame, Opcode

from actionblocks_server.signalr.messages import Record
from actionblocks_server.signalr.transports.frames import client_frame_size, frame_of, lone_payload
from tests.signalr.codec import call, encode, result
from tests.signalr.wire import frame

LENGTHS = [0, 1, 125, 126, 2**16 - 1, 2**16]


@pytest.fixture
def transport():
    return "direct"


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("opcode", [Opcode.TEXT, Opcode.BINARY])
def test_whole_frames(opcode, length):
    data = b"." * length
    theirs = Frame(opcode, data)
    assert frame_of(Record(data, binary=opcode == Opcode.BINARY)) == theirs.serialize(mask=False)
    assert client_frame_size(length) == len(theirs.serialize(mask=True))
    assert lone_payload(theirs.serialize(mask=True)) == (data if length <= 125 else None)


@pytest.mark.parametrize(
    "data",
    [
        frame(b"hello")[:-1],
        frame(b"hello") + b"\x81",
        frame(b"hello", fin=False),
        frame(b"hello", Opcode.PING),
        Frame(Opcode.TEXT, b"hello").serialize(mask=False),
    ],
    ids=["short", "long", "fragment", "ping", "unmasked"],
)
def test_anything_else_is_left_to_the_library(data):
    assert lone_payload(data) is None


async def test_bytes_that_look_like_a_frame_are_not_one_inside_another(site):
    client, hub = await site.connect(protocol="messagepack")
    decoy = frame(b"hello")
    payload = encode("messagepack", call("Echo", "hi", id="1"), call("Ignored", decoy))
    head = bytes([0x82, 0x80 | len(payload), 0, 0, 0, 0])  # Masked with zeros, so the decoy shows on the wire.
    socket = hub.connection.transport
    for piece in (head + payload).partition(decoy):
        socket.data_received(piece)
    assert await client.receive() == result("1", "hi")
    assert await client.invoke("Echo", "again") == result("1", "again")
