"""Joins a lobby, and drops each piece low where it leaves few holes.

TCP_PORT=5081 TCP_TOKEN=secret python examples/bot.py CODE
"""

import asyncio
import sys

from actionblocks_server.tcp.client import connect


async def main(code: str) -> None:
    async with connect() as game:
        await game.join_lobby(code, "Example")
        while await game.turn():
            if drops := await game.drops():
                best = max(drops, key=lambda drop: drop.depth + drop.lines - 3 * drop.holes)
                await game.play(*best.actions)
            await asyncio.sleep(0.3)  # Gives people a chance.


asyncio.run(main(sys.argv[1]))
