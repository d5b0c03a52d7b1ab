"""The `actionblocks` command."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

import click

from . import server
from .commands.bench import bench
from .commands.bot import bot
from .game_config import ConfigError, GameConfig
from .settings import Settings, flag_of


@click.group()
@click.version_option(package_name="actionblocks")
def main() -> None:
    """Action Blocks: a falling-block battle game for up to 8 players."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")


main.add_command(bench)
main.add_command(bot)


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case tuple():
            return ",".join(value)
        case float():
            return str(value).removesuffix(".0")
    return str(value)


def _with_settings_flags(command: Callable[..., None]) -> Callable[..., None]:
    for name, field in reversed(Settings.model_fields.items()):
        default = f"; default: {_as_text(field.default)}" if field.default else ""
        help_text = f"{field.description}  [{name.upper()}{default}]"
        command = click.option(flag_of(name), metavar="VALUE", help=help_text)(command)
    return command


class _Port(click.IntRange):
    name = "port"

    def fail(self, message: str, *_: object) -> NoReturn:
        raise click.ClickException(f"--port: {message}")  # One line like the other settings, and no usage text.


@contextmanager
def _errors_in_one_line() -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        raise click.ClickException(str(error)) from None


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Use 0.0.0.0 to let other machines in.")
@click.option("--port", type=_Port(0, 65535), default=5080, show_default=True, help="0 picks a free one.")
@_with_settings_flags
def serve(host: str, port: int, **flags: str | None) -> None:
    """Run the server."""
    with _errors_in_one_line():
        settings = Settings.read(os.environ, flags)
        server.serve(host, port, settings, GameConfig(settings.game_config, os.environ))


@main.command()
@_with_settings_flags
def config(**flags: str | None) -> None:
    """Print the settings in force, with secrets masked."""
    with _errors_in_one_line():
        settings = Settings.read(os.environ, flags)
        game = GameConfig(settings.game_config, os.environ).current()
    for name, value in settings:
        click.echo(f"{name.upper()}={_as_text(value)}")
    for line in _variables("Game", game.model_dump(by_alias=True, exclude_none=True)):
        click.echo(line)


def _variables(prefix: str, section: Mapping[str, Any]) -> Iterator[str]:
    for key, value in section.items():
        if isinstance(value, Mapping):
            yield from _variables(f"{prefix}__{key}", value)
        else:
            yield f"{prefix}__{key}={_as_text(value)}"
