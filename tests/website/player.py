"""A person at a browser: what they do on the page, and what their page sends to the hub."""

import asyncio
import json
from urllib.parse import urlsplit

from playwright.async_api import expect

from tests.support import PATIENCE, ROOT

SOURCE = ROOT / "actionblocks_website"
DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
DROPS_TO_TOP_OUT = 25  # Pieces dropped straight down fill the middle columns long before this.


class Player:
    def __init__(self, page):
        self.page = page
        self.errors = []
        self.requests = []
        self.sent = []
        self._unread = asyncio.Queue()
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("request", lambda request: self.requests.append(urlsplit(request.url)))
        page.on("websocket", lambda socket: socket.on("framesent", self._record))

    def _record(self, frame):
        for message in map(json.loads, frame.split("\x1e")[:-1]):
            call = ("Ping",) if message.get("type") == 6 else (message.get("target"), *message.get("arguments", []))
            self.sent.append(call)
            self._unread.put_nowait(call)

    async def sends(self, *start):
        """Waits for the next call that starts like this, and returns it."""
        async with asyncio.timeout(PATIENCE):
            while (call := await self._unread.get())[: len(start)] != start:
                pass
        return call

    @property
    def inputs(self):
        return [call[1] for call in self.sent if call[0] == "Input"]

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    @property
    def score(self):
        return self.page.locator(".score")

    async def sees(self, text):
        await expect(self.page.get_by_text(text).first).to_be_visible()

    async def press(self, *keys):
        for key in keys:
            await self.page.keyboard.press(key)

    async def submit_name(self, name):
        """Joins the lobby of an invite link, or else creates one."""
        await expect(self.button("Create lobby")).to_be_enabled()
        await self.page.get_by_label("Your name").fill(name)
        await self.press("Enter")

    async def enter(self, name):
        await self.submit_name(name)
        await self.page.wait_for_function("JSON.parse(sessionStorage['actionblocks.seat']).token")
        return self

    async def invite_link(self):
        return await self.page.get_by_label("Invite link").input_value()

    async def add_bots(self, count):
        for _ in range(count):
            seats = self.page.locator(".seats li:not(.open)")
            taken = await seats.count()
            await self.button("Add bot").click()
            await expect(seats).to_have_count(taken + 1)

    async def start(self):
        await self.button("Start").click()
        await self.reaches("running")

    async def reaches(self, phase):
        await expect(self.page.locator(f".match[data-phase={phase}] canvas").first).to_be_visible()

    async def scores_a_drop(self):
        before = await self.score.inner_text()
        await self.press("Space")
        await expect(self.score).not_to_have_text(before)

    async def top_out(self):
        await self.press(*["Space"] * DROPS_TO_TOP_OUT)


async def alone(visit, url, **options):
    """Ada in a running solo match."""
    ada = await (await visit(url, **options)).enter("Ada")
    await ada.start()
    return ada


async def pair(visit, url, **options):
    """Ada hosts, and Bob has followed her invite link."""
    ada = await (await visit(url, **options)).enter("Ada")
    bob = await (await visit(await ada.invite_link(), **options)).enter("Bob")
    return ada, bob
