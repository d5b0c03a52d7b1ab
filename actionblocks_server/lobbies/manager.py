"""All the lobbies and sessions of one node."""

import logging
from asyncio import AbstractEventLoop
from collections.abc import Callable

from ..dtos.arguments import BotLevel
from ..engine import GameSettings
from .errors import LobbyError
from .limits import Limits, ServerFull, address_of
from .lobby import Lobby
from .member import Member
from .names import new_code
from .session import Session
from .ticker import Ticker

log = logging.getLogger(__name__)


class LobbyManager:
    """`make_bot` returns the session of a new computer player, which is then given a seat."""

    def __init__(
        self,
        loop: AbstractEventLoop,
        game_settings: Callable[[], GameSettings],
        limits: Limits,
        make_bot: Callable[["LobbyManager", BotLevel], Session],
    ) -> None:
        self.loop = loop
        self.game_settings = game_settings
        self.limits = limits
        self.make_bot = make_bot
        self.ticker = Ticker(loop)
        self.lobbies: dict[str, Lobby] = {}
        self.clients: dict[object, Session] = {}  # By member. Bots are not clients.
        self.draining = False

    @property
    def busy(self) -> bool:
        """Whether stopping now would cut a match short."""
        return bool(self.ticker) or any(session.playing for session in self.clients.values())

    @property
    def bot_count(self) -> int:
        return sum(seat.is_bot for lobby in self.lobbies.values() for seat in lobby.seats)

    def connect(self, member: Member, host: str) -> Session:
        """Admits a client, or raises `ServerFull` or `AddressFull`. The session must be closed."""
        address = address_of(host)
        self.limits.check_room(address, len(self.clients))
        self.limits.take(address)
        session = self.clients[member] = self._new_session(member, address)
        return session

    def disconnect(self, session: Session) -> None:
        if self.clients.pop(session.member, None):
            self.limits.give_back(session.address)

    def check_room_for_lobby(self) -> None:
        self.check_not_draining()
        if len(self.lobbies) >= self.limits.max_lobbies:
            raise self.limits.refusal("lobbies", ServerFull())
        if self.ticker.overloaded:
            raise self.limits.refusal("overload", ServerFull())

    def check_not_draining(self) -> None:
        if self.draining:
            raise self.limits.refusal("draining", LobbyError("The server is restarting. Try again in a moment."))

    def open_lobby(self, code: str | None = None) -> Lobby:
        self.check_room_for_lobby()
        while code is None or code in self.lobbies:
            code = new_code()
        speed = self.game_settings().game_speed
        lobby = self.lobbies[code] = Lobby(code, speed, self.loop, self.ticker, self._lobby_closed)
        log.info("lobby %s: opened", code)
        return lobby

    def drain(self) -> None:
        """Lets running matches go on, and starts no new one."""
        self.draining = True
        members = {session.member for session in self.clients.values()}
        members.update(seat.member for lobby in self.lobbies.values() for seat in lobby.seats if seat.member)
        for member in members:
            member.notice("The server is about to restart. Running matches can be finished first.")

    def _new_session(self, member: Member, address: str) -> Session:
        return Session(self, member, address)

    def _lobby_closed(self, lobby: Lobby) -> None:
        del self.lobbies[lobby.code]
