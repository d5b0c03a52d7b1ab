"""One player's share of a snapshot. Nothing here ever changes, so each encoding is made at most once."""

from typing import Generic, TypeVar

import msgpack
import orjson

from .deltas import Patch, difference
from .payloads import PlayerMotion, PlayerStanding, PlayerState

Fields = TypeVar("Fields")

_packer = msgpack.Packer()


class Part(Generic[Fields]):
    """Starts as fields or, if it came from another node, as JSON. The other form is made when it is asked for."""

    __slots__ = ("_fields", "_json")

    def __init__(self, fields: Fields | None = None, json: bytes = b"") -> None:
        self._fields = fields
        self._json = json

    def fields(self) -> Fields:
        self._fields = fields = self._fields or orjson.loads(self._json)
        return fields

    def json(self) -> bytes:
        self._json = self._json or orjson.dumps(self._fields)
        return self._json


class Fragment:
    __slots__ = ("known_json", "known_messagepack", "motion", "standing")

    def __init__(self, standing: Part[PlayerStanding], motion: Part[PlayerMotion]) -> None:
        self.standing = standing  # The same object as in the fragment before, after a mere move.
        self.motion = motion
        self.known_json = self.known_messagepack = b""  # For a snapshot to read without a call.

    @property
    def state(self) -> PlayerState:
        return {**self.standing.fields(), **self.motion.fields()}

    def json(self) -> bytes:
        self.known_json = b"%b,%b" % (self.standing.json()[:-1], self.motion.json()[1:])
        return self.known_json

    def messagepack(self) -> bytes:
        self.known_messagepack = _packer.pack(self.state)
        return self.known_messagepack

    def blinded(self) -> "Fragment":
        """What this player sees of themself during a Blackout."""
        standing, motion = self.standing.fields().copy(), self.motion.fields().copy()
        standing["board"], standing["items"], motion["ghost"] = "0" * len(standing["board"]), [], None
        return Fragment(Part(standing), Part(motion))

    def patch_from(self, older: "Fragment") -> Patch:
        patch = difference(older.motion.fields(), self.motion.fields())
        if older.standing is not self.standing:
            patch |= difference(older.standing.fields(), self.standing.fields())
        return patch
