"""The owner's side of a member who is connected to another node."""

import logging
from asyncio import Future
from collections.abc import Callable
from typing import Any

from ..dtos.payloads import LobbyState, SeatLost
from ..dtos.snapshot import Snapshot
from ..lobbies import LobbyError, Member, Session
from .links import Stream

log = logging.getLogger(__name__)

SERVICE = "guest"


class Guest:
    """Runs the member's calls in a session here, and sends back its pushes. The stream ends with the seat."""

    def __init__(self, stream: Stream, make_session: Callable[[Member], Session]) -> None:
        self._stream = stream
        self._session = make_session(self)

    def received(self, kind: str, content: Any) -> None:
        name, arguments = content
        method = getattr(Session, name)
        if kind == "tell":
            method(self._session, *arguments)
        else:
            self._answer(lambda: self._session.call(method, *arguments))

    def ended(self, broken: bool) -> None:
        self._session.close()

    def second_passed(self) -> None:
        pass

    def _answer(self, outcome: Callable[[], object]) -> None:
        try:
            result = outcome()
        except LobbyError as error:
            self._stream.send("error", str(error))
        except Exception:  # As on a single node, the call fails and the seat stays.
            log.exception("a call from another node failed")
            self._stream.send("fault")
        else:
            if isinstance(result, Future):
                result.add_done_callback(lambda done: self._answer(done.result))
                return
            self._stream.send("result", result)
        if not self._session.place:
            self._stream.close()

    def lobby_updated(self, lobby: LobbyState) -> None:
        self._stream.send("lobby", lobby)

    def match_updated(self, snapshot: Snapshot) -> None:
        self._stream.send_snapshot(snapshot)

    def kicked(self) -> None:
        self._stream.send("kicked")
        self._stream.close()

    def seat_lost(self, why: SeatLost) -> None:
        self._stream.send("seat_lost", why)
        self._stream.close()

    def notice(self, message: str) -> None:
        self._stream.send("notice", message)
