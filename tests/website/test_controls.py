"""Keyboard, touch and gamepad."""

import pytest
from playwright.async_api import expect

from tests.website.player import PHONE, alone, pair

pytestmark = pytest.mark.asyncio(loop_scope="module")

FAKE_GAMEPAD = """
    window.pad = { axes: [0, 0], buttons: Array.from({ length: 17 }, () => ({ pressed: false })) };
    navigator.getGamepads = () => [null, pad];
"""


async def test_the_default_keys(game, visit):
    ada = await alone(visit, game().origin)
    await ada.press("ArrowUp", "w", "x", "z", "q", "Control", "c", "Shift", "f", "s", "ArrowDown", "Space")
    await ada.sends("Input", "HardDrop")
    turns, soft_drop = ["RotateCw"] * 3 + ["RotateCcw"] * 3, ["SoftDropStart", "SoftDropStop"]
    assert ada.inputs == [*turns, "Hold", "Hold", "UseItem", *soft_drop, *soft_drop, "HardDrop"]


async def test_losing_the_focus_releases_every_key(game, visit):
    ada = await alone(visit, game().origin)
    await ada.page.clock.install()
    await ada.page.keyboard.down("ArrowLeft")
    await ada.page.keyboard.down("ArrowDown")
    await ada.page.evaluate("dispatchEvent(new Event('blur'))")
    await ada.press("x")
    await ada.page.clock.run_for(1000)
    await ada.press("z")
    await ada.sends("Input", "RotateCcw")
    assert ada.inputs[-3:] == ["SoftDropStop", "RotateCw", "RotateCcw"]


async def test_a_held_soft_drop_outlasts_a_pause_and_a_dropped_connection(game, visit, proxy):
    network = await proxy(game())
    ada = await alone(visit, network.origin)
    await ada.press("p")
    await ada.sees("Paused")
    await ada.page.keyboard.down("ArrowDown")
    await ada.press("p")
    await expect(ada.score).not_to_have_text("0")
    network.cut()
    await ada.sends("Rejoin")
    await ada.sends("Input", "SoftDropStart")


async def test_a_click_in_a_match_leaves_the_keyboard_to_the_game(game, visit):
    ada = await alone(visit, game().origin)
    await ada.button("Faster").click()
    await expect(ada.page.get_by_role("heading", name="Match")).to_be_focused()


async def test_removing_a_key_keeps_the_focus_in_its_row(game, visit):
    ada = await visit(game().origin)
    await ada.button("Controls").press("Enter")
    await ada.button("Remove C from Hold").press("Enter")
    await expect(ada.button("Add a key for Hold")).to_be_focused()


async def test_controls_are_changed_by_keyboard_and_remembered(game, visit):
    ada = await visit(game().origin)
    await ada.button("Mute").press("Enter")
    await ada.button("Controls").press("Enter")
    await ada.button("Add a key for Hard drop").press("Enter")
    await ada.press("f")
    await ada.page.get_by_label("Auto-shift delay").press("ArrowLeft")
    await ada.page.reload()

    await expect(ada.button("Unmute")).to_be_visible()
    await ada.button("Controls").press("Enter")
    await ada.sees("166 ms")
    await ada.press("Escape")
    await ada.enter("Ada")
    await ada.start()
    await ada.press("f")
    assert await ada.sends("Input") == ("Input", "HardDrop")


async def test_a_match_by_touch(game, visit):
    ada, bob = await pair(visit, game().origin, device=PHONE)
    await ada.button("Start").tap()
    await ada.reaches("running")
    await ada.button("Target Bob").tap()
    await expect(ada.button("Target Bob")).to_have_attribute("aria-pressed", "true")
    for name in ("Move left", "Move right", "Turn left", "Turn right", "Soft drop", "Hold", "Use item", "Hard drop"):
        await ada.button(name).tap()
    await ada.sends("Input", "HardDrop")
    moves = ["MoveLeft", "MoveRight", "RotateCcw", "RotateCw", "SoftDropStart", "SoftDropStop"]
    assert list(dict.fromkeys(ada.inputs)) == [*moves, "Hold", "UseItem", "HardDrop"]

    drop = await ada.button("Hard drop").bounding_box()
    while await ada.page.locator("[data-phase=running]").count():
        await ada.page.touchscreen.tap(drop["x"] + 10, drop["y"] + 10)
    await bob.sees("You win!")


async def test_a_match_by_gamepad(game, visit):
    ada = await (await visit(game().origin, script=FAKE_GAMEPAD)).enter("Ada")
    await ada.page.evaluate("pad.buttons[9].pressed = true; dispatchEvent(new Event('gamepadconnected'))")
    await ada.reaches("running")
    await ada.page.evaluate("pad.buttons[12].pressed = true")
    await expect(ada.score).not_to_have_text("0")
    await ada.page.evaluate("pad.axes[0] = -1")
    await ada.sends("Input", "MoveLeft")
    await ada.sends("Input", "MoveLeft")
    # Start and the drop button are still down, and acted only once.
    assert ada.inputs.count("HardDrop") == 1
    assert ("SetGameSpeed", 0) not in ada.sent


async def test_a_gamepad_starts_from_the_first_screen_and_rests_behind_a_dialog(game, visit):
    ada = await visit(game().origin, script=FAKE_GAMEPAD)
    await expect(ada.button("Play against bots")).to_be_enabled()
    await ada.page.evaluate("pad.buttons[9].pressed = true; dispatchEvent(new Event('gamepadconnected'))")
    await ada.reaches("running")
    await ada.button("Controls").click()
    await ada.page.evaluate("pad.buttons[12].pressed = true; dispatchEvent(new Event('gamepadconnected'))")
    await ada.press("Escape")
    await ada.page.evaluate("pad.buttons[0].pressed = true")
    assert await ada.sends("Input") == ("Input", "RotateCw")
