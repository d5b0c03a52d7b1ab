"""The MessagePack hub protocol: arrays that each follow their length, written seven bits to a byte."""

import msgpack

from ..messages import INVOCATIONS, Kind, Message, ProtocolError, Record, checked_message
from .base import MAX_DEPTH, MAX_RECORD_BYTES, TOO_LONG, HubProtocol, check_depth

_MAX_PREFIX_BYTES = 5
_MORE = 0x80
_FAILED, _RETURNED = 1, 3
_INVOCATION_HEAD = b"\x96\x01\x80\xc0"  # An array of six: the kind, no headers, no id...
_NO_STREAMS = b"\x90"

# Broken text survives decoding, so that it fails one call and not the connection.
_TEXT_ERRORS = "surrogateescape"
_packer = msgpack.Packer(unicode_errors=_TEXT_ERRORS)


def _prefixed(body: bytes) -> Record:
    prefix = bytearray()
    length = len(body)
    while length >= _MORE:
        prefix.append(length % _MORE | _MORE)
        length >>= 7
    prefix.append(length)
    return Record(bytes(prefix) + body, binary=True)


def _record(*fields: object) -> Record:
    return _prefixed(_packer.pack(fields))


def _unpack(record: bytes) -> object:
    could_be_deep = len(record) > MAX_DEPTH
    try:
        if could_be_deep:
            # Decoding allocates what nested arrays claim to hold. Skipping checks those claims at no cost.
            scout = msgpack.Unpacker(max_buffer_size=len(record))
            scout.feed(record)
            scout.skip()
        value = msgpack.unpackb(record, unicode_errors=_TEXT_ERRORS)
    except (ValueError, msgpack.UnpackException):
        raise ProtocolError("The message is not valid MessagePack.") from None
    if could_be_deep:
        check_depth(value)
    return value


class MessagePackProtocol(HubProtocol):
    name = "messagepack"
    binary = True
    ping = _record(Kind.PING)

    def cut(self, buffer: bytearray) -> bytes | None:
        length = 0
        for start, byte in enumerate(buffer[:_MAX_PREFIX_BYTES], 1):
            length |= byte % _MORE << 7 * (start - 1)
            end = start + length
            if end > MAX_RECORD_BYTES or (byte & _MORE and start == _MAX_PREFIX_BYTES):
                raise ProtocolError(TOO_LONG)
            if not byte & _MORE:
                if len(buffer) < end:
                    break
                record = bytes(buffer[start:end])
                del buffer[:end]
                return record
        return None

    def parse(self, record: bytes) -> Message:
        match _unpack(record):
            case [int(kind), dict(), invocation_id, target, arguments, *_] if kind in INVOCATIONS:
                return checked_message(kind, invocation_id, target, arguments, None)
            case list([kind, *rest]):  # Not just any sequence: an extension value is decoded as a tuple.
                return checked_message(kind, None, None, None, rest[0] if rest else None)
        raise ProtocolError("The message is not an array that starts with its type.")

    def encode(self, value: object) -> bytes:
        return _packer.pack(value)

    def invocation(self, target: str, *arguments: bytes) -> Record:
        count = _packer.pack_array_header(len(arguments))
        return _prefixed(b"".join((_INVOCATION_HEAD, _packer.pack(target), count, *arguments, _NO_STREAMS)))

    def result(self, invocation_id: str, value: object) -> Record:
        return _record(Kind.COMPLETION, {}, invocation_id, _RETURNED, value)

    def error(self, invocation_id: str, text: str) -> Record:
        return _record(Kind.COMPLETION, {}, invocation_id, _FAILED, text)

    def close(self, error: str | None, allow_reconnect: bool) -> Record:
        return _record(Kind.CLOSE, error, allow_reconnect)

    def position(self, kind: Kind, number: int) -> Record:
        return _record(kind, number)


MESSAGEPACK = MessagePackProtocol()
