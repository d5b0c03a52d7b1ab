"""The lines that clients send, and how they are checked."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, StrictInt, ValidationError

from ..signalr.messages import Record
from .envelopes import PUSH, Envelopes

DOMAINS = ("lobby", "match", "items", "settings", "all")

Model = TypeVar("Model", bound=BaseModel)


class BadRequest(Exception):
    """Its text tells the client what to change."""


class Request(BaseModel):
    type: Literal["hello", "query", "command"]
    domain: object = None
    request_id: StrictInt
    payload: dict[str, Any] | None = None
    player_id: object = None


def checked(model: type[Model], fields: Mapping[str, Any]) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        name = problem["loc"][0]
        if problem["type"] == "missing":
            raise BadRequest(f"{name} is missing.") from None
        cause = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
        raise BadRequest(f"{name} {cause}.") from None


def refusal(envelopes: Envelopes, message: str, line: bytes, fields: Mapping[str, Any]) -> Record:
    """The error for a line that held `fields`, however little sense they make."""
    kind, domain, request_id = fields.get("type"), fields.get("domain"), fields.get("request_id")
    # Errors end up in logs and bug reports, where the server's token must not.
    holds_token = kind == "hello" or (kind != "command" and b'"token"' in line)
    return envelopes.error(
        message,
        str(domain) if domain in DOMAINS else "all",
        request_id if type(request_id) is int else PUSH,
        # The bytes themselves, because not all that can be decoded can be encoded again. Some readers split at \r.
        b"null" if holds_token else line.replace(b"\r", b" "),
    )
