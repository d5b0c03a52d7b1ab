import json
import tracemalloc

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actionblocks_server.signalr.messages import Invocation, Kind, Message, Position, ProtocolError
from actionblocks_server.signalr.protocols.base import MAX_DEPTH, MAX_RECORD_BYTES
from actionblocks_server.signalr.protocols.json_protocol import JSON
from actionblocks_server.signalr.protocols.messagepack_protocol import MESSAGEPACK
from tests.signalr.codec import PING, PROTOCOLS, ack, call, encode, prefixed, sequence

PARSERS = {"json": JSON, "messagepack": MESSAGEPACK}
ERROR = "a protocol error"

each_protocol = pytest.mark.parametrize("protocol", PROTOCOLS)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(-1e9, 1e9) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
calls = st.builds(Invocation, st.just(1), st.none() | st.text(), st.text(), st.lists(values, max_size=3))
messages = calls | st.just(Message(6)) | st.builds(Position, st.sampled_from([8, 9]), st.integers(0, 2**63))
cuts = st.lists(st.floats(0, 1), max_size=8)


def read(protocol, data, cuts=()):
    """The messages in `data`, which arrives in pieces that end at those fractions of it."""
    parser, buffer, found = PARSERS[protocol], bytearray(), []
    ends = sorted(round(cut * len(data)) for cut in cuts)
    try:
        for start, end in zip([0, *ends], [*ends, len(data)], strict=True):
            buffer += data[start:end]
            while (record := parser.cut(buffer)) is not None:
                found.append(parser.parse(record))
    except ProtocolError:
        found.append(ERROR)
    return found


def encoded(protocol, message):
    if isinstance(message, Invocation):
        return encode(protocol, call(message.target, *message.arguments, id=message.id))
    return encode(protocol, PING if message.kind == 6 else {8: ack, 9: sequence}[message.kind](message.number))


def check_any_bytes(protocol, data, cuts):
    found = read(protocol, data)
    assert repr(read(protocol, data, cuts)) == repr(found)  # As text, because NaN equals nothing.
    for message in found:
        assert message is ERROR or isinstance(message, Message)
        if isinstance(message, Invocation):
            assert PARSERS[protocol].error(message.id or "", message.target).data


@each_protocol
@given(st.lists(messages, max_size=4), cuts)
def test_any_split_gives_the_same_messages(protocol, sent, cuts):
    assert read(protocol, b"".join(encoded(protocol, message) for message in sent), cuts) == sent


@each_protocol
@settings(max_examples=300)
@given(st.binary(), st.booleans(), cuts)
def test_any_bytes_give_messages_or_a_protocol_error(protocol, data, framed, cuts):
    if framed:
        data = data + b"\x1e" if protocol == "json" else prefixed(data)
    check_any_bytes(protocol, data, cuts)


@each_protocol
@settings(max_examples=200)
@given(messages, st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), min_size=1, max_size=3), cuts)
def test_a_damaged_message_gives_messages_or_a_protocol_error(protocol, message, damage, cuts):
    data = bytearray(encoded(protocol, message))
    for position, byte in damage:
        data[position % len(data)] = byte
    check_any_bytes(protocol, bytes(data), cuts)


def test_a_record_may_be_32_kb_with_its_framing(protocol):
    overhead = len(encode(protocol, call("Echo", "." * 30_000))) - 30_000
    largest, too_large = (encode(protocol, call("Echo", "." * (MAX_RECORD_BYTES - overhead + n))) for n in (0, 1))
    assert len(largest) == MAX_RECORD_BYTES
    assert [message.target for message in read(protocol, largest * 2)] == ["Echo", "Echo"]
    assert read(protocol, too_large) == read(protocol, too_large[:-1]) == [ERROR]


def test_nesting_has_the_same_limit_in_both_protocols(protocol):
    def nested(depth):
        return encode(protocol, call("Echo", json.loads("[" * (depth - 2) + "]" * (depth - 2))))

    assert read(protocol, nested(MAX_DEPTH)) != [ERROR]
    assert read(protocol, nested(MAX_DEPTH + 1)) == [ERROR]


@pytest.mark.parametrize(
    "record",
    [
        b"",
        b"[]",
        b"{}",
        b'{"type":"1"}',
        b'{"type":true}',
        b'{"type":6} {}',
        b'{"type":6,"text":"\xff"}',
        b'{"type":6,"number":NaN}',
        b'{"type":1,"target":"Echo"}',
        b'{"type":1,"arguments":[]}',
        b'{"type":1,"target":"Echo","arguments":{}}',
        b'{"type":1,"target":"Echo","arguments":[],"invocationId":1}',
        b'{"type":8}',
        b'{"type":9,"sequenceId":1.5}',
        pytest.param(b'{"type":%b}' % (b"9" * 5000), id="a huge number"),
        pytest.param(b"[" * 32_000, id="deep arrays"),
        pytest.param(b'{"a":' * 6000, id="deep objects"),
    ],
)
def test_bad_json(record):
    assert read("json", record + b"\x1e") == [ERROR]


@pytest.mark.parametrize(
    "value",
    [
        [],
        6,
        "6",
        {"type": 6},
        [True],
        [1, {}, None, "Echo"],
        [1, {}, 1, "Echo", []],
        [1, {}, None, b"Echo", []],
        [1, {}, None, "Echo", [{1: 2}]],
        [8],
        msgpack.ExtType(7, b""),
    ],
    ids=repr,
)
def test_bad_messagepack(value):
    assert read("messagepack", prefixed(msgpack.packb(value))) == [ERROR]


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(b"\xff\xff\x7f", id="2 MB announced"),
        pytest.param(b"\xff\xff\xff", id="too long before the prefix ends"),
        pytest.param(b"\x80" * 5, id="an endless prefix"),
        pytest.param(b"\x00", id="empty"),
        pytest.param(b"\x01\x91\x06", id="a prefix that is too short"),
        pytest.param(b"\x03\x91\x06\x06", id="a prefix that is too long"),
        pytest.param(prefixed(b"\xdd\xff\xff\xff\xff"), id="an array of four billion"),
        pytest.param(prefixed(b"\xdb\xff\xff\xff\xff"), id="a string of 4 GB"),
        pytest.param(prefixed(b"\xdc\x70\x00" * 1000 + b"\xc0" * 29_000), id="nested arrays that each claim the rest"),
        pytest.param(prefixed(b"\x91" * 32_000 + b"\xc0"), id="deep arrays"),
    ],
)
def test_false_lengths_are_refused_at_once_and_take_no_memory(data):
    tracemalloc.start()
    try:
        assert read("messagepack", data) == [ERROR]
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("stream_ids", [[], [[]]])
def test_a_messagepack_invocation_has_five_or_six_elements(stream_ids):
    data = prefixed(msgpack.packb([1, {"a": "header"}, "7", "Echo", ["hi"], *stream_ids]))
    assert read("messagepack", data) == [Invocation(Kind.INVOCATION, "7", "Echo", ["hi"])]


@pytest.mark.parametrize("size", [0, 118, 119, 16_373, 16_374, 3_000_000])
def test_length_prefixes_of_every_size_are_written(size):
    assert MESSAGEPACK.result("1", "." * size).data == prefixed(msgpack.packb([3, {}, "1", 3, "." * size]))
