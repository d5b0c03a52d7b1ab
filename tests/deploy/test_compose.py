"""The compose files as Compose itself reads them, and the parts of the image that need no Docker engine."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from ipaddress import ip_address, ip_network

import pytest
from packaging.requirements import Requirement

from actionblocks_server.game_config import GameConfig
from actionblocks_server.settings import Settings
from tests.support import ROOT, free_port, need

STANDALONE, DROP_IN, CLUSTER = "compose.yaml", "compose.drop-in.yaml", "compose.cluster.yaml"
GAME_SERVICES = {STANDALONE: "actionblocks", DROP_IN: "actionblocks-server", CLUSTER: "actionblocks"}


@pytest.fixture
def compose(tmp_path):
    """Reads a compose file, in a copy of `deploy/` whose .env holds the given variables."""
    program = need("docker-compose", "install Docker Compose 2.26 or newer under this name")
    folder = shutil.copytree(ROOT / "deploy", tmp_path / "deploy")

    def read(file, **variables):
        lines = [f"{name}={value}\n" for name, value in ({"VALKEY_PASSWORD": "sesame"} | variables).items()]
        (folder / ".env").write_text("".join(lines))
        command = [program, "--file", file, "config", "--format", "json"]
        result = subprocess.run(command, cwd=folder, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)
        if result.returncode:
            raise ValueError(result.stderr)
        return json.loads(result.stdout)

    return read


def settings_of(service):
    return Settings.read(service["environment"], {})


def trusts(service, address):
    return any(ip_address(address) in ip_network(proxy) for proxy in settings_of(service).forwarded_allow_ips)


def address_of(service):
    return service["networks"]["default"]["ipv4_address"]


def seconds(duration):
    return sum(float(number) * {"h": 3600, "m": 60, "s": 1}[unit] for number, unit in re.findall(r"(\d+)(.)", duration))


@pytest.mark.parametrize("file", GAME_SERVICES)
@pytest.mark.parametrize(("given", "drain"), [("", Settings().drain_seconds), ("4000", 4000)])
def test_compose_outwaits_the_drain(compose, file, given, drain):
    server = compose(file, DRAIN_SECONDS=given)["services"][GAME_SERVICES[file]]
    assert settings_of(server).drain_seconds == drain
    assert seconds(server["stop_grace_period"]) == drain + 10


@pytest.mark.parametrize("file", GAME_SERVICES)
def test_settings_come_from_the_env_file_and_the_config_folder(compose, file):
    server = compose(file, MAX_LOBBIES=7, METRICS_PORT=9100)["services"][GAME_SERVICES[file]]
    assert settings_of(server).max_lobbies == 7
    assert str(settings_of(server).game_config) == "/app/config/game.json"
    [volume] = server["volumes"]
    assert (volume["source"].endswith("/deploy/config"), volume["target"]) == (True, "/app/config")
    assert volume["read_only"]
    assert {port["target"] for port in server.get("ports", [])} <= {8080}


def test_the_example_settings_are_valid(compose):
    examples = dict(re.findall(r"^#(\w+)=(.+)", (ROOT / "deploy/.env.example").read_text(), re.MULTILINE))
    services = compose(STANDALONE, **examples)["services"]
    assert services["caddy"]["environment"]["DOMAIN"] == examples["DOMAIN"]
    assert settings_of(services["actionblocks"]).metrics_port == int(examples["METRICS_PORT"])
    assert GameConfig(ROOT / "deploy/config/game.json", {}).current() == GameConfig(None, {}).current()


@pytest.mark.parametrize("domain", ["", "blocks.example"])
def test_dockers_gateway_is_trusted_only_while_the_port_is_closed_to_other_machines(compose, domain):
    project = compose(STANDALONE, DOMAIN=domain, COMPOSE_PROFILES="https")
    server, [network] = project["services"]["actionblocks"], project["networks"]["default"]["ipam"]["config"]
    assert [port.get("host_ip") for port in server["ports"]] == ["127.0.0.1" if domain else None]
    assert trusts(server, network["gateway"]) == bool(domain)
    assert trusts(server, address_of(project["services"]["caddy"]))
    assert not any(trusts(server, other) for other in ip_network(network["ip_range"]))


@pytest.mark.parametrize("domain", ["", "blocks.example"])
def test_the_cluster_is_reached_through_its_balancer_alone(compose, domain):
    project = compose(CLUSTER, DOMAIN=domain, COMPOSE_PROFILES="https", NODES=3)
    nodes, balancer, caddy = (project["services"][name] for name in ("actionblocks", "balancer", "caddy"))
    gateway = project["networks"]["default"]["ipam"]["config"][0]["gateway"]
    assert (nodes["scale"], nodes.get("ports")) == (3, None)
    assert settings_of(nodes).forwarded_allow_ips == (f"{address_of(balancer)}/32",)
    assert [port.get("host_ip") for port in balancer["ports"]] == ["127.0.0.1" if domain else None]
    assert balancer["environment"]["TRUSTED_PROXIES"].split() == [address_of(caddy), *([gateway] if domain else [])]
    assert caddy["environment"]["UPSTREAM"] == "balancer:8080"


def test_valkey_is_private_and_has_a_password(compose):
    project = compose(CLUSTER, COMPOSE_PROFILES="https")
    services = project["services"]
    assert project["networks"]["valkey"]["internal"]
    assert {name for name, service in services.items() if "valkey" in service["networks"]} == {"actionblocks", "valkey"}
    assert (list(services["valkey"]["networks"]), services["valkey"].get("ports")) == (["valkey"], None)
    assert services["valkey"]["command"][-2:] == ["--requirepass", "sesame"]
    assert settings_of(services["actionblocks"]).valkey_url.get_secret_value() == "valkey://:sesame@valkey:6379"
    with pytest.raises(ValueError, match="VALKEY_PASSWORD"):
        compose(CLUSTER, VALKEY_PASSWORD="")


def test_the_drop_in_keeps_the_services_networks_and_variables(compose):
    project = compose(
        DROP_IN, SERVER_URL="/api/play", ALLOWED_ORIGINS="https://blocks.example", HUB_PATH="/play", PATH_BASE="/api"
    )
    assert {name: (list(each["networks"]), each.get("ports")) for name, each in project["services"].items()} == {
        "actionblocks-server": (["actionBlocks_server"], None),
        "actionblocks-website": (["actionBlocks_website"], None),
    }
    assert all(network["external"] and network["name"] == name for name, network in project["networks"].items())
    server, website = (
        settings_of(project["services"]["actionblocks-server"]),
        project["services"]["actionblocks-website"],
    )
    assert (server.allowed_origins, server.hub_path, server.path_base) == (("https://blocks.example",), "/play", "/api")
    assert settings_of(website).server_url == "/api/play"
    assert website["command"][-1] == website["healthcheck"]["test"][-1] == "80"


def test_the_drop_in_trusts_a_proxy_on_any_of_dockers_networks_and_nobody_outside(compose):
    server = compose(DROP_IN)["services"]["actionblocks-server"]
    assert all(trusts(server, proxy) for proxy in ("172.18.0.2", "172.31.0.5", "192.168.16.2", "10.0.1.3"))
    assert not trusts(server, "203.0.113.1")


@pytest.mark.parametrize(
    ("variables", "items"), [({}, 4), ({"Game__MaxItemsPerPiece": 3}, 3), ({"Game__MaxItemsPerPiece": ""}, 2)]
)
def test_the_drop_in_deals_four_items_and_leaves_the_rest_to_the_file(compose, tmp_path, variables, items):
    file = tmp_path / "game.json"
    file.write_text('{"Game": {"MaxItemsPerPiece": 2, "CountdownSeconds": 9}}')
    game = GameConfig(file, compose(DROP_IN, **variables)["services"]["actionblocks-server"]["environment"]).current()
    assert (game.max_items_per_piece, game.countdown_seconds) == (items, 9)


def test_the_image_pins_every_dependency_to_a_version_that_the_package_allows():
    pins = dict(re.findall(r"^([\w-]+)==(\S+)$", (ROOT / "deploy/requirements.txt").read_text(), re.MULTILINE))
    for dependency in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        assert pins[dependency.name] in dependency.specifier


def test_the_health_check_passes_under_a_path_base_and_fails_with_no_server(serve):
    def check(port):
        return subprocess.run(
            [sys.executable, ROOT / "deploy/healthcheck.py", str(port)], capture_output=True
        ).returncode

    assert check(serve(PATH_BASE="/blocks").port) == 0
    assert check(free_port()) == 1
