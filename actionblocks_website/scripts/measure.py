"""Measures the built website in a match of eight. docs/website.md has the command and the figures."""

import asyncio
import shutil
import statistics
import time

from playwright.async_api import Page, async_playwright

from tests.support import Server
from tests.website.player import DESKTOP, Player

SECONDS = 20
RELOADS = 10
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


async def main(origin: str) -> None:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = await browser.new_page(**DESKTOP)
        await page.goto(origin)
        player = await Player(page).enter("Ada")
        await page.get_by_label("Hard").check()
        await player.add_bots(7)
        await player.start()
        print(f"Script per frame: {await script_ms_per_frame(page):.2f} ms")
        reloads = [await reload_seconds(page) for _ in range(RELOADS)]
        print(f"Reload to board: median {statistics.median(reloads):.2f} s, worst {max(reloads):.2f} s")


if __name__ == "__main__":
    server = Server()
    try:
        asyncio.run(main(server.origin))
    finally:
        server.kill()
