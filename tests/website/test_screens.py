"""Every screen is accessible, legible and fits, on a laptop and on a phone."""

import pytest
from playwright.async_api import expect

from tests.website.player import DESKTOP, PHONE, SOURCE, alone

pytestmark = pytest.mark.asyncio(loop_scope="module")

SERIOUS_VIOLATIONS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`)"""
SMALL_TEXT = """[...document.querySelectorAll("body *")]
    .filter((element) => element.innerText && parseFloat(getComputedStyle(element).fontSize) < 12)
    .map((element) => element.outerHTML)"""
BOXES = "(elements) => elements.map((element) => element.getBoundingClientRect().toJSON())"
COUNT_COMMITS = """
    window.commits = 0;
    window.__REACT_DEVTOOLS_GLOBAL_HOOK__ = { supportsFiber: true, inject() {}, onCommitFiberRoot: () => commits++ };
"""


@pytest.fixture
def axe(site):
    return (SOURCE / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")


async def check_screen(player):
    page = player.page
    assert await page.evaluate(SERIOUS_VIOLATIONS) == []
    assert await page.evaluate(SMALL_TEXT) == []
    assert await page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


async def check_match_fits(player):
    boxes = await player.page.locator(".board, .side, .advice, .pad:visible, header").evaluate_all(BOXES)
    window = player.page.viewport_size
    for index, box in enumerate(boxes):
        assert 0 <= box["left"] < box["right"] <= window["width"]
        assert 0 <= box["top"] < box["bottom"] <= window["height"]
        assert not any(overlap(box, other) for other in boxes[:index])


def overlap(one, other):
    axes = (("left", "right"), ("top", "bottom"))
    return all(max(one[low], other[low]) < min(one[high], other[high]) for low, high in axes)


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_every_screen_with_eight_players(game, visit, axe, device):
    ada = await visit(game().origin, device=device, script=axe, reduced_motion="reduce")
    await ada.sees("Blackout")
    await check_screen(ada)
    await ada.button("Controls").click()
    await check_screen(ada)
    await ada.press("Escape")

    await ada.enter("W" * 16)
    await ada.add_bots(7)
    await check_screen(ada)
    await ada.start()
    await expect(ada.page.locator(".board .inventory")).to_have_count(8)
    await check_match_fits(ada)
    await check_screen(ada)
    await ada.button("Pause").click()
    await ada.sees("Paused")
    assert await ada.page.evaluate("document.getAnimations().length") == 0
    await check_screen(ada)


async def test_a_phone_tells_bots_apart(game, visit):
    ada = await (await visit(game().origin, device=PHONE)).enter("Ada")
    await ada.add_bots(7)
    await ada.start()
    names = await ada.page.locator(".rivals .name").all_inner_texts()
    assert names == [f"Bot {number}" for number in range(1, 8)]


async def test_a_phone_shows_the_results_first(game, visit):
    ada = await alone(visit, game().origin, device=PHONE)
    await ada.top_out()
    await ada.sees("Last match")
    results, invitation = [await ada.page.locator(part).bounding_box() for part in (".results", ".invitation")]
    assert results["y"] < invitation["y"]


async def test_the_ending_and_the_results_on_an_unusual_field(game, visit, axe):
    server = game(Game__BoardWidth=16, Game__VisibleRows=12, Game__PreviewCount=6)
    ada = await (await visit(server.origin, script=axe, reduced_motion="reduce")).enter("Ada")
    await ada.add_bots(1)
    await ada.start()
    await check_match_fits(ada)
    well = await ada.page.locator(".own .well canvas").bounding_box()
    assert well["width"] / well["height"] == 16 / 12
    await ada.top_out()
    await ada.sees("You came 2nd.")
    await check_screen(ada)
    await ada.sees("Last match")
    await check_screen(ada)


async def test_snapshots_reach_the_canvas_without_rendering_react(game, visit):
    ada = await alone(visit, game().origin, script=COUNT_COMMITS, reduced_motion="reduce")
    await ada.scores_a_drop()
    commits = await ada.page.evaluate("commits")
    picture = "document.querySelector('.own .well canvas').toDataURL()"
    for _ in range(3):
        before = await ada.page.evaluate(picture)
        await ada.scores_a_drop()
        await ada.page.wait_for_function(f"(before) => {picture} !== before", arg=before)
    assert await ada.page.evaluate("commits") == commits > 0
