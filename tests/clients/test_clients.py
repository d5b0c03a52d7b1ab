"""Whole matches, played through real client libraries."""

import json
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.signalr.wire import WAYS
from tests.support import ITEMS, PATIENCE, Server, need

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def hub():
    # On a board this narrow the long piece fills a row, so dropping pieces is enough to earn items.
    server = Server(**ITEMS, Game__BoardWidth=4, Game__VisibleRows=30)
    yield server.hub
    server.kill()
    assert "Traceback" not in server.output, server.output


@pytest.fixture(scope="module")
def client_python():
    """The Python of an environment that holds `requirements.txt`. It is kept for the next run."""
    home, requirements = HERE / ".venv", HERE / "requirements.txt"
    python = home / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    installed = home / requirements.name
    if not installed.exists() or installed.read_text() != requirements.read_text():
        venv.create(home, clear=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", requirements], check=True)
        installed.write_text(requirements.read_text())
    return python


@pytest.fixture
def node():
    return need("node", "install Node.js 20 or later from https://nodejs.org")


def check_match(*command):
    run = subprocess.run(command, cwd=HERE, capture_output=True, encoding="utf-8", timeout=2 * PATIENCE)
    assert (run.returncode, run.stderr) == (0, "")
    report = json.loads(run.stdout)
    assert report["error"] == (
        "An unexpected error occurred invoking 'StartGame' on the server. "
        "HubException: Only the host can start the game."
    )
    host, guest = report["views"]
    assert (host["name"], guest["name"]) == ("Zoë", "Guest")
    assert host["winner"] == guest["winner"] == host["id"]
    events = [["itemUsed", guest["id"]], ["itemUsed", host["id"]], ["eliminated", guest["id"]]]
    assert host["events"] == guest["events"] == events


@pytest.mark.parametrize(("transport", "protocol"), WAYS)
def test_the_official_client(node, hub, transport, protocol):
    check_match(node, "match.js", hub, transport, protocol)


@pytest.mark.parametrize("protocol", ["json", "messagepack"])
def test_the_official_client_resumes_in_the_middle_of_a_call(node, hub, protocol):
    check_match(node, "match.js", hub, "WebSockets", protocol, "stateful")


@pytest.mark.parametrize("protocol", ["json", "messagepack"])
def test_pysignalr(client_python, hub, protocol):
    check_match(client_python, "match.py", "pysignalr", hub, "WebSockets", protocol)


# Its long polling takes one record from each poll, so in a match it falls ever further behind, on any server.
@pytest.mark.parametrize(("transport", "protocol"), [way for way in WAYS if "LongPolling" not in way])
def test_signalrcore(client_python, hub, transport, protocol):
    check_match(client_python, "match.py", "signalrcore", hub, transport, protocol)
