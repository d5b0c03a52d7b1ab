"""A call that fails unexpectedly on the lobby's node."""

import asyncio
from unittest.mock import Mock

import pytest

from actionblocks_server.cluster import guests
from actionblocks_server.cluster.links import Links
from actionblocks_server.cluster.visits import Call, Visit
from actionblocks_server.lobbies import Session
from tests.support import PATIENCE


@pytest.mark.parametrize("late", [False, True])
async def test_a_fault_fails_the_call_and_keeps_the_seat(late):
    loop = asyncio.get_running_loop()
    failure = loop.create_future() if late else KeyError("a bug")
    at_owner = Mock(**{"call.side_effect": [failure, "token"]})
    services = {guests.SERVICE: lambda stream, _: guests.Guest(stream, lambda _: at_owner)}

    def publish(letters):
        for node, data in letters:
            loop.call_soon(nodes[node].receive, data)

    nodes = {name: Links(loop, name, publish, services) for name in "ab"}
    visit = Visit(nodes["a"], "b", Mock(address="", next_player_id=""), Mock())
    failing, following = calls = [Call(Session.hold_seat, (), loop.create_future()) for _ in range(2)]
    for call in calls:
        visit.ask(call)
    if late:
        failure.set_exception(KeyError("a bug"))

    with pytest.raises(RuntimeError, match="the lobby's node"):
        await asyncio.wait_for(failing.answer, PATIENCE)
    assert await following.answer == "token"
    at_owner.close.assert_not_called()
