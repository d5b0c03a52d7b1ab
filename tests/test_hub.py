"""The hub over in-memory connections and a fake clock: what each kind of client is sent."""

import copy
import json
from functools import partial
from random import Random

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actionblocks_server.engine import ITEMS, InputAction
from actionblocks_server.hub import GameHub
from actionblocks_server.signalr import Connection
from actionblocks_server.signalr.outbox import Traffic
from actionblocks_server.signalr.protocols.json_protocol import JSON
from actionblocks_server.signalr.protocols.messagepack_protocol import MESSAGEPACK
from tests.lobbies.world import World


def patched(state, patch):
    """The rule for clients, as the protocol page gives it."""
    for key, value in patch.items():
        place = int(key) if isinstance(state, list) else key
        deeper = isinstance(value, dict) and isinstance(state[place], dict | list)
        state[place] = patched(state[place], value) if deeper else value
    return state


class Client:
    """The transport of its own connection."""

    name = "Memory"
    carries_binary = needs_pings = resumable = True

    def __init__(self, world, protocol=JSON, deltas=False):
        self.protocol, self.closed = protocol, False
        self.records, self.pushes, self.answers, self.states = [], [], [], []
        self.connection = Connection(world.loop, "127.0.0.1", partial(GameHub, world.manager), Traffic())
        self.connection.attach(self)
        self.connection.resume_writing()
        self.connection.inbox.feed(b'{"protocol":"%b","version":1}\x1e' % protocol.name.encode())
        if deltas:
            self.call("UseDeltas")

    def call(self, target, *arguments):
        if self.protocol.binary:
            body = msgpack.packb([1, {}, "1", target, arguments])
            self.connection.inbox.feed(bytes([len(body)]) + body)
        else:
            call = {"type": 1, "invocationId": "1", "target": target, "arguments": arguments}
            self.connection.inbox.feed(json.dumps(call).encode() + b"\x1e")
        return self.answers[-1] if self.answers else None

    def write(self, record):
        self.records.append(record)
        if record.data == b"{}\x1e":
            return
        body = self.protocol.cut(bytearray(record.data))
        match msgpack.unpackb(body) if self.protocol.binary else json.loads(body):
            case {"target": target, "arguments": arguments} | [1, _, _, target, arguments, _]:
                self._pushed(target, *arguments)
            case {"type": 3, "result": answer} | {"type": 3, "error": answer} | [3, _, _, _, answer]:
                self.answers.append(answer)

    def _pushed(self, target, *arguments):
        self.pushes.append(target)
        if target == "MatchState":
            self.states.append(arguments[0])
        elif target == "MatchDelta":
            assert arguments[0], "an empty delta"
            self.states.append(patched(copy.deepcopy(self.states[-1]) | {"events": []}, arguments[0]))

    def close(self):
        self.closed = True

    def pause_reading(self):
        pass

    def resume_reading(self):
        pass


def lobby_of(*clients):
    code = clients[0].call("CreateLobby", "Host")["lobby"]["code"]
    for client in clients[1:]:
        client.call("JoinLobby", code, "Guest")
    return code


def changes(states):
    """Without the repeats, which are all that a delta client is spared."""
    repeats = [None, *(state | {"events": []} for state in states)]
    return [state for state, repeat in zip(states, repeats, strict=False) if state != repeat]


def play(seed, protocol, deltas, monkeypatch):
    """One seeded match, full of items and stalls. Returns the states that each client came to hold."""
    random = Random(seed)
    monkeypatch.setattr("secrets.randbits", Random(seed).getrandbits)
    monkeypatch.setattr("secrets.token_hex", partial(lambda ids, size: ids.randbytes(size).hex(), Random(seed)))
    durations = {name: {"duration_seconds": 0.2, "weight": 1} for name in ("blind", "transform")}
    world = World(countdown_seconds=0.1, item_spawn_chance=0.3, max_items_per_piece=4, items=durations)
    clients = [Client(world, protocol, deltas) for _ in range(3)]
    lobby = world.manager.lobbies[lobby_of(*clients)]
    clients[0].call("StartGame")
    players = lobby.runner.match.players
    for _ in range(150):
        client, player = random.choice(list(zip(clients, players, strict=True)))
        if random.random() < 0.15:
            player.inventory.append(random.choice(list(ITEMS)))
            client.call("SelectTarget", random.choice(players).id)
            client.call("Input", "UseItem")
        client.call("Input", random.choice(list(InputAction)))
        if random.random() < 0.2:
            random.choice([client.connection.pause_writing, client.connection.resume_writing])()
        world.wait(random.choice([0, 0, 0.005, 0.03]))
    for client in clients:
        client.connection.resume_writing()
    world.wait(0.05)
    return [client.states for client in clients]


