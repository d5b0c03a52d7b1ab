"""Fuzzes one hub protocol with atheris (`pip install atheris`). Further arguments go to libFuzzer.

    python benchmarks/fuzz_parsers.py json -max_total_time=600
    python benchmarks/fuzz_parsers.py messagepack -max_total_time=600

Any bytes must give messages or a protocol error, however they are split, and what is echoed must be encodable.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris
import msgpack

with atheris.instrument_imports(include=["actionblocks_server"]):
    from actionblocks_server.signalr.messages import Invocation, ProtocolError
    from actionblocks_server.signalr.protocols import handshake
    from actionblocks_server.signalr.protocols.base import MAX_RECORD_BYTES, HubProtocol
    from actionblocks_server.signalr.protocols.json_protocol import JSON
    from actionblocks_server.signalr.protocols.messagepack_protocol import MESSAGEPACK

# The decoders are C code, in which the fuzzer sees no branches, so it starts from one sample of each shape.
JSON_SEEDS = [
    b'{"protocol":"json","version":1}',
    b'{"type":1,"invocationId":"\\ud83d","target":"Input","arguments":["\xc3\xa9",-1.5e3,null,true,{"a":[]}]}',
    b'{"type":4,"target":"","arguments":%b}' % (b"[" * 63 + b"]" * 63),
    b'{"type":6}\x1e{"type":8,"sequenceId":3}',
]
MESSAGEPACK_SEEDS = [
    [1, {"a": "b"}, "1", "Input", ["é", -1.5, None, True, b"", {"a": []}, 2**63], []],
    [4, {}, None, "x" * 40, [msgpack.Timestamp(2**40, 1), msgpack.Timestamp(1), msgpack.ExtType(1, b"abc")]],
    [7, None],
    [9, 3],
]
SEEDS = {
    JSON: [seed + b"\x1e" for seed in JSON_SEEDS],
    MESSAGEPACK: [bytes([len(body)]) + body for body in map(msgpack.packb, MESSAGEPACK_SEEDS)],
}


def read(protocol: HubProtocol, pieces: list[bytes]) -> list[bytes | None]:
    """The records that were accepted, and None for a protocol error."""
    buffer = bytearray()
    records: list[bytes | None] = []
    try:
        for piece in pieces:
            buffer += piece
            while (record := protocol.cut(buffer)) is not None:
                shake_hands(record)
                if isinstance(call := protocol.parse(record), Invocation):
                    protocol.error(call.id or "", call.target)
                records.append(record)
            assert len(buffer) < MAX_RECORD_BYTES
    except ProtocolError:
        records.append(None)
    return records


def shake_hands(record: bytes) -> None:
    try:
        handshake.read_request(record, binary_allowed=True)
    except handshake.HandshakeError as error:
        handshake.refusal(str(error))


def main() -> None:
    protocol = {each.name: each for each in SEEDS}[sys.argv[1]]

    def check(data: bytes) -> None:
        middle = sum(data[-2:]) % (len(data) + 1)
        assert read(protocol, [data]) == read(protocol, [data[:middle], data[middle:]])
        with suppress(ProtocolError):  # Few mutations keep a length prefix true, so try without the framing too.
            protocol.parse(data[1:] if protocol.binary else data)

    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[protocol]):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], corpus, f"-max_len={MAX_RECORD_BYTES + 100}", *sys.argv[2:]], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
