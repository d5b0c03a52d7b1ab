"""A client of the TCP API, for writing bots. `docs/writing-a-bot.md` is its manual."""

import asyncio
import json
import os
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count
from ssl import SSLContext
from typing import Any, Literal, NamedTuple, get_args

from ..dtos.payloads import ItemInfo, LobbyState, MatchState, PlayerState
from .drops import Action, Drop, drops_of

__all__ = ["Action", "Client", "ClientError", "Disconnected", "Drop", "Event", "Refused", "connect"]

Domain = Literal["lobby", "match", "items", "settings", "all"]

_CONNECT_SECONDS = 10
_MAX_LINE_BYTES = 4 * 1024 * 1024
_MAX_UNREAD_EVENTS = 1000
# The shortest ways to lie as after one, two, three and four clockwise turns.
_TURNS: list[list[Action]] = [["RotateCw"], ["RotateCw", "RotateCw"], ["RotateCcw"], []]


class ClientError(Exception):
    """Its text is one line, for a person."""


class Refused(ClientError):
    """The server turned a request down, and nothing changed."""


class Disconnected(ClientError):
    """There is no connection, or no longer."""


class Event(NamedTuple):
    name: str
    result: Any


@asynccontextmanager
async def connect(
    host: str = "127.0.0.1", port: int | None = None, token: str | None = None, *, ssl: SSLContext | bool = False
) -> AsyncIterator["Client"]:
    """Connects and says hello. `port` and `token` default to the variables TCP_PORT and TCP_TOKEN."""
    address, token = port or os.environ.get("TCP_PORT"), token or os.environ.get("TCP_TOKEN", "").strip()
    if not (address and token):
        raise Disconnected("Give the server's port and token, or set TCP_PORT and TCP_TOKEN.")
    try:
        opening = asyncio.open_connection(host, int(address), ssl=ssl, limit=_MAX_LINE_BYTES)
        reader, writer = await asyncio.wait_for(opening, _CONNECT_SECONDS)
    except (OSError, ValueError, OverflowError) as error:
        raise Disconnected(f"Cannot connect to {host} port {address}: {str(error) or 'no answer'}") from error
    client = Client(writer)
    listening = asyncio.create_task(client._listen(reader))
    try:
        try:
            await asyncio.wait_for(client._request("hello", "all", {"token": token}), _CONNECT_SECONDS)
        except TimeoutError:
            raise Disconnected(f"{host} port {address} does not answer the hello.") from None
        yield client
    finally:
        listening.cancel()
        writer.close()


