"""The server's settings. Each is an environment variable and a flag; the game's own are in `game_config`."""

import re
from collections.abc import Mapping
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    DirectoryPath,
    Field,
    SecretStr,
    ValidationError,
)

from .game_config import ConfigError

_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def _comma_separated(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _url_path(text: str) -> str:
    segments = [segment for segment in text.split("/") if segment]
    if not all(re.fullmatch(r"[\w.~@+-]+", segment) and segment.strip(".") for segment in segments):
        raise ValueError("should be a URL path such as /games/blocks")
    return "".join(f"/{segment}" for segment in segments)


def _hub_path(text: str) -> str:
    if text.lower() in ("", "/health", "/ready"):
        raise ValueError("should be a path of its own, such as /hub")
    return text


def _origin(text: str) -> str:
    """In the form in which browsers send it."""
    origin = text.lower().rstrip("/")
    if origin not in ("*", "null") and not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/\s?#@*]+", origin):
        raise ValueError("should list origins such as https://blocks.example, with no path")
    return origin.removesuffix(_DEFAULT_PORTS.get(origin.partition(":")[0], ""))


def _proxy(text: str) -> str:
    return text if text == "*" else str(ip_network(text))


def _website(directory: Path) -> Path:
    if not (directory / "index.html").is_file():
        raise ValueError("should be a folder that holds index.html")
    return directory


def _valkey_url(url: SecretStr) -> SecretStr:
    try:
        parts = urlsplit(url.get_secret_value())
        valid = parts.scheme in ("valkey", "valkeys", "redis", "rediss") and parts.hostname and parts.port != 0
    except ValueError:  # Its text could quote a part of the password.
        valid = False
    if not valid:
        raise ValueError("should be a URL such as valkey://:password@valkey:6379")
    return url


UrlPath = Annotated[str, AfterValidator(_url_path)]
Port = Annotated[int, Field(ge=0, le=65535)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]
Origins = Annotated[tuple[Annotated[str, AfterValidator(_origin)], ...], BeforeValidator(_comma_separated)]
Proxies = Annotated[tuple[Annotated[str, AfterValidator(_proxy)], ...], BeforeValidator(_comma_separated)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    game_config: Path | None = Field(None, description="A JSON file with the game's settings.")
    hub_path: Annotated[UrlPath, AfterValidator(_hub_path)] = Field("/hub", description="Where the hub is served.")
    path_base: UrlPath = Field("", description="A prefix that a proxy leaves on the paths.")
    allowed_origins: Origins = Field((), description="Comma-separated origins of pages that may connect; else any.")
    server_url: str | None = Field(None, description="The hub's URL as browsers see it.")
    website_dir: Annotated[DirectoryPath, AfterValidator(_website)] | None = Field(
        None, description="A website build to serve in place of ours."
    )
    tcp_port: Port | None = Field(None, description="Serves the TCP API on this port.")
    tcp_token: SecretStr | None = Field(None, description="What TCP clients must say in their hello.")
    metrics_port: Port | None = Field(None, description="Serves Prometheus metrics on this port.")
    drain_seconds: float = Field(120, ge=0, le=86_400, description="How long matches may go on after SIGTERM.")
    valkey_url: Annotated[SecretStr, AfterValidator(_valkey_url)] | None = Field(
        None, description="Joins the cluster that uses this Valkey."
    )
    forwarded_allow_ips: Proxies = Field(
        ("127.0.0.1", "::1"), description="Comma-separated proxies whose X-Forwarded-* headers count."
    )
    max_connections: Count = Field(10_000, description="The most connections that this node takes.")
    max_lobbies: Count = Field(2_000, description="The most lobbies that this node takes.")
    max_per_address: Count = Field(256, description="The most connections and held seats of one address.")
    max_bots: int = Field(64, ge=0, le=10_000, description="The most computer players that this node runs.")

    @classmethod
    def read(cls, environ: Mapping[str, str], flags: Mapping[str, str | None]) -> Self:
        """A flag beats a variable, and an empty value is no value. Raises `ConfigError`."""
        given = {name: (flags.get(name) or environ.get(name.upper(), "")).strip() for name in cls.model_fields}
        try:
            return cls.model_validate({name: value for name, value in given.items() if value})
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0])
            cause = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
            found = "" if name == "valkey_url" else f" (found {given[name]!r})"
            raise ConfigError(f"{flag_of(name) if flags.get(name) else name.upper()}: {cause}{found}") from None


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")
