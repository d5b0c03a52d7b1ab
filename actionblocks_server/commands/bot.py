"""`actionblocks bot`: our own computer player, as a client of a running server."""

import asyncio
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING

import click

from ..bots import BotPlayer
from ..dtos.arguments import BotLevel

if TYPE_CHECKING:
    from ..tcp.client import Client


@click.command()
@click.argument("code")
@click.option("--host", default="127.0.0.1", show_default=True, help="The server's name or address.")
@click.option("--port", type=click.IntRange(1, 65535), help="The port of its TCP API.  [TCP_PORT]")
@click.option("--token", help="Its token. Other users can see a flag, but not a variable.  [TCP_TOKEN]")
@click.option("--tls", is_flag=True, help="For a port with TLS in front of it.")
@click.option("--level", type=click.Choice(BotLevel, case_sensitive=False), default="normal", show_default=True)
@click.option("--name", help='What the others see.  [default: as in "Normal Bot"]')
def bot(
    code: str, host: str, port: int | None, token: str | None, tls: bool, level: BotLevel, name: str | None
) -> None:
    """Join the lobby CODE with a computer player, and play match after match."""
    from ..tcp.client import ClientError, connect  # Here, so that a server never loads it.

    async def join_and_play() -> None:
        async with connect(host, port, token, ssl=tls) as client:
            await client.join_lobby(code, name or f"{level} Bot")
            click.echo("Joined the lobby. Press Ctrl-C to leave.")
            while await client.turn():
                await _play(client, level)
            click.echo("Removed from the lobby.")

    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(join_and_play())
    except ClientError as error:
        raise click.ClickException(str(error)) from None


async def _play(client: "Client", level: BotLevel) -> None:
    """Plays until it cannot move."""
    player = BotPlayer(level, client.player_id, Random())
    while client.can_move and client.match and client.lobby:
        step, speed = player.step(client.match), client.lobby["gameSpeed"]
        if step.target_id:
            await client.select_target(step.target_id)
        if step.action:
            await client.play(step.action.value)
        await asyncio.sleep(step.wait / speed)
