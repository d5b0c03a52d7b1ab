"""A real cluster on loopback: Valkey, nodes, and nginx dealing requests out to them in turn.

As a program, it serves one until it is stopped: python -m tests.cluster.parts PORT
"""

import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import valkey

from tests.deploy.nginx import Nginx
from tests.support import Process, Server, free_port, need

PASSWORD = "correct-horse"


class Valkey:
    def __init__(self, *flags):
        self._flags = flags
        self._program = need("valkey-server", "conda install -c conda-forge valkey-server, or brew install valkey")
        self.port = free_port()
        self.url = f"valkey://:{PASSWORD}@127.0.0.1:{self.port}"
        self.start()

    def start(self):
        """Starts it, empty."""
        flags = ["--bind", "127.0.0.1", "--port", self.port, "--requirepass", PASSWORD, "--save", ""]
        self.server = Process(self._program, *flags, *self._flags)
        self.server.expect("Ready to accept connections")

    def client(self):
        return valkey.from_url(self.url)

    def kill(self):
        self.server.kill()


def round_robin(folder, port, nodes):
    return Nginx(
        folder,
        f"""
        upstream nodes {{ {" ".join(f"server 127.0.0.1:{node.port} max_fails=0;" for node in nodes)} }}
        server {{
            listen 127.0.0.1:{port};
            location / {{
                proxy_pass http://nodes;
                proxy_http_version 1.1;
                proxy_set_header Host $http_host;
                proxy_set_header Upgrade $http_upgrade;
                proxy_set_header Connection $http_connection;
                proxy_read_timeout 120s;
            }}
        }}
        """,
    )


if __name__ == "__main__":
    parts = []
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryDirectory() as folder:
        try:
            parts.append(Valkey())
            for _ in range(2):
                parts.append(Server(VALKEY_URL=parts[0].url))
            parts.append(round_robin(Path(folder), int(sys.argv[1]), parts[1:]))
            signal.pause()
        except KeyboardInterrupt:
            print(*(node.output for node in parts[1:3]))
        finally:
            for part in parts:
                part.kill()
