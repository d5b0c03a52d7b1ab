import asyncio
import re

import pytest

from actionblocks_server.lobbies import LobbyManager
from tests.tcp.helpers import TOKEN, DistantManager, Node


@pytest.fixture(params=[LobbyManager, DistantManager], ids=["local", "distant"])
async def node(request):
    faults = []
    asyncio.get_running_loop().set_exception_handler(lambda _loop, context: faults.append(context))
    async with Node(request.param) as node:
        yield node
    assert not faults


@pytest.fixture
def serve_tcp(serve):
    """Starts a real server with the TCP API. `server.tcp` holds the variables that lead a client to it."""

    def start(**settings):
        server = serve(TCP_PORT=0, TCP_TOKEN=TOKEN, **settings)
        server.tcp_port = int(re.search(r"The TCP API is at \S+:(\d+)", server.output)[1])
        server.tcp = {"TCP_PORT": server.tcp_port, "TCP_TOKEN": TOKEN}
        return server

    return start
