"""Runs one match in real time, and decides who is sent a snapshot when."""

import logging
from asyncio import AbstractEventLoop
from collections.abc import Callable, Iterable
from functools import wraps
from typing import TypeVarTuple

from ..dtos.snapshot import Snapshot
from ..dtos.views import MatchView
from ..engine import SECOND, InputAction, Match
from .seat import Seat

log = logging.getLogger(__name__)

RESULTS_SECONDS = 4
_TICKS_PER_IDLE_BROADCAST = 2  # Counted in ticks, because two of them can measure just under 1/30 s.

Arguments = TypeVarTuple("Arguments")
Step = Callable[["MatchRunner", *Arguments], None]


def _contained(step: Step[*Arguments]) -> Step[*Arguments]:
    """A fault in a match ends that match, and reaches neither its caller nor the matches that share the timer."""

    @wraps(step)
    def run(runner: "MatchRunner", *args: *Arguments) -> None:
        if runner.stopped:
            return
        try:
            step(runner, *args)
        except Exception:
            log.exception("a match failed")
            runner.fail()

    return run


class MatchRunner:
    """`audience` is the lobby's own list of seats. `on_end` is told whether the match was played to its end."""

    def __init__(
        self, loop: AbstractEventLoop, match: Match, audience: list[Seat], speed: float, on_end: Callable[[bool], None]
    ) -> None:
        self.match = match
        self.view = MatchView(match)
        self.players = {player.id: player for player in match.players}
        self.speed = speed
        self.paused = False
        self.stopped = False
        self._loop = loop
        self._audience = audience
        self._on_end = on_end
        self._movers: set[Seat] = set()
        self._has_news = True
        self._ticks_since_broadcast = 0
        self._results_left = RESULTS_SECONDS * SECOND

    @_contained
    def tick(self, elapsed: int) -> None:
        match = self.match
        if match.phase == "running":
            if not self.paused:
                self._has_news |= match.advance(round(elapsed * self.speed))
        elif match.phase == "countdown":
            self._has_news |= match.advance(elapsed)
        else:
            self._results_left -= elapsed
            if self._results_left <= 0:
                self._end(completed=True)
                return
        self._ticks_since_broadcast += 1
        if self._has_news or self._ticks_since_broadcast >= _TICKS_PER_IDLE_BROADCAST:
            self._broadcast()

    @_contained
    def input(self, seat: Seat, action: InputAction) -> None:
        self.match.input(self.players[seat.id], action)
        self._has_news = True
        if not self._movers:
            self._loop.call_soon(self._answer_movers)  # Not at once, so that inputs that arrive together share one.
        self._movers.add(seat)

    @_contained
    def release_keys(self, seat: Seat) -> None:
        if player := self.players.get(seat.id):
            self.match.input(player, InputAction.SOFT_DROP_STOP)

    @_contained
    def forfeit(self, seat: Seat) -> None:
        if player := self.players.get(seat.id):
            self.match.forfeit(player)
            self._has_news = True
            self.paused = self.paused and self.match.phase == "running"

    def fail(self) -> None:
        if not self.stopped:
            self._end(completed=False)

    def _end(self, completed: bool) -> None:
        self.stopped = True
        self._on_end(completed)

    @_contained
    def _answer_movers(self) -> None:
        if self.match.events:  # Everyone gets each event exactly once, so a mover's own snapshot never has any.
            self._broadcast()
        elif self._movers:
            self._show(self.view.snapshot(), self._movers)

    def _broadcast(self) -> None:
        self._show(self.view.take_snapshot_with_events(), self._audience)
        self._has_news = False
        self._ticks_since_broadcast = 0

    def _show(self, snapshot: Snapshot, seats: Iterable[Seat]) -> None:
        for seat in seats:
            if seat.member:
                seat.member.match_updated(snapshot.seen_by(seat.id) if snapshot.blinded else snapshot)
        self._movers.clear()
