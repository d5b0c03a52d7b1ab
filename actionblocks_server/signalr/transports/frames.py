"""The frames that a match consists of, made and read directly: the `websockets` library takes far longer."""

import struct

from websockets.frames import apply_mask  # type: ignore[attr-defined]

from ..messages import Record

_WHOLE_TEXT, _WHOLE_BINARY = 0x81, 0x82
_MASKED = 0x80
_SHORT = 125  # The longest payload whose length fits the second byte.
_CLIENT_HEAD_BYTES = 6


def frame_of(record: Record) -> bytes:
    first, length = _WHOLE_BINARY if record.binary else _WHOLE_TEXT, len(record.data)
    if length <= _SHORT:
        return struct.pack("!BB", first, length) + record.data
    if length < 2**16:
        return struct.pack("!BBH", first, 126, length) + record.data
    return struct.pack("!BBQ", first, 127, length) + record.data


def lone_payload(data: bytes) -> bytes | None:
    """The message in `data`, if that is exactly one short frame from a client."""
    length = len(data) - _CLIENT_HEAD_BYTES
    if 0 <= length <= _SHORT and data[1] == _MASKED | length and data[0] in (_WHOLE_TEXT, _WHOLE_BINARY):
        return apply_mask(data[_CLIENT_HEAD_BYTES:], data[2:_CLIENT_HEAD_BYTES])
    return None


def client_frame_size(length: int) -> int:
    """The fewest bytes in which a client can send a payload."""
    return _CLIENT_HEAD_BYTES + length + (0 if length <= _SHORT else 2 if length < 2**16 else 8)
