import json
import socket
import sys
from contextlib import nullcontext
from unittest.mock import Mock

import httpx
import pytest
from click.testing import CliRunner

from actionblocks_server.cli import main
from actionblocks_server.listeners import lan_address
from actionblocks_server.settings import Settings
from tests.hub_client import HubClient
from tests.support import Process


def config(*flags, **variables):
    return CliRunner().invoke(main, ["config", *flags], env=variables)


def failed_start(*flags, **variables):
    """The one line with which the server gives up."""
    server = Process(sys.executable, "-m", "actionblocks_server", "serve", *flags, env=variables)
    assert server.wait() == 1
    [line] = server.lines
    return line


def test_config_prints_the_settings_in_force_without_secrets(tmp_path):
    file = tmp_path / "game.json"
    file.write_text('{"Game": {"CountdownSeconds": 5, "Items": {"blind": {"Weight": 2}}}}')
    result = config(
        "--hub-path=play/",
        HUB_PATH="/ignored",
        PATH_BASE="",
        GAME_CONFIG=str(file),
        Game__CountdownSeconds="0.5",
        TCP_TOKEN="hush",
        VALKEY_URL="valkey://:hush@valkey",
    )
    lines = result.output.splitlines()
    assert {"HUB_PATH=/play", "PATH_BASE=", "Game__CountdownSeconds=0.5", "Game__Items__blind__Weight=2"} <= set(lines)
    assert "TCP_TOKEN=**********" in lines
    assert "hush" not in result.output


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MAX_LOBBIES", "0"),
        ("MAX_CONNECTIONS", "many\nlines"),
        ("DRAIN_SECONDS", "nan"),
        ("TCP_PORT", "70000"),
        ("HUB_PATH", "/"),
        ("HUB_PATH", "/{name}"),
        ("PATH_BASE", "/a/../b"),
        ("ALLOWED_ORIGINS", "blocks.example"),
        ("ALLOWED_ORIGINS", "https://blocks.example/play"),
        ("FORWARDED_ALLOW_IPS", "proxy"),
        ("WEBSITE_DIR", "no/such/folder"),
        ("VALKEY_URL", "http://:hush@valkey"),
        ("VALKEY_URL", "valkey://:hush/more@valkey"),
        ("Game__BoardWidth", "1000"),
    ],
)
def test_a_bad_value_is_one_line_that_names_it(name, value):
    result = config(**{name: value})
    [line] = result.output.splitlines()
    assert (result.exit_code, line.startswith(f"Error: {name}: "), "hush" in line) == (1, True, False)


def test_a_bad_flag_is_named_as_a_flag():
    assert config("--max-bots", "-1").output.startswith("Error: --max-bots: ")


def test_origins_are_read_as_browsers_send_them():
    settings = Settings.read({"ALLOWED_ORIGINS": " https://Blocks.Example:443/ ,http://localhost:5173,"}, {})
    assert settings.allowed_origins == ("https://blocks.example", "http://localhost:5173")


def test_a_busy_port_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert failed_start("--port", port).startswith(f"Error: cannot listen on 127.0.0.1 port {port}: ")


@pytest.mark.parametrize(("flag", "value"), [("--host", "é" * 70), ("--port", "abc"), ("--port", "70000")])
def test_a_bad_address_is_one_line(flag, value):
    assert value in failed_start(flag, value)


def test_only_a_server_that_is_open_to_the_network_has_an_address_for_friends(monkeypatch):
    probe = Mock(getsockname=lambda: ("192.168.1.20", 40000))
    monkeypatch.setattr(socket, "socket", lambda **_: nullcontext(probe))
    assert lan_address(Mock(getsockname=lambda: ("0.0.0.0", 5080))) == "192.168.1.20:5080"
    assert lan_address(Mock(getsockname=lambda: ("127.0.0.1", 5080))) is None
    probe.connect.side_effect = OSError("Network is unreachable")
    assert lan_address(Mock(getsockname=lambda: ("0.0.0.0", 5080))) is None


def test_the_tcp_api_needs_a_token_where_the_output_is_a_log():
    assert failed_start("--port", 0, TCP_PORT=0).startswith("Error: TCP_TOKEN: ")


async def test_an_edit_of_the_config_file_reaches_the_next_match(serve, tmp_path):
    file = tmp_path / "game.json"
    async with HubClient(serve(GAME_CONFIG=file).hub) as client:
        await client.create()
        file.write_text(json.dumps({"Game": {"BoardWidth": 7}}))
        await client.invoke("StartGame")
        assert (await client.push("MatchState"))["width"] == 7


def test_a_single_node_loads_nothing_of_the_cluster(serve):
    server = serve(PYTHONPROFILEIMPORTTIME=1)
    assert httpx.get(f"{server.origin}/health").json() == {"status": "ok"}
    assert "actionblocks_server.hub" in server.output
    assert not [name for name in ("valkey", "cluster", "prometheus") if name in server.output]
