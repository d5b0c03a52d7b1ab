"""A match: its clock, and everything that passes between its players."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from random import Random
from typing import Literal, NamedTuple

from .clock import NEVER, Clock, microseconds
from .items import ITEMS, Hit, Item
from .pieces import deal
from .player import PlayerGame
from .settings import GameSettings
from .shapes import CLOCKWISE, COUNTERCLOCKWISE


class InputAction(StrEnum):
    MOVE_LEFT = "MoveLeft"
    MOVE_RIGHT = "MoveRight"
    ROTATE_CW = "RotateCw"
    ROTATE_CCW = "RotateCcw"
    SOFT_DROP_START = "SoftDropStart"
    SOFT_DROP_STOP = "SoftDropStop"
    HARD_DROP = "HardDrop"
    HOLD = "Hold"
    USE_ITEM = "UseItem"


# The actions that touch no other player's board or timers: all but the use of an item.
_MOVES: Mapping[InputAction, Callable[[PlayerGame], None]] = {
    InputAction.MOVE_LEFT: lambda player: player.shift(-1),
    InputAction.MOVE_RIGHT: lambda player: player.shift(1),
    InputAction.ROTATE_CW: lambda player: player.turn(CLOCKWISE),
    InputAction.ROTATE_CCW: lambda player: player.turn(COUNTERCLOCKWISE),
    InputAction.SOFT_DROP_START: lambda player: player.set_soft_drop(True),
    InputAction.SOFT_DROP_STOP: lambda player: player.set_soft_drop(False),
    InputAction.HARD_DROP: PlayerGame.hard_drop,
    InputAction.HOLD: PlayerGame.hold_piece,
}


class ItemUsed(NamedTuple):
    """Who used it stays a secret."""

    target: PlayerGame
    item: Item


class Eliminated(NamedTuple):
    player: PlayerGame
    place: int


class Match:
    """A pure function of its settings, its seed and its timed inputs."""

    def __init__(self, settings: GameSettings, seed: int, entrants: Mapping[str, str]) -> None:
        """`entrants` maps player ids to names, in match order."""
        self.settings = settings
        self.phase: Literal["countdown", "running", "finished"] = "countdown"
        self.winner: PlayerGame | None = None
        self.events: list[ItemUsed | Eliminated] = []  # The caller reads and clears them.
        self.players: list[PlayerGame] = []
        self._clock = Clock()
        for seat, (player_id, name) in enumerate(entrants.items()):
            random = Random(f"{seed} seat {seat}")
            pieces = deal(settings, bag_random=Random(f"{seed} bags"), item_random=random)
            self.players.append(PlayerGame(player_id, name, settings, self._clock, pieces, random, self._send_attack))
        self._unplaced = list(self.players)
        self._item_targets = {player: player for player in self.players}
        self._last_attacked = {player: player for player in self.players}
        self._starts_at = self._deadline = microseconds(settings.countdown_seconds)
        self.advance(0)

    @property
    def now(self) -> int:
        return self._clock.now

    @property
    def countdown_left(self) -> int:
        return self._starts_at - self.now if self.phase == "countdown" else 0

    def advance(self, elapsed: int) -> bool:
        """Lets time pass, from deadline to deadline, so that it does not matter how it is sliced.

        Returns whether anything happened, apart from clocks counting down.
        """
        until = self._clock.now + elapsed
        happened = False
        while self._deadline <= until:
            self._clock.now = self._deadline
            happened |= self._meet_deadlines()
        if self.phase != "finished":
            self._clock.now = until
        return happened

    def input(self, player: PlayerGame, action: InputAction) -> None:
        if self.phase == "finished":
            return
        if move := _MOVES.get(action):
            move(player)
            self._end_step([player])
        else:
            self._use_item(player)
            self._end_step(self._unplaced)
        if self._deadline <= self._clock.now:  # A piece that rests with no resets left locks within the input.
            self.advance(0)

    def select_target(self, player: PlayerGame, target_id: str | None) -> None:
        self._item_targets[player] = next((other for other in self.players if other.id == target_id), player)

    def forfeit(self, player: PlayerGame) -> None:
        if player.alive and self.phase != "finished":
            player.go_out()
            self._end_step([player])

    def _meet_deadlines(self) -> bool:
        if self.phase == "countdown":
            self.phase = "running"
            due = self._unplaced
            for player in due:
                player.start()
        else:
            due = [player for player in self._unplaced if player.deadline <= self._clock.now]
            for player in due:
                player.meet_deadline()
        self._deadline = NEVER
        self._end_step(self._unplaced)
        return bool(due)

    def _use_item(self, user: PlayerGame) -> None:
        if item_id := user.take_item():
            selected = self._item_targets[user]
            target = selected if selected.alive else user
            duration = microseconds(self.settings.items[item_id].duration_seconds or 0)
            self.events.append(ItemUsed(target, ITEMS[item_id]))
            ITEMS[item_id].effect(Hit(user, target, duration))

    def _send_attack(self, sender: PlayerGame, rows: int) -> None:
        """Each sender goes round their living opponents in match order."""
        first = self.players.index(self._last_attacked[sender]) + 1
        for player in self.players[first:] + self.players[:first]:
            if player.alive and player is not sender:
                self._last_attacked[sender] = player
                player.receive_attack(rows)
                return

    def _end_step(self, involved: list[PlayerGame]) -> None:
        """A deadline that has moved later is left standing: meeting it does nothing but find the next one."""
        for player in involved:
            if player.alive:
                self._deadline = min(self._deadline, player.deadline)
            elif player.place is None:
                self._give_places()
        if self.phase == "finished":
            self._deadline = NEVER

    def _give_places(self) -> None:
        """All who went out in one step share a place."""
        gone = [player for player in self._unplaced if not player.alive]
        self._unplaced = [player for player in self._unplaced if player.alive]
        place = len(self._unplaced) + 1
        for player in gone:
            player.finish(place)
            self.events.append(Eliminated(player, place))
        if len(self._unplaced) <= 1:
            self.phase = "finished"
            self.winner = (self._unplaced or gone)[0]
            self.winner.finish(place=1)
