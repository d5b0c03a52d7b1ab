"""The messages of the hub protocol, whatever their encoding."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any


class ProtocolError(Exception):
    """The client sent something after which its stream cannot be trusted."""


class Kind(IntEnum):
    INVOCATION = 1
    STREAM_ITEM = 2
    COMPLETION = 3
    STREAM_INVOCATION = 4
    CANCEL = 5
    PING = 6
    CLOSE = 7
    ACK = 8
    SEQUENCE = 9


INVOCATIONS = frozenset({Kind.INVOCATION, Kind.STREAM_INVOCATION})
NUMBERED = INVOCATIONS | {Kind.STREAM_ITEM, Kind.COMPLETION, Kind.CANCEL}
ABOUT_NUMBERS = frozenset({Kind.ACK, Kind.SEQUENCE})


@dataclass(slots=True)
class Message:
    """A message from a client. Its kind may be one that we do not know."""

    kind: int


@dataclass(slots=True)
class Invocation(Message):
    id: str | None
    target: str
    arguments: list[Any]


@dataclass(slots=True)
class Position(Message):
    """An Ack or a Sequence."""

    number: int


def checked_message(kind: object, invocation_id: object, target: object, arguments: object, number: object) -> Message:
    """Makes a message of the fields that a protocol found, of which only those of its kind matter."""
    if type(kind) is not int:
        raise ProtocolError("The message has no type.")
    if kind in INVOCATIONS:
        if type(target) is not str or type(arguments) is not list:
            raise ProtocolError("An invocation needs a target and arguments.")
        if invocation_id is not None and type(invocation_id) is not str:
            raise ProtocolError("An invocation id must be a string.")
        return Invocation(kind, invocation_id, target, arguments)
    if kind in ABOUT_NUMBERS:
        if type(number) is not int:
            raise ProtocolError("A sequence id must be an integer.")
        return Position(kind, number)
    return Message(kind)


class Record:
    """An encoded message to clients."""

    __slots__ = ("binary", "data", "frame")

    def __init__(self, data: bytes, binary: bool = False) -> None:
        self.data = data
        self.binary = binary
        self.frame: bytes | None = None  # Its WebSocket frame, made for the first recipient and kept for the rest.
