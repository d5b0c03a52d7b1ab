"""What seven Hard bots cost: a real lobby on a real event loop, in real time, with no sockets."""

import argparse
import asyncio
import sys
import time
from statistics import quantiles
from unittest.mock import patch

from actionblocks_server.bots import BotPlayer, Step, make_bot
from actionblocks_server.dtos.arguments import BotLevel
from actionblocks_server.dtos.payloads import MatchState
from actionblocks_server.engine import GameSettings, InputAction
from actionblocks_server.lobbies import Limits, LobbyManager, Session

try:
    from uvloop import run
except ImportError:
    from asyncio import run  # type: ignore[assignment]

BOTS = 7
CORE_SHARE_GOAL = 0.05
STEP_SECONDS_GOAL = 0.002


class Host:
    """A member that ignores all it is sent."""

    def ignore(self, *news: object) -> None:
        pass

    lobby_updated = match_updated = kicked = seat_lost = notice = ignore


def start_match(manager: LobbyManager) -> Session:
    host = manager.connect(Host(), "127.0.0.1")
    host.create_lobby("Host")
    for _ in range(BOTS):
        host.add_bot(BotLevel.HARD)
    host.start_game()
    for _ in range(manager.game_settings().visible_rows + 2):  # The host tops out, and leaves the match to the bots.
        host.input(InputAction.HARD_DROP)
    return host


async def core_share(seconds: float, settings: GameSettings) -> float:
    """Starts a new match whenever a bot is out, so that all seven play throughout."""
    loop = asyncio.get_running_loop()
    limits = Limits(loop.time, connections=1, per_address=1, lobbies=1, bots=BOTS)
    manager = LobbyManager(loop, lambda: settings, limits, make_bot)
    started, cpu_before = loop.time(), time.process_time()
    while loop.time() < started + seconds:
        host = start_match(manager)
        while loop.time() < started + seconds and players_alive(host) >= BOTS:
            await asyncio.sleep(0.25)
        host.close()
    return (time.process_time() - cpu_before) / (loop.time() - started)


def players_alive(host: Session) -> int:
    _, match = host.look()
    return sum(player["alive"] for player in match["players"]) if match else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--width", type=int, default=10)
    parser.add_argument("--height", type=int, default=20)
    options = parser.parse_args()
    settings = GameSettings(countdown_seconds=0, board_width=options.width, visible_rows=options.height)
    step, durations = BotPlayer.step, []

    def timed_step(player: BotPlayer, state: MatchState) -> Step:
        before = time.thread_time()
        result = step(player, state)
        durations.append(time.thread_time() - before)
        return result

    with patch.object(BotPlayer, "step", timed_step):
        share = run(core_share(options.seconds, settings))
    percentiles = quantiles(durations, n=100)
    print(f"{BOTS} Hard bots and their match: {share:.1%} of a core; thinking: {sum(durations) / options.seconds:.1%}")
    print(
        f"{len(durations)} steps, in ms of CPU: median {percentiles[49] * 1000:.2f},"
        f" 99th percentile {percentiles[98] * 1000:.2f}, longest {max(durations) * 1000:.2f}"
    )
    if share >= CORE_SHARE_GOAL or max(durations) > STEP_SECONDS_GOAL:
        sys.exit("A goal was missed.")


if __name__ == "__main__":
    main()
