"""Finding the hub, and keeping a seat when the connection does not last."""

import pytest
from playwright.async_api import expect

from tests.support import free_port
from tests.website.player import alone, pair

pytestmark = pytest.mark.asyncio(loop_scope="module")

THROTTLED = """
    const realSetTimeout = setTimeout;
    window.setTimeout = (callback, ms) => (ms > 1000 ? 0 : realSetTimeout(callback, ms));
    window.skippedMs = 0;
    Date.prototype.getTime = function () { return this.valueOf() + skippedMs; };
"""


async def test_a_reload_in_mid_match_keeps_seat_score_and_target(game, visit):
    ada, bob = await pair(visit, game().origin)
    await ada.start()
    await bob.reaches("running")
    await bob.press("2")
    target = await bob.sends("SelectTarget")
    await bob.scores_a_drop()
    score = await bob.score.inner_text()

    await bob.page.reload()
    await expect(bob.score).to_have_text(score)
    await expect(bob.button("Target Ada")).to_have_attribute("aria-pressed", "true")
    assert await bob.sends("SelectTarget") == target
    await bob.scores_a_drop()


async def test_a_dropped_connection_is_back_in_the_match(game, visit, proxy):
    server = game()
    network = await proxy(server)
    ada = await alone(visit, network.origin)
    console = []
    ada.page.on("console", lambda message: console.append(message.text))
    network.cut()
    _, token = await ada.sends("Rejoin")
    await ada.scores_a_drop()
    await expect(ada.page.get_by_role("alert")).to_be_empty()
    assert token not in repr([console, ada.requests, ada.page.url, server.output])


async def test_a_connection_that_goes_silent_is_replaced(game, visit, proxy):
    network = await proxy(game())
    ada = await alone(visit, network.origin)
    network.silence()
    await ada.press("x")
    await ada.sends("Rejoin")
    await ada.scores_a_drop()


async def test_the_boards_stay_put_while_the_connection_is_down(game, visit):
    server = game()
    ada = await alone(visit, server.origin)
    before = await ada.page.locator(".arena").bounding_box()
    server.kill()
    await ada.sees("Connection lost")
    assert await ada.page.locator(".arena").bounding_box() == before


async def test_a_copied_tab_takes_the_seat_for_good(game, visit):
    ada = await alone(visit, game().origin)
    saved = await ada.page.evaluate("JSON.stringify(sessionStorage)")
    copy = await visit(ada.page.url, script=f"Object.assign(sessionStorage, {saved})")
    await copy.reaches("running")
    await expect(ada.button("Create lobby")).to_be_enabled()
    await copy.scores_a_drop()
    assert "Rejoin" not in [call[0] for call in ada.sent]


async def test_a_tab_whose_timers_are_stopped_still_pings(game, visit):
    ada = await (await visit(game().origin)).enter("Ada")
    bob = await (await visit(await ada.invite_link(), script=THROTTLED)).enter("Bob")
    await bob.sends("HoldSeat")
    await bob.page.evaluate("skippedMs = 10_000")  # Sooner than the server's own ping would wake the page.
    await ada.button("Slower").click()
    await bob.sees("0.75")
    await bob.button("Leave").click()
    await bob.sends("LeaveLobby")
    assert bob.sent[-2] == ("Ping",)


async def test_the_page_waits_for_a_server_on_another_origin(game, visit):
    port = free_port()
    website = game(SERVER_URL=f"http://127.0.0.1:{port}/hub")
    ada = await visit(website.origin)
    await ada.sees("Cannot reach the server")
    await expect(ada.button("Create lobby")).to_be_disabled()

    server = game(port=port, ALLOWED_ORIGINS=website.origin)
    await ada.enter("Ada")
    await ada.start()
    await ada.scores_a_drop()

    server.kill()
    await ada.sees("Connection lost")
    game(port=port)
    await ada.sees("Your seat in the lobby is gone.")


async def test_players_are_told_of_a_restart(game, visit):
    server = game()
    ada = await alone(visit, server.origin)
    server.process.terminate()
    await expect(ada.page.locator(".banner:not(.bad)")).to_be_visible()
    await ada.scores_a_drop()


@pytest.mark.parametrize(
    ("strips", "settings", "path"),
    [
        (True, {}, "/blocks"),
        (True, {"HUB_PATH": "/play/socket"}, "/blocks/"),
        (False, {"PATH_BASE": "/blocks"}, "/blocks"),
        (False, {"HUB_PATH": "/blocks/hub"}, "/blocks/index.html"),
    ],
)
async def test_under_a_sub_path(game, visit, proxy, strips, settings, path):
    front = await proxy(game(**settings), "/blocks", strips=strips)
    ada, bob = await pair(visit, front.origin + path)
    assert (await ada.invite_link()).startswith(front.origin + "/blocks/")
    await bob.sees("2/8")
