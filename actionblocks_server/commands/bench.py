"""`actionblocks bench`: real matches against a server, to size a machine."""

import math
import os
import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from ..bench.load import Load
    from ..bench.report import Report

_BAR_STEPS = 100
_INTERRUPTED = 130  # As a shell reports Ctrl-C.


class _Number(click.FloatRange):
    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        if math.isnan(number):  # It passes for being within any range.
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


@click.command(context_settings={"show_default": True})
@click.argument("urls", nargs=-1, metavar="[URL]...")
@click.option("--lobbies", type=click.IntRange(1, 10_000), default=20, help="How many matches run at once.")
@click.option("--players", type=click.IntRange(1, 8), default=8, help="In each lobby.")
@click.option("--keys", type=_Number(0.1, 100), default=6, help="Presses a second, of each player.")
@click.option("--seconds", type=_Number(0.1, 86_400), default=20, help="How long to measure.")
@click.option("--warmup", type=_Number(0, 86_400), default=10, help="Seconds of play before that.")
@click.option("--transport", type=click.Choice(["websockets", "sse", "long-polling", "tcp"]), default="websockets")
@click.option("--protocol", type=click.Choice(["json", "messagepack"]), default="json")
@click.option("--deltas", is_flag=True, help="Ask for deltas in place of whole snapshots, as the website does.")
@click.option("--stateful", is_flag=True, help="Use stateful reconnect.")
def bench(urls: tuple[str, ...], **options: Any) -> None:
    """Play real matches against a server, and print what they cost.

    A URL is a hub's, or tcp://HOST:PORT with the token in TCP_TOKEN. Several are the nodes of one cluster, and take
    turns. With none, the bench starts a server of its own, and shows its CPU and memory too.
    """
    # The bench is imported where it is used, so that a server never loads it.
    from ..bench.errors import BenchError
    from ..bench.load import Load

    try:
        report = _measure(Load(**options), urls)
    except BenchError as error:
        raise click.ClickException(str(error)) from None
    except KeyboardInterrupt:
        click.echo("Interrupted before the end, so there are no figures.", err=True)
        sys.exit(_INTERRUPTED)
    click.echo(report.table())
    for warning in report.warnings():
        click.echo(f"Warning: {warning}", err=True)


def _measure(load: "Load", urls: tuple[str, ...]) -> "Report":
    from ..bench.address import Address
    from ..bench.local_server import LocalServer
    from ..bench.run import Run, run_loop

    nodes = [Address.parse(url, load.transport) for url in urls]
    token, pids = os.environ.get("TCP_TOKEN", "").strip(), []
    if nodes and load.transport == "tcp" and not token:
        raise click.ClickException("Set TCP_TOKEN to the server's token.")
    with ExitStack() as stack:
        if not nodes:
            server = stack.enter_context(LocalServer(load.transport))
            nodes, token, pids = [server.address], server.tcp_token, [server.pid]
        bar = stack.enter_context(
            click.progressbar(length=_BAR_STEPS, label="Playing", file=sys.stderr, hidden=not sys.stderr.isatty())
        )

        def show_progress(seconds: float) -> None:
            bar.update(int(_BAR_STEPS * seconds / (load.warmup + load.seconds)) - bar.pos)

        report = run_loop(Run(load, nodes, token, pids, show_progress).report())
        bar.update(_BAR_STEPS - bar.pos)
        return report
