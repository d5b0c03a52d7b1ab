"""Bots in a real lobby, on a fake clock."""

from random import Random

import pytest

from actionblocks_server.bots import BotPlayer, make_bot, member
from actionblocks_server.dtos.arguments import BotLevel
from actionblocks_server.engine import GameSettings, InputAction
from actionblocks_server.lobbies import Limits, LobbyManager, lobby
from benchmarks.bot_cost import Host
from tests.fake_loop import FakeLoop

TICKER = 1  # The one timer that a match has without bots


class Room:
    def __init__(self, bots=1):
        self.loop = FakeLoop()
        settings = GameSettings(countdown_seconds=1, item_spawn_chance=0, visible_rows=40)
        limits = Limits(self.loop.time, connections=1, per_address=1, lobbies=1, bots=7)
        self.host = LobbyManager(self.loop, lambda: settings, limits, make_bot).connect(Host(), "127.0.0.1")
        self.host.create_lobby("Host")
        self.lobby, _ = self.host.place
        for _ in range(bots):
            self.host.add_bot(BotLevel.HARD)

    def start(self):
        self.host.start_game()
        self.loop.advance(1.1)
        self.match = self.lobby.runner.match

    def timers_after(self, seconds):
        self.loop.advance(seconds)
        return self.loop.pending

    def top_out_host(self):
        while self.match.players[0].alive:
            self.host.input(InputAction.HARD_DROP)


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(member, "Random", lambda: Random(1))
    monkeypatch.setattr(lobby.secrets, "randbits", Random(1).getrandbits)


@pytest.fixture
def shown(monkeypatch):
    """The state given to each step of any bot."""
    states, step = [], BotPlayer.step
    monkeypatch.setattr(BotPlayer, "step", lambda bot, state: states.append(state) or step(bot, state))
    return states


def test_a_bot_plays_one_match_after_another_and_rests_between():
    room = Room()
    for wins in (1, 2):
        assert room.timers_after(1) == 0
        room.start()
        room.loop.advance(20)
        assert room.match.players[1].lines >= 4
        room.top_out_host()
        assert room.timers_after(0.1) == TICKER
        room.loop.advance(5)
        assert room.lobby.seats[1].wins == wins


def test_no_timer_runs_in_the_countdown():
    room = Room()
    room.host.start_game()
    assert room.timers_after(0.5) == TICKER


@pytest.mark.parametrize("speed", [0.25, 1, 8])
def test_the_pace_follows_the_game_speed(speed, shown):
    room = Room()
    room.start()
    room.host.set_game_speed(speed)
    room.loop.advance(20 / speed)
    assert 170 < len(shown) < 240
    assert room.match.players[1].lines >= 4


def test_a_pause_stops_it_and_the_end_of_the_pause_starts_it(shown):
    room = Room()
    room.start()
    room.host.set_game_speed(0)
    shown.clear()
    assert room.timers_after(0) == room.timers_after(5) == TICKER
    assert not shown
    room.host.set_game_speed(1)
    room.loop.advance(1)
    assert shown


def test_a_bot_that_is_out_has_no_timer():
    room = Room(bots=2)
    room.start()
    assert room.timers_after(0) == TICKER + 2
    room.match.forfeit(room.match.players[1])
    assert room.timers_after(0.1) == TICKER + 1


def test_a_kick_stops_it():
    room = Room(bots=2)
    room.start()
    room.host.kick(room.lobby.seats[1].id)
    assert room.timers_after(0) == TICKER + 1


def test_bots_go_with_the_last_person():
    room = Room(bots=3)
    room.start()
    room.host.leave_lobby()
    assert room.timers_after(0) == 0


def test_a_bot_added_during_a_match_watches(shown):
    room = Room(bots=0)
    room.start()
    room.host.add_bot(BotLevel.HARD)
    room.host.set_game_speed(2)
    assert room.timers_after(2) == TICKER
    assert not shown


def test_a_blackout_hides_its_board_from_it(shown):
    room = Room()
    room.start()
    room.loop.advance(2)
    bot = room.match.players[1]
    bot.blind(10**7)
    room.loop.advance(0.1)
    shown.clear()
    room.loop.advance(2)
    assert not bot.board.is_empty()
    assert {state["players"][1]["board"] for state in shown} == {"0" * 400}


def test_other_work_gets_in_between_bots_that_are_due_together(monkeypatch):
    room, order, step = Room(bots=7), [], BotPlayer.step

    def step_and_make_work(bot, state):
        order.append("bot")
        room.loop.call_soon(order.append, "other")
        return step(bot, state)

    monkeypatch.setattr(BotPlayer, "step", step_and_make_work)
    room.start()
    assert order == ["bot", "other"] * 7


def test_a_failing_bot_touches_nothing_else(monkeypatch, caplog):
    room, step = Room(bots=2), BotPlayer.step
    broken = room.lobby.seats[1].id
    monkeypatch.setattr(BotPlayer, "step", lambda bot, state: step(bot, None if bot._id == broken else state))
    room.start()
    room.loop.advance(10)
    assert [record.name for record in caplog.records if record.exc_info] == [member.log.name]
    assert room.match.phase == "running"
    assert [player.score > 0 for player in room.match.players] == [False, False, True]
