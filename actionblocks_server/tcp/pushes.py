"""What a lobby tells one client, as updates and events."""

from ..dtos.payloads import JoinResult, LobbyState, SeatLost
from ..dtos.snapshot import Snapshot
from .connection import Connection
from .envelopes import Envelopes


class Pushes:
    """The lobbies' `Member` for a TCP client."""

    def __init__(self, connection: Connection) -> None:
        self.streaming = False
        self.lobby: LobbyState | None = None  # As the client last heard of it.
        self._connection = connection
        self._snapshot: Snapshot | None = None

    def joined(self, result: JoinResult) -> None:
        self._connection.envelopes = Envelopes(result["playerId"])
        self.lobby, self._snapshot = result["lobby"], None

    def left(self) -> None:
        self.lobby = self._snapshot = None

    # For the lobby

    def lobby_updated(self, lobby: LobbyState) -> None:
        before, self.lobby = self.lobby, lobby
        if self.streaming and lobby != before:
            self._connection.outbox.put(self._connection.envelopes.update("lobby", {"lobby": lobby}))
        if before and before["phase"] != lobby["phase"]:
            self._snapshot = None
            self._event("match", "matchStarted" if lobby["phase"] == "playing" else "matchEnded", lobby)

    def match_updated(self, snapshot: Snapshot) -> None:
        if self.streaming and self._is_news(snapshot):
            self._snapshot = snapshot
            self._connection.outbox.put_state(snapshot, self._connection.envelopes.match_update)
        for event in snapshot.events:
            self._event("match", event["type"], event)

    def kicked(self) -> None:
        self.left()
        self._event("lobby", "kicked", None)

    def seat_lost(self, why: SeatLost) -> None:
        self.left()
        self._event("lobby", "seatLost", why)

    def notice(self, message: str) -> None:
        if self._connection.envelopes.player_id:  # Nothing comes before the answer to the hello.
            self._event("lobby", "notice", message)

    def _is_news(self, snapshot: Snapshot) -> bool:
        """A match repeats itself 30 times a second, for the hub's sake."""
        last = self._snapshot
        return not last or bool(snapshot.events) or snapshot.players != last.players or snapshot.header != last.header

    def _event(self, domain: str, name: str, result: object) -> None:
        self._connection.outbox.put(self._connection.envelopes.event(domain, name, result))
