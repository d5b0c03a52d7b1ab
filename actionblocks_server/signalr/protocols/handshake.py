"""The first record of a connection. It is always JSON, and chooses the protocol for the rest."""

from ..messages import ProtocolError, Record
from .base import HubProtocol
from .json_protocol import JSON, SEPARATOR, read_object
from .messagepack_protocol import MESSAGEPACK

STATEFUL_VERSION = 2
CANCELED = "Handshake was canceled."
_MALFORMED = "An unexpected error occurred during connection handshake."
_PROTOCOLS = {protocol.name: protocol for protocol in (JSON, MESSAGEPACK)}


class HandshakeError(Exception):
    """Its text goes to the client."""


def read_request(record: bytes, binary_allowed: bool) -> tuple[HubProtocol, int]:
    """The protocol and the version that the client asks for."""
    try:
        request = read_object(record)
    except ProtocolError:
        raise HandshakeError(_MALFORMED) from None
    name, version = request.get("protocol"), request.get("version")
    if type(name) is not str or type(version) is not int:
        raise HandshakeError(_MALFORMED)
    protocol = _PROTOCOLS.get(name.lower())
    if protocol is None:
        raise HandshakeError(f"The protocol '{name}' is not supported.")
    if not 0 <= version <= STATEFUL_VERSION:
        raise HandshakeError(f"The server does not support version {version} of the '{name}' protocol.")
    if protocol.binary and not binary_allowed:
        raise HandshakeError(
            f"Cannot use the '{name}' protocol on the current transport. "
            "The transport does not support 'Binary' transfer format."
        )
    return protocol, version


def acceptance(protocol: HubProtocol) -> Record:
    return Record(b"{}" + SEPARATOR, protocol.binary)


def refusal(error: str) -> Record:
    return Record(JSON.encode({"error": error}) + SEPARATOR)
