import pytest

from actionblocks_server.engine import InputAction
from tests.lobbies.test_lobby import refused


def top_row(person):
    return min(y for _, y in person.me["active"]["cells"])


def test_without_a_hold_a_disconnect_is_a_forfeit(world):
    host, guest = world.match_of(2)
    guest.close()
    assert (len(host.lobby["players"]), host.match["winnerId"]) == (1, host.id)


def test_a_held_seat_plays_on_without_soft_drop_and_is_taken_back(world):
    host, guest = world.match_of(2)
    guest_id, token, start = guest.id, guest.hold_seat(), top_row(guest)
    guest.input(InputAction.SOFT_DROP_START)
    guest.close()
    assert [player["connected"] for player in host.heard("lobby")[-1]["players"]] == [True, False]
    world.wait(5)

    back = world.connect()
    assert back.rejoin(token)["playerId"] == guest_id
    assert top_row(back) == start + 5
    assert [player["connected"] for player in host.heard("lobby")[-1]["players"]] == [True, True]
    world.wait(60)
    assert back.id == guest_id
    assert back.hold_seat() == token


def test_a_held_seat_goes_after_30_seconds(world):
    host, guest = world.lobby_of(2)
    token = host.hold_seat()
    host.close()
    world.wait(29.9)
    assert len(guest.lobby["players"]) == 2
    world.wait(0.2)
    assert guest.heard("lobby")[-1]["hostId"] == guest.id
    with refused("Seat not found."):
        world.connect().rejoin(token)


def test_rejoin_takes_the_seat_from_an_older_connection(world):
    host, old = world.match_of(2)
    new = world.connect()
    new.rejoin(old.hold_seat())
    assert [why["reason"] for why in old.heard("seat_lost")] == ["replaced"]
    old.input(InputAction.HARD_DROP)
    old.leave_lobby()
    old.close()
    world.wait(31)
    assert (len(host.lobby["players"]), old.heard("match")) == (2, [])
    assert new.me["score"] == 0


def test_leaving_gives_up_a_held_seat_at_once(world):
    host, guest = world.lobby_of(2)
    token = guest.hold_seat()
    guest.leave_lobby()
    assert len(host.lobby["players"]) == 1
    with refused("Seat not found."):
        guest.rejoin(token)


def test_one_connection_cannot_have_two_seats(world):
    host, guest = world.lobby_of(2)
    assert guest.rejoin(guest.hold_seat())["playerId"] == guest.id
    with refused("You are already in a lobby."):
        host.rejoin(guest.hold_seat())


@pytest.mark.parametrize("spoil", [lambda token: None, lambda token: token[:6], lambda token: token[:-1] + "é"])
def test_a_wrong_token_finds_no_seat(world, spoil):
    host, _ = world.lobby_of(2)
    with refused("Seat not found."):
        world.connect().rejoin(spoil(host.hold_seat()))
