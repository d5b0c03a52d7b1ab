import asyncio
import sys

import pytest

from tests.signalr.codec import PROTOCOLS
from tests.signalr.site import TRANSPORTS, Site


def pytest_asyncio_loop_factories(item):
    """Tests of an in-process server run on both event loops, whose transports differ in how they fail."""
    if sys.platform == "win32" or "site" not in item.fixturenames:
        return {"asyncio": asyncio.new_event_loop}
    import uvloop

    return {"asyncio": asyncio.new_event_loop, "uvloop": uvloop.new_event_loop}


@pytest.fixture(params=PROTOCOLS)
def protocol(request):
    return request.param


@pytest.fixture(params=TRANSPORTS)
def transport(request):
    return request.param


@pytest.fixture
async def site(transport, caplog):
    """Nothing that a client does may be logged."""
    async with Site(transport) as site:
        yield site
    assert not caplog.get_records("call") + caplog.records
