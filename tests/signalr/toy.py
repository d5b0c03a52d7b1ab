"""A hub that is no game, and a connection to it with no socket and a clock that is moved by hand."""

from dataclasses import dataclass

from pydantic import StrictInt, StrictStr

from actionblocks_server.signalr import Connection, Hub, HubException, hub_method
from actionblocks_server.signalr.outbox import Traffic
from tests.fake_loop import FakeLoop
from tests.signalr.codec import Decoder, encode, handshake


@dataclass
class Scene:
    """Like a snapshot: a newer one of the same act replaces it, and inherits its events."""

    number: int
    events: tuple = ()
    act: int = 1
    padding: int = 0

    def replacing(self, older):
        return Scene(self.number, older.events + self.events, self.act, self.padding) if older.act == self.act else None


class ToyHub(Hub):
    def __init__(self, connection):
        self.connection = connection
        self.notes = []
        self.disconnects = 0
        self.future = None

    def on_disconnected(self):
        self.disconnects += 1

    @hub_method
    def echo(self, text: StrictStr):
        return text

    @hub_method
    def note(self, number: StrictInt):
        self.notes.append(number)

    @hub_method
    def refuse(self):
        raise HubException("Not today.")

    @hub_method
    def crash(self):
        raise KeyError("a secret")

    @hub_method
    def answer_later(self):
        return self.future

    def show(self, scene):
        self.connection.outbox.put_state(scene, self._render)

    def _render(self, scene):
        protocol = self.connection.protocol
        return protocol.invocation("Scene", *map(protocol.encode, (scene.number, scene.events, "." * scene.padding)))


class FakeTransport:
    """After `room` more records, it tells the connection that it has fallen behind."""

    name = "Fake"
    carries_binary = needs_pings = resumable = reading = True
    closed = False
    room = float("inf")

    def __init__(self, connection):
        self.records = []
        self._connection = connection

    def write(self, record):
        assert not self.closed
        self.records.append(record)
        self.room -= 1
        if self.room == 0:
            self._connection.pause_writing()

    def close(self):
        self.closed = True

    def pause_reading(self):
        self.reading = False

    def resume_reading(self):
        self.reading = True


class Peer:
    """Plays both the client and the transport of one connection."""

    def __init__(self, protocol="json", stateful=False):
        self.protocol = protocol
        self.loop = FakeLoop()
        self.connection = Connection(self.loop, "", ToyHub, Traffic(), stateful)
        self.hub = self.connection.hub
        self._decoder = Decoder(protocol)

    def attach(self, **traits):
        self.transport = FakeTransport(self.connection)
        vars(self.transport).update(traits)
        self.connection.attach(self.transport)
        self.connection.resume_writing()
        return self

    def connect(self, version=2, **traits):
        self.attach(**traits).feed(handshake(self.protocol, version))
        assert self.take() == [{}]
        return self

    def lose_transport(self):
        self.connection.detach(self.transport, on_purpose=False)

    def feed(self, data):
        self.connection.inbox.feed(data)
        self.loop.advance()

    def send(self, *messages):
        self.feed(encode(self.protocol, *messages))

    def take(self):
        """The messages written since the last time."""
        records, self.transport.records = self.transport.records, []
        return [message for record in records for message in self._decoder.decode(record.data)]

    def wait(self, seconds):
        for _ in range(seconds):
            self.loop.advance(1)
            self.connection.second_passed()
        self.loop.advance()

    @property
    def ended(self):
        self.loop.advance()
        assert self.hub.disconnects == self.connection.closed
        return self.connection.closed
