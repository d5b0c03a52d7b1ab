"""The one way out of a lobby."""

from typing import Protocol

from ..dtos.payloads import LobbyState, SeatLost
from ..dtos.snapshot import Snapshot


class Member(Protocol):
    """Whoever sits in a seat. These methods never block, never fail, and never call back into the lobby at once."""

    def lobby_updated(self, lobby: LobbyState) -> None: ...

    def match_updated(self, snapshot: Snapshot) -> None: ...

    def kicked(self) -> None: ...

    def seat_lost(self, why: SeatLost) -> None: ...

    def notice(self, message: str) -> None: ...
