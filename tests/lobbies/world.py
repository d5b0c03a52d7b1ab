"""A lobby manager on a fake clock, with members that remember what they are told."""

from actionblocks_server.bots import make_bot
from actionblocks_server.engine import GameSettings, InputAction
from actionblocks_server.lobbies import Limits, LobbyManager
from actionblocks_server.lobbies.ticker import PERIOD
from tests.fake_loop import FakeLoop


class Person:
    """A member and its session in one: `person.start_game()` calls the session."""

    def __init__(self, manager, host):
        self.log = []
        self.session = manager.connect(self, host)

    def __getattr__(self, name):
        return getattr(self.session, name)

    def lobby_updated(self, lobby):
        self.log.append(("lobby", lobby))

    def match_updated(self, snapshot):
        self.log.append(("match", snapshot.state))

    def kicked(self):
        self.log.append(("kicked", None))

    def seat_lost(self, why):
        self.log.append(("seat_lost", why))

    def notice(self, message):
        self.log.append(("notice", message))

    def heard(self, kind):
        return [content for each, content in self.log if each == kind]

    @property
    def id(self):
        return self.place[1].id

    @property
    def lobby(self):
        return self.look()[0]

    @property
    def match(self):
        return self.look()[1]

    @property
    def me(self):
        return next(player for player in self.match["players"] if player["id"] == self.id)

    @property
    def game(self):
        """This person's side of the engine, for setting a scene."""
        return self.place[0].runner.players[self.id]

    @property
    def events(self):
        return [event for state in self.heard("match") for event in state["events"]]

    def top_out(self):
        while self.me["alive"]:
            self.input(InputAction.HARD_DROP)


class World:
    def __init__(self, limits=None, **settings):
        self.loop = FakeLoop()
        self.settings = GameSettings(**{"countdown_seconds": 1, "item_spawn_chance": 0} | settings)
        limits = {"connections": 100, "per_address": 100, "lobbies": 100, "bots": 100} | (limits or {})
        self.manager = LobbyManager(self.loop, lambda: self.settings, Limits(self.loop.time, **limits), make_bot)

    def connect(self, host="127.0.0.1"):
        return Person(self.manager, host)

    def lobby_of(self, count):
        people = [self.connect() for _ in range(count)]
        code = people[0].create_lobby("P1")["lobby"]["code"]
        for number, person in enumerate(people[1:], 2):
            person.join_lobby(code, f"P{number}")
        return people

    def match_of(self, count):
        """Just past the countdown, with empty logs."""
        people = self.lobby_of(count)
        people[0].start_game()
        self.wait(self.settings.countdown_seconds + PERIOD / 2)
        self.wait(PERIOD)
        for person in people:
            person.log.clear()
        return people

    def wait(self, seconds=0):
        self.loop.advance(seconds)
