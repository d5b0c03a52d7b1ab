"""A client's side of both hub protocols. Messages are dicts in the JSON protocol's shape, whichever is on the wire."""

import json

import msgpack

PROTOCOLS = ("json", "messagepack")
PING = {"type": 6}
CLOSE = {"type": 7}
FAILED = {"type": 7, "error": "Connection closed with an error.", "allowReconnect": True}


def call(target, *arguments, id=None):
    return {"type": 1, "target": target, "arguments": list(arguments)} | ({} if id is None else {"invocationId": id})


def result(id, value):
    return {"type": 3, "invocationId": id, "result": value}


def failure(id, text):
    return {"type": 3, "invocationId": id, "error": text}


def ack(number):
    return {"type": 8, "sequenceId": number}


def sequence(number):
    return {"type": 9, "sequenceId": number}


def handshake(protocol="json", version=2):
    return encode("json", {"protocol": protocol, "version": version})


def prefixed(body):
    groups = [len(body) >> shift & 0x7F for shift in range(0, len(body).bit_length() or 1, 7)]
    return bytes([group | 0x80 for group in groups[:-1]] + groups[-1:]) + body


def encode(protocol, *messages):
    if protocol == "json":
        return b"".join(json.dumps(message).encode() + b"\x1e" for message in messages)
    return b"".join(prefixed(msgpack.packb(_as_array(message))) for message in messages)


def _as_array(message):
    if "target" in message:
        return [message["type"], {}, message.get("invocationId"), message["target"], message["arguments"]]
    return list(message.values())


def _as_dict(array):
    match array:
        case [1, {}, None, target, arguments, []]:
            return call(target, *arguments)
        case [3, {}, id, 3, value]:
            return result(id, value)
        case [3, {}, id, 1, text]:
            return failure(id, text)
        case [6]:
            return PING
        case [7, None, False]:
            return CLOSE
        case [7, error, allow_reconnect]:
            return {"type": 7, "error": error, "allowReconnect": allow_reconnect}
        case [8 | 9 as kind, number]:
            return {"type": kind, "sequenceId": number}
    raise AssertionError(f"not a message: {array}")


class Decoder:
    """The answer to the handshake is JSON in either protocol."""

    def __init__(self, protocol):
        self._protocol = protocol
        self._next_protocol = "json"

    def decode(self, data):
        """`data` must hold whole records, as the official client demands."""
        messages = []
        while data:
            if self._next_protocol == "json":
                record, data = data.split(b"\x1e", 1)
                messages.append(json.loads(record))
            else:
                start = next(index for index, byte in enumerate(data, 1) if byte < 0x80)
                end = start + sum((byte & 0x7F) << 7 * index for index, byte in enumerate(data[:start]))
                messages.append(_as_dict(msgpack.unpackb(data[start:end], unicode_errors="replace")))
                data = data[end:]
            self._next_protocol = self._protocol
        return messages
