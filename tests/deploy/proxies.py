"""The proxies of `deploy/`, run with the files as shipped, but for their addresses and folders."""

import socket
import struct
import threading
import time
from contextlib import contextmanager, suppress

import httpx

from tests.deploy.clients import get
from tests.deploy.nginx import Nginx
from tests.support import PATIENCE, ROOT, Process, free_port, need


def shipped(name, replacements):
    text = (ROOT / "deploy" / name).read_text()
    for old, new in replacements.items():
        assert old in text, f"{name} no longer holds {old!r}"
        text = text.replace(old, new)
    return text


def eventually(condition):
    """For changes that nothing announces."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(httpx.ConnectError):
            if condition():
                return
        time.sleep(0.05)
    raise TimeoutError


@contextmanager
def serving(proxy, port, path=""):
    """Waits until the game can be reached at the proxy's `url`."""
    proxy.url = f"http://127.0.0.1:{port}{path}"
    try:
        eventually(lambda: get(f"{proxy.url}/health").is_success)
        yield proxy
    finally:
        proxy.kill()


def nginx(folder, server, path="", keep_path=False):
    port = free_port()
    changes = {
        "listen 80;": f"listen 127.0.0.1:{port};",
        "127.0.0.1:8080": f"127.0.0.1:{server.port}",
        "/var/log/nginx/": f"{folder}/",
        "location / {": f"location {path}/ {{",
        "http://actionblocks/;": "http://actionblocks;" if keep_path else "http://actionblocks/;",
    }
    return serving(Nginx(folder, shipped("nginx.conf", changes)), port, path)


def caddy(folder, server):
    """Over plain HTTP, so that it asks nobody for a certificate."""
    port, config = free_port(), folder / "Caddyfile"
    config.write_text(shipped("Caddyfile", {"log default": "admin off\ndefault_bind 127.0.0.1\nlog default"}))
    env = {"DOMAIN": f"http://127.0.0.1:{port}", "UPSTREAM": f"127.0.0.1:{server.port}"}
    env |= dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], folder)
    return serving(Process(need("caddy", "apt install caddy"), "run", "--config", config, env=env), port)


@contextmanager
def haproxy(folder, server, replicas=("127.0.0.1",)):
    """The nodes are at the addresses that `replicas` holds at the time, each on the port of `server`."""
    program, port, config = need("haproxy", "apt install haproxy"), free_port(), folder / "haproxy.cfg"
    with _name_server(replicas) as name_server_port:
        changes = {
            "bind :8080": f"bind 127.0.0.1:{port}",
            "127.0.0.11:53": f"127.0.0.1:{name_server_port}",
            "actionblocks:8080": f"actionblocks:{server.port}",
            "maxconn 100000": "maxconn 100",
        }
        config.write_text(shipped("haproxy.cfg", changes))
        with serving(Process(program, "-f", config, env={"TRUSTED_PROXIES": "127.0.0.8 127.0.0.9"}), port) as proxy:
            yield proxy


@contextmanager
def _name_server(addresses):
    """Stands in for Docker's, which gives one A record for each running replica."""

    def answer_until_empty_datagram():
        while (received := listener.recvfrom(512))[0]:
            query, asker = received
            question = query[12 : query.index(0, 12) + 5]
            records = [struct.pack("!3HIH4s", 0xC00C, 1, 1, 600, 4, socket.inet_aton(each)) for each in addresses]
            header = query[:2] + struct.pack("!5H", 0x8180, 1, len(records), 0, 0)
            listener.sendto(header + question + b"".join(records), asker)

    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        thread = threading.Thread(target=answer_until_empty_datagram)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            listener.sendto(b"", listener.getsockname())
            thread.join()