class Client:
    """Made by `connect`. Its attributes follow the server's updates."""

    player_id: str
    lobby: LobbyState | None
    match: MatchState | None
    items: list[ItemInfo]
    settings: dict[str, Any]

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self.lobby = self.match = None
        self._writer = writer
        self._request_ids = count(1)
        self._replies: dict[int, asyncio.Future[Any]] = {}
        self._events: deque[Event] = deque(maxlen=_MAX_UNREAD_EVENTS)
        self._news = asyncio.Event()
        self._why_closed: str | None = None

    # In a lobby

    async def create_lobby(self, name: str) -> str:
        """Returns the code that others join with."""
        code: str = (await self.command("CreateLobby", name=name))["lobby"]["code"]
        return code

    async def join_lobby(self, code: str, name: str) -> None:
        await self.command("JoinLobby", code=code, name=name)

    async def leave_lobby(self) -> None:
        await self.command("LeaveLobby")

    async def add_bot(self, level: Literal["Easy", "Normal", "Hard"]) -> None:
        await self.command("AddBot", level=level)

    async def set_game_speed(self, speed: float) -> None:
        await self.command("SetGameSpeed", speed=speed)

    async def start_game(self) -> None:
        await self.command("StartGame")

    # In a match

    @property
    def me(self) -> PlayerState | None:
        return next((player for player in self._players if player["id"] == self.player_id), None)

    @property
    def rivals(self) -> list[PlayerState]:
        """The other players who are still in the match."""
        return [player for player in self._players if player["alive"] and player["id"] != self.player_id]

    @property
    def can_move(self) -> bool:
        running = self.match and self.match["phase"] == "running" and self.lobby and self.lobby["gameSpeed"]
        return bool(running and self.me and self.me["alive"])

    async def turn(self) -> PlayerState | None:
        """Waits until you can move, in this match or a later one, and returns `me`. None: you are in no lobby."""
        await asyncio.sleep(0)  # Even a loop that awaits nothing else sees new updates.
        await self.until(lambda: self.can_move or not self.lobby)
        self._check_open()
        return self.me

    async def drops(self) -> list[Drop]:
        """Every way to turn, push and drop the falling piece. Only the server knows how it turns, so this spins it."""
        states = await self._inputs("RotateCw", "RotateCw", "RotateCw", "RotateCw")
        return [
            drop
            for turns, state in zip(_TURNS, states, strict=True)
            if state and state["active"] and self.match
            for drop in drops_of(state["active"]["cells"], state["board"], self.match["width"], turns)
        ]

    async def play(self, *actions: Action) -> bool:
        """Sends the actions together. False if one came too late: the match was over or paused, or you were out."""
        return all(await self._inputs(*actions))

    async def select_target(self, player_id: str) -> bool:
        """Aims your items. False if that player is not in the match any more, or you are not."""
        with suppress(Refused):
            await self.command("SelectTarget", targetId=player_id)
            return True
        return False

    # Waiting

    async def until(self, condition: Callable[[], object]) -> None:
        """Waits until `condition()` is true, and asks again whenever news has come."""
        while not condition():
            self._check_open()
            await self._news.wait()

    async def next_event(self, *names: str) -> Event:
        """The oldest unread event. With `names`, all others up to it are skipped."""
        while True:
            await self.until(lambda: self._events)
            event = self._events.popleft()
            if not names or event.name in names:
                return event

    # Any request

    async def command(self, command: str, /, **arguments: object) -> Any:
        """Returns its result, or raises `Refused`."""
        domain: Domain = "match" if command.lower() in ("input", "selecttarget") else "lobby"
        return (await self._request("command", domain, {"command": command, **arguments}))["result"]

    async def query(self, domain: Domain) -> Any:
        payload = await self._request("query", domain, {})
        return payload if domain == "all" else payload[domain]

    @property
    def _players(self) -> list[PlayerState]:
        return self.match["players"] if self.match else []

    async def _inputs(self, *actions: Action) -> list[PlayerState | None]:
        """Your state after each, or None. Any match can end while an input is on its way, so that is no error."""
        if unknown := set(actions) - set(get_args(Action)):
            raise ValueError(f"{unknown.pop()!r} is none of {', '.join(get_args(Action))}")
        return await asyncio.gather(*[self._input(action) for action in actions])

    async def _input(self, action: Action) -> PlayerState | None:
        with suppress(Refused):
            state: PlayerState = await self.command("Input", action=action)
            return state
        return None

    async def _request(self, kind: str, domain: Domain, payload: dict[str, object]) -> Any:
        self._check_open()
        request_id = next(self._request_ids)
        request = {"type": kind, "domain": domain, "request_id": request_id, "payload": payload}
        self._writer.write(json.dumps(request, allow_nan=False).encode() + b"\n")
        reply = self._replies[request_id] = asyncio.get_running_loop().create_future()
        try:
            return await reply
        finally:
            del self._replies[request_id]

    def _check_open(self) -> None:
        if self._why_closed:
            raise Disconnected(self._why_closed)

    # What the server sends

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        why = "The connection is closed."
        try:
            while (line := await reader.readline()).endswith(b"\n"):
                message = json.loads(line)
                if message["type"] == "error" and not message["request_id"]:  # The server's last word.
                    why = message["payload"]["message"]
                    break
                self._receive(message)
                self._announce_news()
        except OSError:
            why = "The connection was lost."
        except (ValueError, LookupError, TypeError):
            why = "That port does not speak the TCP API of Action Blocks."
        finally:
            self._why_closed = why
            for reply in self._replies.values():
                if not reply.done():
                    reply.set_exception(Disconnected(why))
            self._announce_news()

    def _receive(self, message: dict[str, Any]) -> None:
        self.player_id, payload = message["player_id"], message["payload"]
        if message["type"] == "update":
            vars(self).update(payload)  # Each domain is an attribute.
        elif message["type"] == "event":
            event = Event(payload["event"], payload["result"])
            self._apply(event)
            if not message["request_id"]:
                self._events.append(event)
        reply = self._replies.get(message["request_id"])
        if reply and not reply.done():
            if message["type"] == "error":
                reply.set_exception(Refused(payload["message"]))
            else:
                reply.set_result(payload)

    def _apply(self, event: Event) -> None:
        """These changes come with no update, or ahead of it."""
        match event.name:
            case "CreateLobby" | "JoinLobby" | "Rejoin":
                self.lobby = event.result["lobby"]
            case "LeaveLobby" | "kicked" | "seatLost":
                self.lobby = self.match = None
            case "matchEnded":
                self.match = None
            case "Input" if self.match:
                players = [event.result if player["id"] == self.player_id else player for player in self._players]
                self.match = {**self.match, "players": players}

    def _announce_news(self) -> None:
        self._news.set()  # Wakes all who wait now, even though it is cleared again.
        self._news.clear()
