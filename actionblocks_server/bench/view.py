"""What one client knows of its match."""

from typing import Any

from ..dtos.deltas import Patch
from ..dtos.payloads import MatchState, PlayerState
from .dialects import Dialect


class View:
    """Keeps the latest snapshot as it came, and parses what is asked for."""

    def __init__(self, dialect: Dialect) -> None:
        self.snapshot = b""  # Empty between matches
        self._dialect = dialect
        self._state: MatchState | None = None

    def replace(self, snapshot: bytes) -> None:
        self.snapshot, self._state = snapshot, None

    def patch(self, patch: Patch) -> None:
        _apply(self.state(), patch)

    def state(self) -> MatchState:
        state: MatchState = self._state or self._dialect.parse(self.snapshot)[2]
        self._state = state
        return state

    def player(self, player_id: str) -> PlayerState:
        if self._state:
            return next(player for player in self._state["players"] if player["id"] == player_id)
        return self._dialect.player(self.snapshot, player_id)


def _apply(state: Any, patch: Patch) -> None:
    for name, value in patch.items():
        key = int(name) if type(state) is list else name
        if type(value) is dict and state[key] is not None:
            _apply(state[key], value)
        else:
            state[key] = value
