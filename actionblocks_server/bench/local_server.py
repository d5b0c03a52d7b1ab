"""A server of the bench's own, on a free loopback port."""

import os
import re
import secrets
import subprocess
import sys
import threading
from collections import deque
from typing import IO, Self

from .address import Address
from .errors import BenchError

# It ends when its stdin does, which the system sees to even if the bench is killed.
_PROGRAM = """
import os, threading
from actionblocks_server.cli import main

def end_with_stdin():
    os.read(0, 1)
    os._exit(0)

threading.Thread(target=end_with_stdin, daemon=True).start()
main()
"""
# The host's other settings apply. These would make it join a real cluster, take real ports, or move the hub.
_UNSET = dict.fromkeys(("VALKEY_URL", "METRICS_PORT", "TCP_PORT", "HUB_PATH", "PATH_BASE"), "")
_STOP_SECONDS = 2


class LocalServer:
    """Runs for the length of a `with` block. `settings` are environment variables."""

    address: Address
    pid: int

    def __init__(self, transport: str = "websockets", **settings: str) -> None:
        self.tcp_token = secrets.token_hex(16)
        self._transport = transport
        self._settings = settings | ({"TCP_PORT": "0", "TCP_TOKEN": self.tcp_token} if transport == "tcp" else {})

    def __enter__(self) -> Self:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, "serve", "--host", "127.0.0.1", "--port", "0"],
            env={**os.environ, **_UNSET, **self._settings},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self.pid = self._process.pid
        assert self._process.stdout
        try:
            self.address = self._read_address(self._process.stdout)
        except BaseException:
            self.__exit__()
            self._process.stdout.close()
            raise
        threading.Thread(target=_discard, args=[self._process.stdout], daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        try:
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _read_address(self, log: IO[str]) -> Address:
        url = line = ""
        for line in log:
            if found := re.search(r"TCP API is at (\S+)", line):
                url = f"tcp://{found[1]}"
            if found := re.search(r"running at (\S+)", line):
                return Address.parse(url or found[1], self._transport)
        raise BenchError(f"The server did not start: {line.strip().removeprefix('Error: ')}")


def _discard(log: IO[str]) -> None:
    """A full pipe would stop the server."""
    with log:
        deque(log, maxlen=0)
