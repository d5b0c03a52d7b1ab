"""The TCP API on a real socket with its clock in our hands, and a client that hides nothing."""

import asyncio
import json
import socket
from itertools import count

from actionblocks_server.bots import make_bot
from actionblocks_server.engine import GameSettings
from actionblocks_server.lobbies import Limits, LobbyManager, Session
from actionblocks_server.signalr.outbox import Traffic
from actionblocks_server.tcp.server import TcpApi
from tests.fake_loop import FakeLoop
from tests.support import PATIENCE

TOKEN = "sésame-🔑"
SMALL_BUFFER = 16 * 1024  # So that the kernel cannot hide a client that does not read.


class Clock(FakeLoop):
    """Time stands still until it is advanced, but what is due now runs on the real loop."""

    def call_later(self, delay, callback, *args):
        return super().call_later(delay, callback, *args) if delay else self.call_soon(callback, *args)

    def call_soon(self, callback, *args):
        return asyncio.get_running_loop().call_soon(callback, *args)


class DistantSession(Session):
    """Answers later, as when the lobby is on another node."""

    def call(self, method, *arguments):
        async def run():
            return method(self, *arguments)

        return asyncio.create_task(run())


class DistantManager(LobbyManager):
    def _new_session(self, member, address):
        return DistantSession(self, member, address)


class Node:
    def __init__(self, manager=LobbyManager):
        self.clock = Clock()
        self.settings = GameSettings(countdown_seconds=0, item_spawn_chance=0)
        limits = Limits(self.clock.time, connections=1000, per_address=1000, lobbies=100, bots=8)
        self.lobbies = manager(self.clock, lambda: self.settings, limits, make_bot)
        self.traffic = Traffic()
        self.api = TcpApi(self.lobbies, TOKEN, self.traffic)
        self._peers = []

    async def __aenter__(self):
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SMALL_BUFFER)
        self.port = listener.getsockname()[1]
        await self.api.start(listener)
        return self

    async def __aexit__(self, *_):
        self.api.close_all("The test is over.")
        for peer in self._peers:
            peer.writer.transport.abort()
        self.clock.advance(10)
        await asyncio.sleep(0)

    async def connect(self):
        self._peers.append(await Peer.connect(self.port))
        return self._peers[-1]

    async def greet(self, **options):
        peer = await self.connect()
        assert (await peer.hello(**options))["type"] == "update"
        return peer

    async def lobby(self, size, **options):
        """Its players, the host first, with no unread news."""
        peers = [await self.greet(**options) for _ in range(size)]
        await peers[0].create()
        for peer in peers[1:]:
            await peer.join(peers[0].code)
        await catch_up(*peers)
        return peers

    async def match(self, size, **options):
        peers = await self.lobby(size, **options)
        await peers[0].do("StartGame")
        self.tick()
        await catch_up(*peers)
        return peers

    def tick(self):
        self.clock.advance(0.05)

    def game_of(self, player_id):
        """The engine's player."""
        (lobby,) = self.lobbies.lobbies.values()
        return lobby.runner.players[player_id]


class Peer:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self._pushes = []
        self._request_ids = count(1)

    @classmethod
    async def connect(cls, port):
        plain = socket.socket()
        plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, SMALL_BUFFER)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        plain.connect(("127.0.0.1", port))
        return cls(*await asyncio.open_connection(sock=plain))

    async def read_line(self):
        return await asyncio.wait_for(self.reader.readline(), PATIENCE)

    async def read(self):
        """The next message, or None at the end."""
        line = await self.read_line()
        if not line:
            return None
        message = json.loads(line.decode())
        assert message.keys() == {"type", "domain", "request_id", "player_id", "payload"}
        assert type(message["request_id"]) is int and type(message["payload"]) is dict and b"\r" not in line
        return message

    async def rest(self):
        """All up to the server's close."""
        messages = []
        while message := await self.read():
            messages.append(message)
        return messages

    async def ask(self, kind, domain, payload, **more):
        sent = self.sent = request(kind, domain, next(self._request_ids), payload) | more
        self.writer.write(line_of(sent))
        while (message := await self.read())["request_id"] != sent["request_id"]:
            assert message["request_id"] == 0
            self._pushes.append(message)
        return message

    async def hello(self, token=TOKEN, **options):
        return await self.ask("hello", "all", {"token": token, **options})

    async def query(self, domain):
        payload = (await self.ask("query", domain, {}))["payload"]
        return payload if domain == "all" else payload[domain]

    async def command(self, command, **arguments):
        domain = "match" if command in ("Input", "SelectTarget") else "lobby"
        return await self.ask("command", domain, {"command": command, **arguments})

    async def do(self, command, **arguments):
        """The result of a command that must succeed."""
        reply = await self.command(command, **arguments)
        assert (reply["type"], reply["domain"]) == ("event", self.sent["domain"]), reply
        assert reply["payload"].keys() == {"event", "result"} and reply["payload"]["event"] == command
        return reply["payload"]["result"]

    async def refused(self, command, **arguments):
        """The message for a command that must fail."""
        reply = await self.command(command, **arguments)
        assert (reply["type"], reply["domain"]) == ("error", self.sent["domain"]), reply
        assert reply["payload"].keys() == {"message", "command"} and reply["payload"]["command"] == self.sent
        return reply["payload"]["message"]

    async def create(self, name="Host"):
        return self._joined(await self.do("CreateLobby", name=name))

    async def join(self, code, name="Guest"):
        return self._joined(await self.do("JoinLobby", code=code, name=name))

    def _joined(self, result):
        self.id, self.code = result["playerId"], result["lobby"]["code"]
        return result["lobby"]

    async def news(self):
        """All that was pushed since the last call. The answer to a query shows that nothing more is on its way."""
        await self.query("lobby")
        pushes, self._pushes = self._pushes, []
        return pushes


async def catch_up(*peers):
    for peer in peers:
        await peer.news()


async def until(condition):
    """For a change inside the server that no client is told of."""
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0)


def request(kind, domain, request_id, payload):
    return {"type": kind, "domain": domain, "request_id": request_id, "payload": payload}


def line_of(message):
    return json.dumps(message).encode() + b"\n"


def updates(messages, domain):
    payloads = [
        message["payload"] for message in messages if (message["type"], message["domain"]) == ("update", domain)
    ]
    return payloads if domain == "all" else [payload[domain] for payload in payloads]


def events(messages):
    return [(each["payload"]["event"], each["payload"]["result"]) for each in messages if each["type"] == "event"]


def event_names(messages):
    return [name for name, _ in events(messages)]


def player(match, player_id):
    return next(each for each in match["players"] if each["id"] == player_id)
