"""What the hub protocols have in common."""

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any

from ..messages import Kind, Message, ProtocolError, Record

MAX_RECORD_BYTES = 32 * 1024
MAX_DEPTH = 64
_SHORT_RECORD_BYTES = 64
TOO_LONG = "The message is longer than 32 KB."
TOO_DEEP = f"The message is nested more than {MAX_DEPTH} levels deep."


class HubProtocol(ABC):
    name: str
    binary: bool
    ping: Record

    def __init__(self) -> None:
        self._parse_short = lru_cache(maxsize=256)(self.parse)

    def read(self, record: bytes) -> Message:
        """Most input is the same few short records, so their messages are shared, and must not be changed."""
        return self._parse_short(record) if len(record) <= _SHORT_RECORD_BYTES else self.parse(record)

    @abstractmethod
    def cut(self, buffer: bytearray) -> bytes | None:
        """Takes the first record off `buffer`, if all of it is there."""

    @abstractmethod
    def parse(self, record: bytes) -> Message: ...

    @abstractmethod
    def encode(self, value: object) -> bytes:
        """Encodes one argument for `invocation`."""

    @abstractmethod
    def invocation(self, target: str, *arguments: bytes) -> Record:
        """The arguments come encoded, so that callers can assemble them from cached parts."""

    @abstractmethod
    def result(self, invocation_id: str, value: object) -> Record: ...

    @abstractmethod
    def error(self, invocation_id: str, text: str) -> Record: ...

    @abstractmethod
    def close(self, error: str | None, allow_reconnect: bool) -> Record: ...

    @abstractmethod
    def position(self, kind: Kind, number: int) -> Record:
        """An Ack or a Sequence."""


def cut_at(separator: bytes, buffer: bytearray) -> bytes | None:
    """Takes the first record that ends in `separator` off `buffer`. An unfinished one fails once it is too long."""
    end = buffer.find(separator, 0, MAX_RECORD_BYTES)
    if end < 0:
        if len(buffer) >= MAX_RECORD_BYTES:
            raise ProtocolError(TOO_LONG)
        return None
    record = bytes(buffer[:end])
    del buffer[: end + 1]
    return record


def check_depth(value: Any) -> None:
    """The decoders have limits of their own, but those differ between Python versions."""
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [each.values() if type(each) is dict else each for each in level if type(each) in (dict, list)]
        if not containers:
            return
        level = [child for container in containers for child in container]
    raise ProtocolError(TOO_DEEP)
