"""Lobbies and matches, from the first screen to the rematch."""

import pytest
from playwright.async_api import expect

from tests.support import ITEMS
from tests.website.player import alone, pair

pytestmark = pytest.mark.asyncio(loop_scope="module")

MARKUP = "<img src=x><b>!"


async def test_invite_link_to_results_to_rematch(game, visit):
    ada = await visit(game().origin, permissions=["clipboard-read", "clipboard-write"])
    await ada.enter("Ada")
    await ada.sees("This link works on this computer only.")
    await ada.button("Copy link").click()
    await ada.sees("Copied!")
    bob = await visit(await ada.page.evaluate("navigator.clipboard.readText()"))
    await bob.enter("Bob")
    await bob.sees("Waiting for the host")

    await ada.start()
    await bob.reaches("running")
    await bob.top_out()
    await ada.sees("You win!")
    await bob.sees("Ada wins")
    await expect(bob.page.locator(".results tbody th")).to_have_text(["Ada", "Bob You"])
    await expect(bob.page.locator(".seats li", has_text="Ada")).to_contain_text("1 win")

    await ada.press("r")
    await bob.reaches("running")
    await bob.scores_a_drop()


async def test_solo_ends_in_game_over_and_a_rematch_key_is_remembered(game, visit):
    ada = await alone(visit, game().origin)
    await ada.top_out()
    await ada.sees("Game over")
    await ada.press("r")
    await ada.reaches("running")
    await expect(ada.score).to_have_text("0")


async def test_one_click_starts_a_match_against_bots(game, visit):
    ada = await visit(game().origin)
    await ada.page.get_by_label("Hard").check()
    await ada.button("Play against bots").click()
    await ada.reaches("running")
    await expect(ada.page.locator(".rivals .board")).to_have_count(3)
    assert ada.sent.count(("AddBot", "Hard")) == 3


async def test_a_host_who_is_out_need_not_watch_the_bots(game, visit):
    ada = await visit(game().origin)
    await ada.page.get_by_label("Hard").check()
    await ada.button("Play against bots").click()
    await ada.reaches("running")
    address = ada.page.url
    await ada.top_out()
    await ada.sees("Only bots are left.")
    await ada.press("r")
    await ada.sees("Rematch coming up")
    await ada.reaches("running")
    await expect(ada.page.locator(".rivals .name")).to_contain_text(["Hard Bot"] * 3)
    await ada.scores_a_drop()
    assert ada.page.url == address


async def test_the_host_removes_bots_and_players(game, visit):
    ada, bob = await pair(visit, game().origin)
    await ada.add_bots(1)
    await bob.sees("3/8")
    await expect(bob.button("Remove")).to_have_count(0)
    await ada.button("Remove").last.click()
    await bob.sees("2/8")
    await ada.button("Remove Bob").click()
    await bob.sees("The host removed you")
    await expect(bob.page.get_by_label("Your name")).to_have_value("Bob")


async def test_the_host_pauses_and_resumes_at_the_chosen_speed(game, visit):
    ada, bob = await pair(visit, game().origin)
    await ada.button("Slower").click()
    await bob.sees("0.75×")  # noqa: RUF001
    await ada.start()
    await ada.press("p")
    await bob.sees("The host paused the match.")
    await ada.sees("Paused")
    await ada.press("p")
    await expect(bob.page.get_by_text("Paused")).to_have_count(0)
    await bob.scores_a_drop()
    assert [call[1] for call in ada.sent if call[0] == "SetGameSpeed"] == [0.75, 0, 0.75]


async def test_a_late_joiner_watches(game, visit):
    ada = await alone(visit, game().origin)
    bob = await (await visit(ada.page.url)).enter("Bob")
    await bob.sees("You are watching")
    await expect(bob.page.locator(".rivals .board")).to_contain_text("Ada")


async def test_leaving_a_running_match_asks_first(game, visit):
    ada, bob = await pair(visit, game().origin)
    await ada.start()
    await bob.reaches("running")
    await bob.button("Leave").click()
    await bob.button("Keep playing").click()
    await expect(bob.page.get_by_role("dialog")).to_have_count(0)
    await bob.scores_a_drop()
    await bob.button("Leave").click()
    await bob.button("Leave match").click()
    await ada.sees("You win!")
    await bob.page.reload()
    await expect(bob.page.get_by_label("Your name")).to_have_value("Bob")


async def test_a_wrong_code_shows_the_hubs_message(game, visit):
    ada = await visit(game().origin + "/?code=zzzzzz")
    await ada.submit_name("Ada")
    await expect(ada.page.get_by_role("alert")).to_have_text("Lobby not found.")


async def test_names_stay_text(game, visit):
    ada = await (await visit(game().origin)).enter("Ada")
    rival = await (await visit(await ada.invite_link())).enter(MARKUP)
    await ada.sees(MARKUP)
    await ada.start()
    await ada.top_out()
    await ada.sees(f"{MARKUP} wins")
    await rival.sees("You win!")
    await expect(ada.page.locator("main img")).to_have_count(0)


async def test_the_guide_shows_the_servers_odds(game, visit):
    ada = await visit(game(**ITEMS, Game__Items__blind__Weight=6, Game__Items__blind__DurationSeconds=7).origin)
    guide = ada.page.locator(".item-guide li")
    await expect(guide.filter(has_text="Blackout")).to_contain_text("harms · 60% odds")
    await expect(guide.filter(has_text="Blackout")).to_contain_text("Lasts 7 s.")
    await expect(guide.filter(has_text="Transformation")).to_have_count(0)


async def test_an_item_is_aimed_with_advice_and_lands(game, visit):
    only_blackouts = {f"Game__Items__{item}__Weight": 0 for item in ("add_line", "clear_line", "nuke", "swap")}
    server = game(**ITEMS, **only_blackouts, Game__BoardWidth=4, Game__Items__blind__DurationSeconds=60)
    ada, bob = await pair(visit, server.origin)
    await ada.start()
    # In a field four wide, the long piece clears a row wherever it lands, and each bag of seven has one.
    await ada.press(*["Space"] * 7)
    await ada.sees("Blackout harms you. Target a rival!")
    await ada.button("Target Bob").click()
    await ada.sees("Blackout harms \u2068Bob\u2069")
    await ada.press("1")
    await expect(ada.button("Target Ada")).to_have_attribute("aria-pressed", "true")
    await ada.press("2", "f")
    await expect(bob.page.locator(".own .conditions")).to_contain_text("Blackout")
