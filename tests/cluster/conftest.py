import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.cluster.parts import Valkey
from tests.hub_client import HubClient, HubError
from tests.support import PATIENCE, QUICK


@pytest.fixture
def valkey(request):
    """An indirect parameter gives it more flags."""
    valkey = Valkey(*getattr(request, "param", ()))
    yield valkey
    valkey.kill()


@pytest.fixture
def node(serve, valkey):
    return lambda **settings: serve(VALKEY_URL=valkey.url, **QUICK | settings)


@pytest.fixture
async def connect():
    async with AsyncExitStack() as clients:
        yield lambda server: clients.enter_async_context(HubClient(server.hub))


@pytest.fixture
def match_on(connect):
    """A running match with one player on each of the given nodes. The first of them owns the lobby."""

    async def start(*nodes):
        host, *guests = players = [await connect(node) for node in nodes]
        await host.create()
        for guest in guests:
            await guest.join(host.code)
        await host.invoke("StartGame")
        for player in players:
            await player.phase("running")
        return players

    return start


async def once_recovered(call):
    """Retries a call for as long as the cluster says that it is unavailable, as the error asks a player to."""
    async with asyncio.timeout(PATIENCE):
        while True:
            try:
                return await call()
            except HubError as error:
                if "cannot reach each other" not in str(error):
                    raise
            await asyncio.sleep(0.1)


async def more_snapshots(player, count):
    goal = len(player.messages) + count
    await player.message(lambda _: len(player.messages) >= goal, since=goal - 1, timeout=PATIENCE + count / 30)
