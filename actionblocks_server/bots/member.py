"""A computer player in a lobby's seat."""

import logging
from asyncio import AbstractEventLoop, TimerHandle
from collections import deque
from collections.abc import Callable
from random import Random
from weakref import WeakKeyDictionary

from ..dtos.arguments import BotLevel
from ..dtos.payloads import LobbyState, SeatLost
from ..dtos.snapshot import Snapshot
from ..lobbies import LobbyManager, Session
from .player import BotPlayer

log = logging.getLogger(__name__)


class _Turns:
    """Lets one bot think in each pass of the event loop, so that ticks and sockets never wait for a row of them."""

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], None]] = deque()

    def ask(self, loop: AbstractEventLoop, think: Callable[[], None]) -> None:
        """`think` must not fail."""
        if not self._waiting:
            loop.call_soon(self._give, loop)
        self._waiting.append(think)

    def _give(self, loop: AbstractEventLoop) -> None:
        self._waiting[0]()
        self._waiting.popleft()
        if self._waiting:
            loop.call_soon(self._give, loop)


_turns_by_node: WeakKeyDictionary[LobbyManager, _Turns] = WeakKeyDictionary()


class BotMember:
    def __init__(self, manager: LobbyManager, level: BotLevel) -> None:
        self.session = Session(manager, self, address="")
        self._id = self.session.next_player_id
        self._level = level
        self._loop = manager.loop
        self._turns = _turns_by_node.setdefault(manager, _Turns())
        self._speed = 0.0  # 0 during a pause
        self._snapshot: Snapshot | None = None
        self._index: int | None = None  # Among the match's players; None while it only watches
        self._player: BotPlayer | None = None
        self._timer: TimerHandle | None = None
        self._wants_turn = False

    def lobby_updated(self, lobby: LobbyState) -> None:
        if lobby["phase"] == "waiting":
            self._snapshot = None
        if lobby["gameSpeed"] != self._speed:
            self._speed = lobby["gameSpeed"]
            self._cancel_timer()  # A wait from a slow game could last several pieces of a fast one.
        self._start_or_stop()

    def match_updated(self, snapshot: Snapshot) -> None:
        if not self._snapshot:
            ids = [player.state["id"] for player in snapshot.players]
            self._index = ids.index(self._id) if self._id in ids else None
            self._player = BotPlayer(self._level, self._id, Random())
        self._snapshot = snapshot
        self._start_or_stop()

    def kicked(self) -> None:
        self._player = None
        self._start_or_stop()

    def seat_lost(self, why: SeatLost) -> None:
        self.kicked()

    def notice(self, message: str) -> None:
        pass

    def _is_playing(self) -> bool:
        snapshot = self._snapshot
        if not (snapshot and self._player and self._speed) or self._index is None:
            return False
        return snapshot.header["phase"] == "running" and snapshot.players[self._index].standing.fields()["alive"]

    def _start_or_stop(self) -> None:
        if not self._is_playing():
            self._cancel_timer()
        elif not (self._timer or self._wants_turn):
            self._ask_for_turn()

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _ask_for_turn(self) -> None:
        self._timer, self._wants_turn = None, True
        self._turns.ask(self._loop, self._take_turn)

    def _take_turn(self) -> None:
        self._wants_turn = False
        if not self._is_playing():
            return
        assert self._player and self._snapshot
        try:
            step = self._player.step(self._snapshot.state)
            self._timer = self._loop.call_later(step.wait / self._speed, self._ask_for_turn)
            if step.target_id:
                self.session.select_target(step.target_id)
            self.session.input(step.action)
        except Exception:
            log.exception("a bot failed, and sits out the rest of its match")
            self._player = None
            self._start_or_stop()


def make_bot(manager: LobbyManager, level: BotLevel) -> Session:
    """The session of a new computer player, ready to be given a seat."""
    return BotMember(manager, level).session
