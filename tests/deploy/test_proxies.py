import re
from contextlib import nullcontext
from functools import partial

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from actionblocks_server.lobbies.limits import MAX_FAILURES_PER_MINUTE
from tests.deploy.clients import PLAIN_HTTP, get, negotiate, one_player_on_each_transport, start_match, top_out
from tests.deploy.proxies import caddy, eventually, haproxy, nginx
from tests.hub_client import HubClient, HubError
from tests.support import QUICK


@pytest.mark.parametrize(
    ("start_proxy", "settings"),
    [
        pytest.param(nginx, {}, id="nginx"),
        pytest.param(partial(nginx, path="/blocks"), {}, id="nginx that strips /blocks"),
        pytest.param(
            partial(nginx, path="/blocks", keep_path=True), {"PATH_BASE": "/blocks"}, id="nginx that keeps it"
        ),
        pytest.param(caddy, {}, id="caddy"),
        pytest.param(haproxy, {}, id="haproxy"),
    ],
)
async def test_a_match_is_played_on_all_transports_and_no_token_is_logged(serve, tmp_path, start_proxy, settings):
    server = serve(**QUICK, **settings)
    with start_proxy(tmp_path, server) as proxy:
        page = httpx.URL(f"{proxy.url}/")
        hub = str(page.join(re.search(r'"hubPath": "(.*?)"', get(page.join("config.js")).text)[1]))
        async with one_player_on_each_transport(hub) as players:
            await start_match(players[0])
            for player in players[1:]:
                await top_out(player)
            for player in players:
                assert (await player.phase("finished"))["winnerId"] == players[0].id

            server.kill()  # Proxies say most about a request when it fails.
            assert get(f"{hub}?id={players[2].token}").status_code in (502, 503)

    logs = proxy.output + "".join(log.read_text() for log in tmp_path.glob("*.log"))
    assert [player.token for player in players if player.token in logs] == []


async def test_nginx_logs_requests_without_their_query(serve, tmp_path):
    with nginx(tmp_path, serve()) as proxy:
        async with httpx.AsyncClient(**PLAIN_HTTP) as http:
            await http.get(await negotiate(http, f"{proxy.url}/hub"))
        eventually(lambda: '"GET /hub" 200' in (tmp_path / "actionblocks.log").read_text())


def test_nginx_adds_the_slash_to_an_invite_link(serve, tmp_path):
    with nginx(tmp_path, serve(), path="/blocks") as proxy:
        assert get(f"{proxy.url}?code=ABC123").headers["location"] == f"{proxy.url}/?code=ABC123"


async def guess_codes(hub, source, claimed, times=1):
    """The last answer to a client at the address `source` whose X-Forwarded-For says `claimed`."""
    async with HubClient(hub, local_addr=(source, 0), additional_headers={"X-Forwarded-For": claimed}) as client:
        for _ in range(times):
            with pytest.raises(HubError) as refusal:
                await client.join("NOSUCH")
    return str(refusal.value)


async def check_that_claims_are_ignored(hub):
    await guess_codes(hub, "127.0.0.2", "203.0.113.1", times=MAX_FAILURES_PER_MINUTE)
    assert await guess_codes(hub, "127.0.0.2", "203.0.113.2") == "Too many attempts. Try again in a minute."
    assert await guess_codes(hub, "127.0.0.3", "203.0.113.1") == "Lobby not found."


@pytest.mark.parametrize("start_proxy", [nginx, caddy, haproxy])
async def test_limits_count_the_client_behind_a_proxy_whatever_it_claims(serve, tmp_path, start_proxy):
    with start_proxy(tmp_path, serve()) as proxy:
        await check_that_claims_are_ignored(f"{proxy.url}/hub")


async def test_the_server_believes_nobody_but_its_proxies(serve):
    await check_that_claims_are_ignored(serve(FORWARDED_ALLOW_IPS="127.0.0.9").hub)


def test_the_balancer_passes_on_the_address_that_a_trusted_proxy_gives(serve, tmp_path):
    with (
        haproxy(tmp_path, serve(MAX_PER_ADDRESS=1)) as proxy,
        httpx.Client(transport=httpx.HTTPTransport(local_address="127.0.0.9"), **PLAIN_HTTP) as trusted_proxy,
    ):
        statuses = [
            trusted_proxy.post(f"{proxy.url}/hub/negotiate", headers={"X-Forwarded-For": client}).status_code
            for client in ("203.0.113.1", "203.0.113.1", "203.0.113.2")
        ]
    assert statuses == [200, 429, 200]


@pytest.mark.parametrize(("source", "believed"), [("127.0.0.9", True), ("127.0.0.2", False)])
async def test_the_balancer_takes_the_scheme_from_a_trusted_proxy_alone(serve, tmp_path, source, believed):
    """A page of our own that came over plain HTTP may not connect over HTTPS."""
    with haproxy(tmp_path, serve(ALLOWED_ORIGINS="https://blocks.example")) as proxy:
        options = {"local_addr": (source, 0), "origin": proxy.url, "additional_headers": {"X-Forwarded-Proto": "https"}}
        with pytest.raises(InvalidStatus, match="403") if believed else nullcontext():
            async with HubClient(f"{proxy.url}/hub", **options):
                pass


def next_four_nodes(proxy):
    """Each node's SERVER_URL is its name."""
    return sorted(re.search(r'"serverUrl": "(.*?)"', get(f"{proxy.url}/config.js").text)[1] for _ in range(4))


def test_the_balancer_finds_a_new_node_and_goes_round_a_dead_one(serve, tmp_path):
    old, replicas = serve(SERVER_URL="old"), ["127.0.0.1"]
    with haproxy(tmp_path, old, replicas) as proxy:
        serve("--host", "127.0.0.2", port=old.port, SERVER_URL="new")
        replicas.append("127.0.0.2")
        eventually(lambda: next_four_nodes(proxy) == ["new", "new", "old", "old"])

        old.kill()
        assert next_four_nodes(proxy) == ["new"] * 4


async def test_the_balancer_uses_a_draining_node_only_when_there_is_no_other(serve, tmp_path):
    old, replicas = serve(SERVER_URL="old", **QUICK), ["127.0.0.1"]
    with haproxy(tmp_path, old, replicas) as proxy:
        async with HubClient(f"{proxy.url}/hub") as player:
            await player.create()
            await start_match(player)
            old.process.terminate()
            proxy.expect(r"is DOWN.*code: 503")
            assert next_four_nodes(proxy) == ["old"] * 4

            serve("--host", "127.0.0.2", port=old.port, SERVER_URL="new")
            replicas.append("127.0.0.2")
            eventually(lambda: next_four_nodes(proxy) == ["new"] * 4)
            await top_out(player)
            await player.phase("finished")
