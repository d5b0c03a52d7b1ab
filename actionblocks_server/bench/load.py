"""What a run asks of the server."""

from dataclasses import dataclass

from .errors import BenchError


@dataclass(frozen=True)
class Load:
    lobbies: int = 20
    players: int = 8  # In each lobby
    keys: float = 6  # Presses a second, of each player who is still in a match
    seconds: float = 20
    warmup: float = 10
    transport: str = "websockets"
    protocol: str = "json"
    deltas: bool = False
    stateful: bool = False

    def __post_init__(self) -> None:
        if self.protocol == "messagepack" and self.transport in ("sse", "tcp"):
            raise BenchError(f"--protocol messagepack needs websockets or long-polling: {self.transport} carries text.")
        if self.stateful and self.transport != "websockets":
            raise BenchError("--stateful needs --transport websockets.")
        if self.deltas and self.transport == "tcp":
            raise BenchError("--deltas does not go with --transport tcp: the TCP API has none.")

    @property
    def clients(self) -> int:
        return self.lobbies * self.players
