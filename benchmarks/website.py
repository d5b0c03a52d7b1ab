"""The built website's size, and its frames and reconnects in a match of eight. Needs Chromium.

python -m benchmarks.website
"""

import asyncio
import gzip
import shutil
import statistics
import time
from collections.abc import Callable

from playwright.async_api import Page, async_playwright

from actionblocks_server.website import PACKAGED_SITE
from tests.support import Server
from tests.website.player import DESKTOP, Player
from tests.website.proxy import Proxy

SECONDS = 20
RETURNS = 10
COUNT_FRAMES = """
    window.frameCount = 0;
    const count = () => { frameCount++; requestAnimationFrame(count); };
    count();
"""


async def script_ms_per_frame(page: Page) -> float:
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})  # CPU time: other programs do not count.

    async def script_seconds() -> float:
        metrics = (await devtools.send("Performance.getMetrics"))["metrics"]
        return next(float(metric["value"]) for metric in metrics if metric["name"] == "ScriptDuration")

    await page.evaluate(COUNT_FRAMES)
    before = await script_seconds()
    for _ in range(SECONDS * 5):
        await page.keyboard.press("ArrowUp")
        await asyncio.sleep(0.2)
    spent, frames = await script_seconds() - before, int(await page.evaluate("frameCount"))
    print(f"{frames} frames, {await page.locator('.board:not(.out)').count()} boards alive at the end")
    return spent * 1000 / frames


async def reload_seconds(page: Page) -> float:
    started = time.perf_counter()
    await page.reload(wait_until="commit")
    await page.wait_for_function("document.querySelector('.own canvas')")
    return time.perf_counter() - started


async def reconnect_seconds(player: Player, break_line: Callable[[], None]) -> float:
    """From the break, through a key press, to the first snapshot on a new socket."""
    await asyncio.sleep(1)  # The page connects at most once a second.
    started = time.perf_counter()
    async with player.page.expect_websocket() as opening:
        break_line()
        await player.press("ArrowUp")
    await (await opening.value).wait_for_event("framereceived", lambda frame: '"target":"Match' in frame)
    return time.perf_counter() - started


def report(name: str, seconds: list[float]) -> None:
    print(f"{name}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


async def main(server: Server) -> None:
    size = sum(len(gzip.compress(script.read_bytes())) for script in PACKAGED_SITE.rglob("*.js"))
    print(f"Gzipped JavaScript: {size / 1000:.1f} KB")
    network = Proxy(server)
    await network.start()
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = await browser.new_page(**DESKTOP)
        await page.goto(network.origin)
        player = await Player(page).enter("Ada")
        await page.get_by_label("Hard").check()
        await player.add_bots(7)
        await player.start()
        print(f"Script per frame: {await script_ms_per_frame(page):.2f} ms")
        await player.button("Slower").click(click_count=3, delay=200)  # So that the match outlasts the rest.
        report("Reload", [await reload_seconds(page) for _ in range(RETURNS)])
        report("Cut connection", [await reconnect_seconds(player, network.cut) for _ in range(RETURNS)])
        report("Silent connection", [await reconnect_seconds(player, network.silence) for _ in range(RETURNS)])
    network.close()
    await asyncio.sleep(0.1)  # Lets the proxy's tasks end by themselves.


if __name__ == "__main__":
    server = Server()
    try:
        asyncio.run(main(server))
    finally:
        server.kill()
