"""The hub protocol: one short method for each call, and one for each push."""

import msgpack
import orjson
from starlette.exceptions import HTTPException

from .dtos.arguments import Action, Level, Number, Text
from .dtos.payloads import ItemInfo, JoinResult, LobbyState, SeatLost
from .dtos.snapshot import Snapshot
from .dtos.views import item_catalogue
from .lobbies import AddressFull, LobbyError, LobbyManager, Reply, ServerFull, Session
from .signalr import Connection, Hub, Record, hub_method


class GameHub(Hub):
    shown_errors = (*Hub.shown_errors, LobbyError)

    def __init__(self, lobbies: LobbyManager, connection: Connection) -> None:
        self._connection = connection
        self._feed = MatchFeed(connection, deltas=False)
        self._knows_about_seats = False
        try:
            self._session = lobbies.connect(self, connection.address)
        except ServerFull as refusal:
            raise HTTPException(503, str(refusal)) from None
        except AddressFull as refusal:
            raise HTTPException(429, str(refusal)) from None

    def on_disconnected(self) -> None:
        self._session.close()

    # Client to server

    @hub_method
    def create_lobby(self, name: Text) -> Reply[JoinResult]:
        return self._session.call(Session.create_lobby, name)

    @hub_method
    def join_lobby(self, code: Text, name: Text) -> Reply[JoinResult]:
        self._restart_feed()
        return self._session.call(Session.join_lobby, code, name)

    @hub_method
    def leave_lobby(self) -> Reply[None]:
        return self._session.call(Session.leave_lobby)

    @hub_method
    def start_game(self) -> Reply[None]:
        return self._session.call(Session.start_game)

    @hub_method
    def input(self, action: Action) -> Reply[None]:
        return self._session.call(Session.input, action)

    @hub_method
    def select_target(self, target_id: Text) -> Reply[None]:
        return self._session.call(Session.select_target, target_id)

    @hub_method
    def get_items(self) -> list[ItemInfo]:
        return item_catalogue(self._session.manager.game_settings())

    @hub_method
    def hold_seat(self) -> Reply[str]:
        self._knows_about_seats = True
        return self._session.call(Session.hold_seat)

    @hub_method
    def rejoin(self, token: Text) -> Reply[JoinResult]:
        self._knows_about_seats = True
        self._restart_feed()
        return self._session.call(Session.rejoin, token)

    @hub_method
    def use_deltas(self) -> None:
        self._feed = MatchFeed(self._connection, deltas=True)

    @hub_method
    def set_game_speed(self, speed: Number) -> Reply[None]:
        return self._session.call(Session.set_game_speed, speed)

    @hub_method
    def add_bot(self, level: Level) -> Reply[None]:
        return self._session.call(Session.add_bot, level)

    @hub_method
    def kick(self, player_id: Text) -> Reply[None]:
        return self._session.call(Session.kick, player_id)

    # Server to client

    def lobby_updated(self, lobby: LobbyState) -> None:
        self._connection.push("LobbyUpdated", lobby)

    def match_updated(self, snapshot: Snapshot) -> None:
        self._connection.outbox.put_state(snapshot, self._feed.render)

    def kicked(self) -> None:
        self._connection.push("Kicked")
        self._tell_older_clients("You were removed from the lobby.")

    def seat_lost(self, why: SeatLost) -> None:
        self._connection.push("SeatLost", why)
        self._tell_older_clients(why["message"])

    def notice(self, message: str) -> None:
        self._connection.push("ServerNotice", message)

    def _tell_older_clients(self, reason: str) -> None:
        """A client of the original protocol learns that its seat is gone only when its connection ends."""
        if not self._knows_about_seats:
            self._connection.close(reason, allow_reconnect=True)

    def _restart_feed(self) -> None:
        """Whoever joins a match starts from a whole snapshot, even if they have seen that match before."""
        self._feed = MatchFeed(self._connection, self._feed.deltas)


class MatchFeed:
    """Turns the snapshots for one connection into records, which connections in the same position share."""

    def __init__(self, connection: Connection, deltas: bool) -> None:
        self.deltas = deltas
        self._connection = connection
        self._held: Snapshot | None = None  # What a delta client has. Others need no memory.

    def render(self, snapshot: Snapshot) -> Record | None:
        protocol, held = self._connection.protocol, self._held
        if held is snapshot:
            return None
        if self.deltas:
            self._held = snapshot
        if held and held.match_id != snapshot.match_id:
            held = None
        key = (protocol, held.serial) if held else protocol
        if key not in snapshot.records:
            snapshot.records[key] = self._delta(held, snapshot) if held else self._whole(snapshot)
        record: Record | None = snapshot.records[key]
        return record

    def _whole(self, snapshot: Snapshot) -> Record:
        protocol = self._connection.protocol
        return protocol.invocation("MatchState", snapshot.messagepack() if protocol.binary else snapshot.json())

    def _delta(self, held: Snapshot, snapshot: Snapshot) -> Record | None:
        protocol, patch = self._connection.protocol, snapshot.patch_from(held)
        if not patch:
            return None
        return protocol.invocation("MatchDelta", msgpack.packb(patch) if protocol.binary else orjson.dumps(patch))
