import os
import re
import signal
import subprocess
import sys
from dataclasses import fields, replace

import psutil
import pytest

from actionblocks_server.bench.load import Load
from actionblocks_server.bench.report import Report
from tests.bench.test_runs import address
from tests.support import PATIENCE, QUICK, Process, free_port

SHORT = ["--lobbies", 2, "--players", 2, "--keys", 20, "--seconds", 1.5, "--warmup", 0]


def bench(*arguments, **environment):
    command = Process(sys.executable, "-m", "actionblocks_server", "bench", *SHORT, *arguments, env=environment)
    command.wait(2 * PATIENCE)
    return command


def complaint(*arguments, **environment):
    command = bench(*arguments, **environment)
    assert command.process.returncode == 1
    assert len(command.lines) == 1, command.output
    return command.output


@pytest.mark.parametrize("transport", ["websockets", "tcp"])
def test_it_starts_a_server_of_its_own(transport):
    command = bench("--transport", transport, HUB_PATH="/elsewhere", **QUICK)
    assert command.process.returncode == 0, command.output
    for row in (r"Server CPU +\d", r"Server memory +[1-9]", r"Own move.* [\d.]+ / [\d.]+ ms", r"connections +0"):
        assert re.search(row, command.output), command.output


def test_the_costs_of_another_server_are_unknown(serve):
    assert re.search(r"Server CPU +- ", bench(serve(**QUICK).origin).output)


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("--transport sse --protocol messagepack", "messagepack needs"),
        ("--transport tcp --protocol messagepack", "messagepack needs"),
        ("--transport long-polling --stateful", "--stateful needs"),
        ("--transport tcp --deltas", "the TCP API has none"),
        ("127.0.0.1:{port}", "a URL looks like http://"),
        ("http://127.0.0.1:99999", "a URL looks like http://"),
        ("--transport tcp http://127.0.0.1:{port}", "a URL looks like tcp://"),
        ("--transport tcp tcp://127.0.0.1:{port}", "Set TCP_TOKEN"),
        ("http://127.0.0.1:{port}", "Cannot connect to 127.0.0.1"),
    ],
)
def test_a_mistake_takes_one_line(arguments, text):
    assert text in complaint(*arguments.format(port=free_port()).split(), TCP_TOKEN="")


def test_a_server_that_cannot_start_says_why():
    assert "did not start: MAX_LOBBIES" in complaint(MAX_LOBBIES="none")


@pytest.mark.parametrize("transport", ["websockets", "sse", "long-polling", "tcp"])
def test_a_full_server_takes_one_line(transport):
    assert "full" in complaint("--transport", transport, MAX_CONNECTIONS=3)


def test_a_refused_lobby_takes_one_line():
    assert "Server is full." in complaint(MAX_LOBBIES=1)


def test_a_wrong_token_is_not_shown(serve):
    url = f"tcp://{address(serve(TCP_PORT=0, TCP_TOKEN='right'), 'tcp')}"
    assert "hunter2" not in complaint("--transport", "tcp", url, TCP_TOKEN="hunter2")


def test_a_wrong_port_or_path_takes_one_line(serve):
    server = serve(TCP_PORT=0, TCP_TOKEN="secret")
    assert "answered 40" in complaint(f"{server.origin}/elsewhere")
    assert "does not answer like" in complaint(f"http://{address(server, 'tcp')}")
    assert "does not answer like" in complaint("--transport", "tcp", f"tcp://{address(server)}", TCP_TOKEN="secret")


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a pseudo-terminal")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_its_server_never_outlives_it(name):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "actionblocks_server", "bench", "--lobbies", "1"]
    with subprocess.Popen(command, stderr=terminal) as process, os.fdopen(screen, "rb", buffering=0) as output:
        os.close(terminal)
        shown = b""
        while b"1%" not in shown:  # The progress bar
            shown += output.read(1024)
        [server] = psutil.Process(process.pid).children()
        process.send_signal(getattr(signal, name))
        if name == "SIGINT":
            while b"Interrupted" not in shown:
                shown += output.read(1024)
            assert process.wait(PATIENCE) == 130
            assert b"Traceback" not in shown
    _, alive = psutil.wait_procs([server], timeout=5)
    assert not alive or server.status() == psutil.STATUS_ZOMBIE  # In a container, nobody may collect an orphan.


def test_a_generator_that_falls_behind_warns():
    fine = Report(Load(), *[1] * (len(fields(Report)) - 1))
    assert not fine.warnings()
    assert "could not keep up" in replace(fine, generator_cpu=95).warnings()[0]
    assert "could not keep up" in replace(fine, key_delay_p99=100).warnings()[0]


def test_a_server_loads_none_of_it():
    program = "import sys, actionblocks_server.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"actionblocks_server.bench", "psutil"} & set(modules)
