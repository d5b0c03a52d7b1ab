"""Real parts for the tests: the server as a process, and the system programs around it."""

import os
import queue
import re
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PATIENCE = 20  # Seconds that anything prompt may take on a busy machine.

QUICK = {"Game__CountdownSeconds": "0.1", "Game__ItemSpawnChance": "0"}
ITEMS = QUICK | {"Game__ItemSpawnChance": "1", "Game__MaxItemsPerPiece": "4"}


def need(program, hint):
    """The path of a system program. Without it the test skips, and says how to get it."""
    return shutil.which(program) or pytest.skip(f"{program} is missing: {hint}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Process:
    """A child process whose output, stdout and stderr together, can be awaited line by line."""

    def __init__(self, *command, env=None, cwd=None):
        self.process = subprocess.Popen(
            [str(word) for word in command],
            env=os.environ | {name: str(value) for name, value in (env or {}).items()},
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.lines = []
        self._unread = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self.process.stdout:
            for line in self.process.stdout:
                self.lines.append(line)
                self._unread.put(line)
        self._unread.put(None)

    @property
    def output(self):
        return "".join(self.lines)

    def expect(self, pattern, timeout=PATIENCE):
        """Waits for the next line that matches, and returns the match."""
        while (line := self._unread.get(timeout=timeout)) is not None:
            if match := re.search(pattern, line):
                return match
        pytest.fail(f"the process ended before it printed {pattern!r}:\n{self.output}")

    def wait(self, timeout=PATIENCE):
        """Waits for the process to end by itself, and returns its exit status."""
        status = self.process.wait(timeout)
        self._reader.join(timeout)
        return status

    def kill(self):
        self.process.kill()
        self.wait()


class Server(Process):
    """`actionblocks serve` on a free loopback port, with settings as environment variables."""

    def __init__(self, *flags, port=0, **settings):
        super().__init__(sys.executable, "-m", "actionblocks_server", "serve", "--port", port, *flags, env=settings)
        self.port = int(self.expect(r"running at http://\S+:(\d+)")[1])
        self.origin = f"http://127.0.0.1:{self.port}"
        self.hub = self.origin + settings.get("HUB_PATH", "/hub")
