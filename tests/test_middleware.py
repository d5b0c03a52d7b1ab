import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from tests.hub_client import HubClient
from tests.support import Server

LISTED = "https://blocks.example"
PREFLIGHT = {"Access-Control-Request-Method": "DELETE", "Access-Control-Request-Headers": "x-signalr-user-agent"}


@pytest.fixture(scope="module")
def server():
    server = Server(ALLOWED_ORIGINS=LISTED, HUB_PATH="/play/live", PATH_BASE="/base")
    yield server
    server.kill()


def grants(response):
    return {name: value for name, value in response.headers.items() if name.startswith("access-control-allow")}


@pytest.mark.parametrize("path", ["/play/live/negotiate", "/base/play/live/negotiate", "/BASE/Play/Live/Negotiate/"])
def test_paths_ignore_the_base_case_and_a_trailing_slash(server, path):
    assert "connectionId" in httpx.post(server.origin + path).json()


@pytest.mark.parametrize("path", ["/hub/negotiate", "/baseplay/live/negotiate", "/base/base/play/live/negotiate"])
def test_other_paths_are_no_hub(server, path):
    assert httpx.post(server.origin + path).status_code == 405


def test_a_listed_origin_gets_a_grant_even_with_an_error(server):
    preflight = httpx.options(server.hub, headers=PREFLIGHT | {"Origin": LISTED})
    assert (preflight.status_code, preflight.headers["vary"]) == (204, "Origin")
    granted = {"access-control-allow-origin": LISTED, "access-control-allow-credentials": "true"}
    assert grants(preflight) == granted | {
        "access-control-allow-methods": "DELETE",
        "access-control-allow-headers": "x-signalr-user-agent",
    }
    assert grants(httpx.get(f"{server.hub}?id=unknown", headers={"Origin": LISTED})) == granted


def test_an_unlisted_origin_gets_the_same_status_and_no_grant(server):
    origin = {"Origin": f"{LISTED}.other.example"}
    responses = [httpx.options(server.hub, headers=PREFLIGHT | origin), httpx.get(server.hub, headers=origin)]
    assert [(response.status_code, grants(response)) for response in responses] == [(204, {}), (400, {})]


async def test_upgrades_are_for_listed_origins_our_own_page_and_programs(server):
    for origin in (LISTED, server.origin, None):
        async with HubClient(server.hub, origin=origin) as client:
            assert await client.invoke("GetItems")
    for url, origin in [(server.hub, "http://blocks.example"), (f"{server.origin}/nowhere", None)]:
        with pytest.raises(InvalidStatus, match="403"):
            await HubClient(url, origin=origin).__aenter__()


def test_a_listed_origin_gets_its_grant_on_a_host_of_the_same_name(server):
    response = httpx.options(server.hub, headers=PREFLIGHT | {"Origin": LISTED, "Host": "blocks.example"})
    assert grants(response)["access-control-allow-origin"] == LISTED


async def test_a_plain_page_is_not_our_own_when_we_are_reached_over_https(server):
    with pytest.raises(InvalidStatus, match="403"):
        headers = {"Origin": server.origin, "X-Forwarded-Proto": "https"}
        await connect(server.hub.replace("http", "ws"), additional_headers=headers, proxy=None)
