"""The connection's side of a member whose lobby is on another node."""

from asyncio import Future
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..lobbies import LobbyError, Session
from . import guests
from .directory import Unavailable
from .links import SNAPSHOT, Links

_UNREACHABLE = "The server that ran your lobby cannot be reached."


@dataclass(frozen=True, slots=True)
class Call:
    method: Callable[..., Any]
    arguments: tuple[Any, ...]
    answer: Future[Any]


class Visit:
    """Forwards a session's calls, one at a time, and hands the pushes to its member.

    It lasts until the seat is gone. `on_end` then gets the calls that came too late for it.
    """

    def __init__(self, links: Links, owner: str, session: Session, on_end: Callable[[list[Call]], None]) -> None:
        self.playing = False
        self._session = session
        self._on_end = on_end
        self._loop = links.loop
        self._calls: list[Call] = []  # The first is on its way.
        self._seated = False
        self._postponed = 0
        self._stream = links.open(owner, guests.SERVICE, (session.address, session.next_player_id), self)

    def ask(self, call: Call) -> None:
        self._calls.append(call)
        if len(self._calls) == 1:
            self._send_next_call()

    def tell(self, method: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self._stream.send("tell", (method.__name__, arguments))

    def close(self) -> None:
        self._stream.close()
        self._calls.clear()

    def received(self, kind: str, content: Any) -> None:
        self._in_order(self._handle, kind, content)

    def ended(self, broken: bool) -> None:
        self._in_order(self._end, broken)

    def second_passed(self) -> None:
        pass

    def _send_next_call(self) -> None:
        if self._calls:
            self._stream.send("ask", (self._calls[0].method.__name__, self._calls[0].arguments))

    def _in_order(self, step: Callable[..., None], *arguments: object) -> None:
        if self._postponed:
            self._postpone(step, *arguments)
        else:
            step(*arguments)

    def _postpone(self, step: Callable[..., None], *arguments: object) -> None:
        def run() -> None:
            self._postponed -= 1
            step(*arguments)

        self._postponed += 1
        self._loop.call_soon(run)

    def _handle(self, kind: str, content: Any) -> None:
        member = self._session.member
        if kind == SNAPSHOT:
            self.playing = True
            member.match_updated(content)
        elif kind == "lobby":
            self.playing = content["phase"] == "playing"
            member.lobby_updated(content)
        elif kind == "notice":
            member.notice(content)
        elif kind == "kicked":
            member.kicked()
        elif kind == "seat_lost":
            member.seat_lost(content)
        elif self._calls:
            call = self._calls.pop(0)
            self._send_next_call()
            if kind == "error":
                call.answer.set_exception(LobbyError(content))
            elif kind == "fault":
                call.answer.set_exception(RuntimeError("the call failed on the lobby's node, whose log says why"))
            else:
                if not self._seated:
                    self._seated = True
                    self._session.renew_player_id()
                call.answer.set_result(content)
            # The caller hears of its answer on the loop's next turn, and no later push may overtake that.
            self._postpone(lambda: None)

    def _end(self, broken: bool) -> None:
        calls, self._calls = self._calls, []
        if not broken:
            self._on_end(calls)
            return
        self._on_end([])
        for call in calls:
            call.answer.set_exception(Unavailable())
        if self._seated:
            self._session.member.seat_lost({"reason": "unreachable", "message": _UNREACHABLE})