@settings(max_examples=15)
@given(st.integers(0, 2**32))
def test_every_client_holds_exactly_what_a_json_snapshot_client_is_sent(seed):
    with pytest.MonkeyPatch.context() as monkeypatch:
        snapshots = play(seed, JSON, False, monkeypatch)
        assert play(seed, MESSAGEPACK, False, monkeypatch) == snapshots
        for protocol in (JSON, MESSAGEPACK):
            assert play(seed, protocol, True, monkeypatch) == [changes(states) for states in snapshots]
    events = [[event for state in states for event in state["events"]] for states in snapshots]
    assert events[0] == events[1] == events[2] != []


def test_a_move_that_is_taken_back_within_a_tick_reaches_only_the_mover():
    world = World(countdown_seconds=0)
    mover, rival = Client(world, deltas=True), Client(world, deltas=True)
    lobby_of(mover, rival)
    mover.call("StartGame")
    world.wait(0.02)
    for action in ("MoveLeft", "MoveRight"):
        mover.call("Input", action)
        world.wait()
    world.wait(0.1)
    assert (len(mover.states), len(rival.states)) == (3, 1)
    assert mover.states[-1] == rival.states[-1]


@pytest.mark.parametrize("deltas", [False, True])
def test_a_broadcast_is_encoded_once_for_all(deltas):
    world = World()
    clients = [Client(world, deltas=deltas) for _ in range(8)]
    lobby_of(*clients)
    clients[0].call("StartGame")
    world.wait(0.5)
    assert clients[0].pushes[-1] == ("MatchDelta" if deltas else "MatchState")
    assert len({id(client.records[-1]) for client in clients}) == 1


def test_a_delta_client_gets_a_whole_state_for_each_match_and_each_join():
    world = World(countdown_seconds=0)
    host, guest = Client(world), Client(world, deltas=True)
    code = lobby_of(host, guest)
    host.call("StartGame")
    world.wait(0.1)
    guest.call("LeaveLobby")
    guest.call("JoinLobby", code, "Back")
    world.wait(5)
    host.call("StartGame")
    world.wait(2)
    assert guest.pushes.count("MatchState") == 3
    assert guest.states[-1] == host.states[-1]


@pytest.mark.parametrize("holds_seat", [False, True])
def test_a_kick_closes_only_a_client_that_knows_no_better(holds_seat):
    world = World()
    host, guest = Client(world), Client(world)
    lobby_of(host, guest)
    if holds_seat:
        guest.call("HoldSeat")
    host.call("Kick", guest.answers[0]["playerId"])
    assert (guest.pushes, guest.closed) == (["Kicked"], not holds_seat)


def test_items_are_listed_with_their_odds():
    items = Client(World(items={"nuke": {"weight": 4}})).call("GetItems")
    assert [(item["id"], item["share"], item["durationSeconds"]) for item in items] == [
        ("add_line", 0.125, None),
        ("clear_line", 0.125, None),
        ("nuke", 0.5, None),
        ("swap", 0.125, None),
        ("blind", 0.125, 4),
        ("transform", 0, 8),
    ]


@pytest.mark.parametrize(
    ("target", "argument"),
    [
        *[("Input", value) for value in ("Teleport", None, True, 1.5, [0])],
        *[("SetGameSpeed", value) for value in ("2", True, None)],
        *[("AddBot", value) for value in ("Godlike", None, 1)],
        *[("CreateLobby", value) for value in (5, "half \ud83c", {})],
    ],
)
def test_an_argument_of_the_wrong_type_fails_the_call(target, argument):
    client = Client(World())
    assert client.call(target, argument) == f"Failed to invoke '{target}' due to an error on the server."
    assert not client.closed


def test_actions_are_names_in_any_case_or_numbers():
    world = World(countdown_seconds=0)
    client = Client(world)
    lobby_of(client)
    client.call("StartGame")
    world.wait(0.02)
    assert [client.call("Input", action) for action in ("moveleft", 0, 9, -1)] == [None] * 4
    world.wait()
    before, after = (state["players"][0]["active"]["cells"] for state in client.states)
    assert after == [[x - 2, y] for x, y in before]
