import pytest

from actionblocks_server.dtos.arguments import BotLevel
from actionblocks_server.lobbies import AddressFull, ServerFull
from actionblocks_server.lobbies.limits import address_of
from tests.lobbies.test_lobby import refused
from tests.lobbies.world import World


def test_connections_are_capped_until_one_goes():
    world = World({"connections": 2})
    first, _ = world.connect(), world.connect()
    with pytest.raises(ServerFull):
        world.connect()
    first.close()
    first.close()
    world.connect()
    with pytest.raises(ServerFull):
        world.connect()


def test_lobbies_are_capped_and_a_refusal_leaves_none_behind():
    world = World({"lobbies": 1})
    world.lobby_of(2)
    with refused("Server is full."):
        world.connect().create_lobby("Late")
    assert (len(world.manager.lobbies), world.manager.limits.refusals) == (1, {"lobbies": 1})


def test_bots_are_capped_for_the_whole_node():
    world = World({"bots": 1})
    [one], [other] = world.lobby_of(1), world.lobby_of(1)
    one.add_bot(BotLevel.EASY)
    with refused("The server has no room for more bots."):
        other.add_bot(BotLevel.EASY)
    one.kick(one.lobby["players"][1]["id"])
    other.add_bot(BotLevel.EASY)
    assert len(other.lobby["players"]) == 2


def test_an_address_is_capped_with_its_held_seats():
    world = World({"per_address": 1})
    person = world.connect("2001:db8::1")
    person.create_lobby("Held")
    person.hold_seat()
    person.close()
    with pytest.raises(AddressFull):
        world.connect("2001:db8::2")
    for host in ("2001:db8:0:1::1", "127.0.0.1", "127.0.0.1", "::1", "::1"):
        world.connect(host)
    world.wait(31)
    world.connect("2001:db8::2")


def test_ipv4_counts_the_same_inside_ipv6():
    assert address_of("::ffff:192.0.2.7") == address_of("192.0.2.7") != address_of("::ffff:192.0.2.8")


def test_guessing_stops_after_120_failures_for_a_minute(world):
    [host], guesser = world.lobby_of(1), world.connect("192.0.2.1")
    code = host.lobby["code"]
    for _ in range(60):
        with refused("Lobby not found."):
            guesser.join_lobby("WRONG", "Guess")
        with refused("Seat not found."):
            guesser.rejoin("WRONG")
    with refused("Too many attempts. Try again in a minute."):
        world.connect("192.0.2.1").join_lobby(code, "Right")
    world.connect("192.0.2.2").join_lobby(code, "Neighbour")
    world.wait(61)
    assert guesser.join_lobby(code, "Right")["lobby"]["code"] == code


def test_ticks_that_stay_late_refuse_new_lobbies_until_they_recover(world):
    [player] = world.match_of(1)

    def slow(_elapsed):
        world.loop.now += 0.04

    world.manager.ticker.add(slow)
    world.wait(1)
    world.connect().create_lobby("In time")
    world.wait(2)
    with refused("Server is full."):
        world.connect().create_lobby("Too late")
    world.connect().join_lobby(player.lobby["code"], "Friend")
    world.manager.ticker.remove(slow)
    world.wait(3)
    world.connect().create_lobby("Recovered")


def test_one_long_stall_is_no_overload_and_drops_no_piece(world):
    [player] = world.match_of(1)
    before = player.me["active"]
    world.loop.now += 60
    world.wait(0.1)
    assert player.me["active"] == before
    assert not world.manager.ticker.overloaded


def test_draining_lets_matches_end_and_starts_none(world):
    [playing], [waiting], idle = world.match_of(1), world.lobby_of(1), world.connect()
    world.manager.drain()
    assert [len(person.heard("notice")) for person in (playing, waiting, idle)] == [1, 1, 1]
    for call in (waiting.start_game, lambda: idle.create_lobby("New")):
        with refused("The server is restarting. Try again in a moment."):
            call()
    assert world.manager.busy
    playing.top_out()
    world.wait(5)
    assert not world.manager.busy


def test_coming_and_going_in_a_loop_sends_the_others_few_updates_and_the_last_is_true():
    world = World()
    host, pest = world.lobby_of(2)
    code = host.lobby["code"]
    for _ in range(10):
        for _ in range(500):
            pest.leave_lobby()
            pest.join_lobby(code, "Pest")
        world.wait(0.1)
    world.wait(0.1)
    assert len(host.heard("lobby")) < 120
    assert host.heard("lobby")[-1] == host.lobby


def test_a_match_is_announced_at_once_amid_such_changes_and_a_closed_lobby_never():
    world = World()
    (host,) = world.lobby_of(1)
    for _ in range(500):
        host.set_game_speed(2)
    host.start_game()
    assert host.heard("lobby")[-1]["phase"] == "playing"
    host.leave_lobby()
    host.log.clear()
    world.wait(1)
    assert host.log == []
