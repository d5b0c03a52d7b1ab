"""Where a node is, and how to open a socket to it."""

import asyncio
import os
import re
import ssl
from functools import cache
from typing import NamedTuple, Self
from urllib.parse import quote, urlsplit

from .errors import BenchError

_DEFAULT_PORTS = {"http": 80, "https": 443}
_tls_context = cache(ssl.create_default_context)


class Address(NamedTuple):
    host: str
    port: int
    path: str
    tls: bool

    @classmethod
    def parse(cls, url: str, transport: str) -> Self:
        schemes, example = ("http", "https"), "http://127.0.0.1:5080/hub"
        if transport == "tcp":
            schemes, example = ("tcp", "tls"), "tcp://127.0.0.1:5081"
        try:
            parts = urlsplit(url)
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port or _DEFAULT_PORTS.get(parts.scheme)
            if parts.scheme in schemes and re.fullmatch(r"[\w.:%-]+", host) and port:
                path = quote(parts.path.rstrip("/"), safe="/%@+") or "/hub"
                return cls(host, port, path, tls=parts.scheme in ("https", "tls"))
        except ValueError:
            pass
        raise BenchError(f"With --transport {transport}, a URL looks like {example}.")

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    async def connect(self, protocol: asyncio.Protocol) -> None:
        tls = _tls_context() if self.tls else None
        try:
            await asyncio.get_running_loop().create_connection(lambda: protocol, self.host, self.port, ssl=tls)
        except OSError as error:
            has_errno = error.errno and error.errno > 0 and not isinstance(error, ssl.SSLError)
            cause = os.strerror(error.errno or 0) if has_errno else error.strerror or str(error) or "no answer"
            raise BenchError(f"Cannot connect to {self}: {cause}") from None
