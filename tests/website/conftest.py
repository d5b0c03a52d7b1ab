import os
import shutil
import subprocess

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.support import PATIENCE, QUICK, need
from tests.website.player import DESKTOP, SOURCE, Player
from tests.website.proxy import Proxy

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge")

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A fresh build, so that no test runs against a stale one."""
    npm = need("npm", "install Node.js")
    if not (SOURCE / "node_modules").exists():
        subprocess.run([npm, "ci"], cwd=SOURCE, check=True)
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([npm, "run", "build", "--", "--outDir", folder], cwd=SOURCE, check=True)
    return folder


@pytest.fixture
def game(serve, site):
    """Starts real servers with the fresh build and a short countdown."""
    return lambda **settings: serve(**QUICK | {"WEBSITE_DIR": site} | settings)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    """One for each test module, whose tests must therefore run in the module's event loop."""
    program = os.environ.get("CHROMIUM") or next(filter(shutil.which, BROWSERS), BROWSERS[0])
    path = need(program, "install Chromium or Chrome, or set CHROMIUM to its path")
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser):
    """Opens a URL as a new player with a browser profile of their own. No page may throw, or ask another site."""
    players = []

    async def open_page(url, device=DESKTOP, script=None, **options):
        context = await browser.new_context(**device, **options)
        context.set_default_timeout(PATIENCE * 1000)
        if script:
            await context.add_init_script(script)
        players.append(Player(await context.new_page()))
        await players[-1].page.goto(url)
        return players[-1]

    yield open_page
    for context in browser.contexts:
        await context.close()
    for player in players:
        assert player.errors == []
        assert {url.hostname for url in player.requests} == {"127.0.0.1"}


@pytest_asyncio.fixture(loop_scope="module")
async def proxy():
    """Starts reverse proxies, as in `await proxy(server, "/blocks", strips=True)`."""
    proxies = []

    async def start(*arguments, **options):
        proxies.append(Proxy(*arguments, **options))
        await proxies[-1].start()
        return proxies[-1]

    yield start
    for started in proxies:
        started.close()
