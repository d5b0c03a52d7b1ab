"""Lobbies across nodes. This only finds the node on which a call must run; the rules stay in `lobbies`."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..lobbies import LobbyManager, Member, Reply, Session, names
from ..lobbies.lobby import Lobby
from ..lobbies.session import Arguments, Result
from . import guests
from .links import Stream
from .network import Network
from .visits import Call, Visit

_RELAYED_MATCH_SECONDS = 2  # An open relay is reminded of its running match once a second.
# A move is tiny, returns nothing and never fails. Any other call may be long, so the next one waits for its answer.
_NEEDING_NO_ANSWER: object = Session.input
_CODE_OF_ARGUMENT: dict[object, Callable[[Any], str]] = {
    Session.join_lobby: names.clean_code,
    Session.rejoin: names.code_of_seat_token,
}


def _key_of(code: str) -> str:
    return f"actionblocks:lobby:{code}"


class ClusterManager(LobbyManager):
    def __init__(self, network: Network, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.network = network
        network.services[guests.SERVICE] = self._receive_guest
        self._relaying_until = 0.0

    @property
    def busy(self) -> bool:
        return super().busy or self.loop.time() < self._relaying_until

    def note_relayed_match(self) -> None:
        self._relaying_until = self.loop.time() + _RELAYED_MATCH_SECONDS

    def drain(self) -> None:
        super().drain()
        self.network.takes_lobbies = False

    def _new_session(self, member: Member, address: str) -> Session:
        return ClusterSession(self, member, address, may_travel=True)

    def _lobby_closed(self, lobby: Lobby) -> None:
        super()._lobby_closed(lobby)
        self.network.directory.release(_key_of(lobby.code))

    def _receive_guest(self, stream: Stream, details: Any) -> guests.Guest:
        address, player_id = details

        def make_session(member: Member) -> Session:
            session = ClusterSession(self, member, address, may_travel=False)
            session.next_player_id = player_id
            return session

        return guests.Guest(stream, make_session)


class ClusterSession(Session):
    def __init__(self, manager: ClusterManager, member: Member, address: str, may_travel: bool) -> None:
        super().__init__(manager, member, address)
        self._network = manager.network
        self._may_travel = may_travel
        self._visit: Visit | None = None
        self._search: asyncio.Task[None] | None = None

    @property
    def playing(self) -> bool:
        return self._visit.playing if self._visit else super().playing

    def call(self, method: "Callable[[Session, *Arguments], Result]", *arguments: *Arguments) -> Reply[Result]:
        if self._visit and method is _NEEDING_NO_ANSWER:
            self._visit.tell(method, arguments)
            return None  # type: ignore[return-value]
        if not self._visit and not self._needs_directory(method, arguments):
            return method(self, *arguments)
        call = Call(method, arguments, self.manager.loop.create_future())
        self._dispatch(call)
        return call.answer

    def close(self) -> None:
        if self._search:
            self._search.cancel()
        if self._visit:
            self._visit.close()
        super().close()

    def _needs_directory(self, method: object, arguments: tuple[Any, ...]) -> bool:
        if code_of := _CODE_OF_ARGUMENT.get(method):
            code = code_of(arguments[0])
            return self._may_travel and not self.place and names.is_code(code) and code not in self.manager.lobbies
        return method is Session.create_lobby and not self.place

    def _dispatch(self, call: Call) -> None:
        if self._visit:
            self._visit.ask(call)
        elif self._needs_directory(call.method, call.arguments):
            self._search = asyncio.create_task(self._search_and_call(call))
        else:
            self._call_here(call)

    def _call_here(self, call: Call) -> None:
        with _failing(call):
            call.answer.set_result(call.method(self, *call.arguments))

    def _call_at(self, owner: str, call: Call) -> None:
        self._visit = Visit(self._network.links, owner, self, self._visit_ended)
        self._visit.ask(call)

    async def _search_and_call(self, call: Call) -> None:
        directory = self._network.directory
        with _failing(call):
            if code_of := _CODE_OF_ARGUMENT.get(call.method):
                self.manager.limits.check_attempts(self.address)
                owner = await directory.find(_key_of(code_of(call.arguments[0])))
                if owner and owner != self._network.node:
                    self._call_at(owner, call)
                else:
                    self._call_here(call)  # Which refuses it in the usual words.
            elif self.manager.draining and self._may_travel and (owner := await directory.find_ready_node()):
                self._call_at(owner, call)
            else:
                call.answer.set_result(await self._create_here(*call.arguments))

    async def _create_here(self, name: str | None) -> object:
        """A code that is claimed and then not used simply expires."""
        directory = self._network.directory
        self.manager.check_room_for_lobby()
        code = names.new_code()
        while code in self.manager.lobbies or not await directory.claim(_key_of(code)):
            code = names.new_code()
        lobby = self.manager.open_lobby(code)
        directory.hold(_key_of(code), lobby.close)
        return self.sit_down(lobby, name)

    def _visit_ended(self, unanswered: list[Call]) -> None:
        self._visit = None
        for call in unanswered:
            self._dispatch(call)


@contextmanager
def _failing(call: Call) -> Iterator[None]:
    """Makes an exception the call's answer."""
    try:
        yield
    except Exception as error:
        call.answer.set_exception(error)
