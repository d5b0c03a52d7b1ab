"""Answers one client's requests: the hello, and then queries and commands."""

import logging
import secrets
from asyncio import Future
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from pydantic import BaseModel, StrictBool

from ..dtos.payloads import LobbyState, MatchState
from ..dtos.views import item_catalogue
from ..lobbies import LobbyError, LobbyManager, Reply, Session
from ..signalr.messages import ProtocolError, Record
from ..signalr.protocols.json_protocol import read_object
from .commands import Command, find_command
from .connection import Connection
from .envelopes import PUSH, Envelopes
from .pushes import Pushes
from .requests import DOMAINS, BadRequest, Request, checked, refusal

log = logging.getLogger(__name__)

HELLO_SECONDS = 10
FULL_UPDATE_SECONDS = 5


class _HelloOptions(BaseModel):
    stream: StrictBool = True


class _NotAdmitted(BadRequest):
    """Ends the connection."""


class _Answer(NamedTuple):
    """What the lobbies said or, in a cluster, will say; and how to put it."""

    reply: Reply[Any]
    render: Callable[[Any], Record]


class Conversation:
    """Raises `LobbyError` if there is no room for another client."""

    def __init__(self, lobbies: LobbyManager, token: str, connection: Connection, host: str) -> None:
        self._lobbies = lobbies
        self._token = token
        self._connection = connection
        self._pushes = Pushes(connection)
        self._session = lobbies.connect(self._pushes, host)
        self._timer = lobbies.loop.call_later(
            HELLO_SECONDS, connection.close, f"No hello came within {HELLO_SECONDS} seconds."
        )

    def end(self) -> None:
        self._timer.cancel()
        self._session.close()

    def hear(self, line: bytes) -> None:
        try:
            fields = read_object(line)
        except ProtocolError as error:
            self._connection.outbox.put(self._connection.envelopes.error(str(error)))
            return
        refuse = partial(self._refuse, line, fields)
        try:
            reply, render = self._answer(checked(Request, fields))
            if isinstance(reply, Future):
                self._connection.inbox.hold()
                reply.add_done_callback(partial(self._answer_late, render, refuse))
            else:
                self._connection.outbox.put(render(reply))
        except Exception as error:
            refuse(error)

    def _answer_late(
        self, render: Callable[[Any], Record], refuse: Callable[[Exception], None], done: Future[Any]
    ) -> None:
        if done.cancelled():
            return
        try:
            self._connection.outbox.put(render(done.result()))
        except Exception as error:
            refuse(error)
        self._connection.inbox.release()

    def _refuse(self, line: bytes, fields: dict[str, Any], error: Exception) -> None:
        message = str(error)
        if not isinstance(error, BadRequest | LobbyError):
            log.error("a TCP request failed", exc_info=error)
            message = "An unexpected error occurred on the server."
        self._connection.outbox.put(refusal(self._connection.envelopes, message, line, fields))
        if isinstance(error, _NotAdmitted):
            self._connection.close()

    # The three requests

    def _answer(self, request: Request) -> _Answer:
        player_id, payload = self._connection.envelopes.player_id, request.payload or {}
        if request.type == "hello":
            if player_id:
                raise BadRequest("You have already said hello.")
            self._hello(payload)
            return self._query("all", request.request_id)
        if not player_id:
            raise BadRequest("Say hello first.")
        if request.player_id not in (None, player_id):
            raise BadRequest("player_id must be your own, or left out.")
        if request.type == "query":
            if request.domain not in DOMAINS:
                raise BadRequest(f"domain must be one of {', '.join(DOMAINS)}.")
            return self._query(str(request.domain), request.request_id)
        return self._command(find_command(payload.get("command"), request.domain), payload, request.request_id)

    def _hello(self, payload: dict[str, Any]) -> None:
        limits, address, token = self._lobbies.limits, self._session.address, payload.get("token")
        try:
            limits.check_attempts(address)
        except LobbyError as error:
            raise _NotAdmitted(str(error)) from None
        if not (isinstance(token, str) and secrets.compare_digest(_as_bytes(token), _as_bytes(self._token))):
            limits.attempt_failed(address)
            raise _NotAdmitted("Wrong token.")
        self._pushes.streaming = checked(_HelloOptions, payload).stream
        self._connection.envelopes = Envelopes(self._session.next_player_id)
        self._timer.cancel()
        self._timer = self._lobbies.loop.call_later(FULL_UPDATE_SECONDS, self._push_full_update)

    def _query(self, domain: str, request_id: int) -> _Answer:
        seen = (None, None) if domain in ("items", "settings") else self._session.call(Session.look)
        return _Answer(seen, partial(self._update, domain, request_id))

    def _command(self, command: Command, payload: dict[str, Any], request_id: int) -> _Answer:
        return _Answer(command.call(self._session, payload), partial(self._acknowledgement, command, request_id))

    # Their answers

    def _update(self, domain: str, request_id: int, seen: tuple[LobbyState | None, MatchState | None]) -> Record:
        state: dict[str, object] = {"lobby": seen[0], "match": seen[1]}
        if domain not in state:
            settings = self._lobbies.game_settings()
            state["items"] = item_catalogue(settings)
            state["settings"] = settings.model_dump(by_alias=True, exclude_none=True)
        payload = state if domain == "all" else {domain: state[domain]}
        return self._connection.envelopes.update(domain, payload, request_id)

    def _acknowledgement(self, command: Command, request_id: int, result: Any) -> Record:
        if command.method in (Session.create_lobby, Session.join_lobby, Session.rejoin):
            self._pushes.joined(result)
        elif command.method is Session.checked_leave_lobby:
            self._pushes.left()
        return self._connection.envelopes.event(command.domain, command.name, result, request_id)

    def _push_full_update(self) -> None:
        self._timer = self._lobbies.loop.call_later(FULL_UPDATE_SECONDS, self._push_full_update)
        if self._connection.behind:  # It would be stale by the time that it was read.
            return
        seen, render = self._query("all", PUSH)

        def push_late(done: Future[Any]) -> None:
            if not done.cancelled() and not done.exception():
                self._connection.outbox.put(render(done.result()))

        if isinstance(seen, Future):
            seen.add_done_callback(push_late)
        else:
            self._connection.outbox.put(render(seen))


def _as_bytes(token: str) -> bytes:
    return token.encode(errors="surrogatepass")
