"""The JSON hub protocol: objects that each end in a record separator."""

import json
from typing import Any, NoReturn

from ..messages import Kind, Message, ProtocolError, Record, checked_message
from .base import MAX_DEPTH, TOO_DEEP, HubProtocol, check_depth, cut_at

SEPARATOR = b"\x1e"


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


# Not orjson: it refuses half a surrogate pair, which must fail one call at most, and may be echoed in an id.
_decode = json.JSONDecoder(parse_constant=_refuse_constant).decode
_encode = json.JSONEncoder(separators=(",", ":")).encode


def read_object(record: bytes) -> dict[str, Any]:
    try:
        value = _decode(record.decode())
    except RecursionError:
        raise ProtocolError(TOO_DEEP) from None
    except ValueError as error:
        raise ProtocolError(f"The message is not valid JSON: {error}.") from None
    if type(value) is not dict:
        raise ProtocolError("The message is not a JSON object.")
    if len(record) > 2 * MAX_DEPTH:  # Each level takes two brackets.
        check_depth(value)
    return value


def _record(fields: dict[str, object]) -> Record:
    return Record(_encode(fields).encode() + SEPARATOR)


class JsonProtocol(HubProtocol):
    name = "json"
    binary = False
    ping = _record({"type": Kind.PING})

    def cut(self, buffer: bytearray) -> bytes | None:
        return cut_at(SEPARATOR, buffer)

    def parse(self, record: bytes) -> Message:
        get = read_object(record).get
        return checked_message(get("type"), get("invocationId"), get("target"), get("arguments"), get("sequenceId"))

    def encode(self, value: object) -> bytes:
        return _encode(value).encode()

    def invocation(self, target: str, *arguments: bytes) -> Record:
        return Record(b'{"type":1,"target":"%b","arguments":[%b]}\x1e' % (target.encode(), b",".join(arguments)))

    def result(self, invocation_id: str, value: object) -> Record:
        return _record({"type": Kind.COMPLETION, "invocationId": invocation_id, "result": value})

    def error(self, invocation_id: str, text: str) -> Record:
        return _record({"type": Kind.COMPLETION, "invocationId": invocation_id, "error": text})

    def close(self, error: str | None, allow_reconnect: bool) -> Record:
        fields: dict[str, object] = {"type": Kind.CLOSE}
        if error:
            fields["error"] = error
        if allow_reconnect:
            fields["allowReconnect"] = True
        return _record(fields)

    def position(self, kind: Kind, number: int) -> Record:
        return _record({"type": kind, "sequenceId": number})


JSON = JsonProtocol()
