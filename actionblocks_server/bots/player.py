"""A computer player: snapshots in, keys out."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from ..dtos.arguments import BotLevel
from ..dtos.payloads import ActivePieceState, MatchState, PlayerState
from ..engine import SECOND, GameSettings, InputAction
from ..engine.drop_timer import row_time
from .grid import Grid, grid_of
from .items import choose_target
from .judge import judge_of
from .moves import Footprint, Keys, Moves, Pose, footprint_of
from .skills import SKILLS

_ANY_SETTINGS = GameSettings()  # Only soft drop depends on them, not gravity.
_IDLE_SECONDS = 0.1
_BREATH_SECONDS = 0.02  # Between two searches, so that the caller can do other work
_HURRIED_LOOK_SECONDS = 0.3  # Within the usual lock delay
_ROWS_TO_WATCH = 5  # How far it lets a new piece fall before it hurries
_UNEVEN_PACE = 0.2
_BLIND_SLOPPINESS = 25
_SLOPPINESS_PER_TIRED_LINE = 0.6
_SAVING_ROWS_PER_KEY = 2  # When pieces fall faster than this, the right column is too hard to reach.
_KEY_COST = 0.5  # Of two equal placements, the nearer one wins.


class Step(NamedTuple):
    action: InputAction | None
    wait: float  # Seconds of game time until the next step
    target_id: str | None = None  # To be selected before the action


class _Plan(NamedTuple):
    cost: float
    cells: int
    keys: Keys


class BotPlayer:
    """Knows only the states that it is shown, and can play any number of matches."""

    _state: MatchState
    _me: PlayerState
    _piece: ActivePieceState
    _grid: Grid

    def __init__(self, level: BotLevel, player_id: str, random: Random) -> None:
        self._skill = SKILLS[level]
        self._id = player_id
        self._random = random
        self._stack = 0  # As last seen, and during a Blackout as remembered
        self._steps = self._play()

    def step(self, state: MatchState) -> Step:
        """What to do now. One call searches the placements of at most one piece."""
        me = next((player for player in state["players"] if player["id"] == self._id), None)
        if state["phase"] != "running" or not me or not me["active"]:
            self._stack, self._steps = 0, self._play()
            return Step(None, _IDLE_SECONDS)
        self._state, self._me, self._piece = state, me, me["active"]
        self._grid = grid_of(state["width"], state["height"])
        if not me["invisibleRemaining"]:
            self._stack = self._grid.read(me["board"])
        return next(self._steps)

    def _play(self) -> Iterator[Step]:
        """After each `yield` there is a newer state, in which anything may have changed."""
        yield Step(None, self._look_seconds())
        while True:
            if target := self._item_target():
                yield self._press(InputAction.USE_ITEM, target["id"])

            if not (self._me["hold"] or self._me["next"]):  # With no preview, only a held piece gives a choice.
                yield self._press(InputAction.HOLD)

            plan = self._plan_falling_piece()
            if self._piece_after_hold():
                yield Step(None, _BREATH_SECONDS)
                if (other := self._plan_hold()) and (not plan or other.cost + self._sloppiness() < plan.cost):
                    plan = other
                    yield self._press(InputAction.HOLD)

            while (plan := self._checked(plan)) and plan.keys:
                yield self._press(plan.keys[0])
                plan = plan._replace(keys=plan.keys[1:])

            if plan:  # Remembered, in case the next state is a Blackout
                self._stack, _ = self._grid.lock(self._stack, plan.cells)
            yield Step(InputAction.HARD_DROP, self._look_seconds())

    def _item_target(self) -> PlayerState | None:
        me, skill = self._me, self._skill
        if me["inventory"] and not me["invisibleRemaining"] and self._random.random() < skill.item_chance:
            return choose_target(self._state, me, skill.ruthless, self._random)
        return None

    # Planning

    def _falling_piece(self) -> tuple[Moves, Pose]:
        footprint = footprint_of(self._grid, self._piece["type"])
        pose = footprint.pose_of(self._piece["cells"])
        if footprint.cells(pose) & self._stack:
            self._stack = 0  # The piece is where it remembers a cell, so its memory is of no use any more.
        return self._moves(footprint), pose

    def _piece_after_hold(self) -> int | None:
        me = self._me
        piece = me["hold"] or next(iter(me["next"]), None)
        return piece["type"] if piece and not me["holdUsed"] and piece["type"] != self._piece["type"] else None

    def _plan_falling_piece(self) -> _Plan | None:
        moves, pose = self._falling_piece()
        return self._best_plan(moves, pose) if moves.fits(pose) else None

    def _plan_hold(self) -> _Plan | None:
        if not (piece_type := self._piece_after_hold()):
            return None
        footprint = footprint_of(self._grid, piece_type)
        moves = self._moves(footprint)
        return self._best_plan(moves, moves.fallen(footprint.spawn)) if moves.fits(footprint.spawn) else None

    def _checked(self, plan: _Plan | None) -> _Plan | None:
        """The same plan if it still works, or else a new one."""
        moves, pose = self._falling_piece()
        if plan and moves.fits(pose) and moves.follow(pose, plan.keys) == plan.cells:
            return plan
        return self._plan_falling_piece()

    def _best_plan(self, moves: Moves, start: Pose) -> _Plan:
        judge = judge_of(self._grid, sliding=self._rows_per_key() > 0, saving=self._saves_for_four_lines())
        # Exponential errors are mostly small and now and then glaring, as a person's are.
        stack, sloppiness, error = self._stack, self._sloppiness(), self._random.expovariate
        return _Plan._make(
            min(
                (judge.cost(stack, cells) + _KEY_COST * len(keys) - sloppiness * error(1), cells, keys)
                for cells, keys in moves.placements(start)
            )
        )

    def _moves(self, footprint: Footprint) -> Moves:
        return Moves(footprint, self._stack, self._rows_per_key())

    def _saves_for_four_lines(self) -> bool:
        grid, stack = self._grid, self._stack
        is_low = grid.top(stack) + self._me["pendingGarbage"] <= grid.height / 2
        has_holes = grid.at_or_below(stack) != stack
        return self._skill.ruthless and is_low and not has_holes and self._rows_per_key() <= _SAVING_ROWS_PER_KEY

    def _sloppiness(self) -> float:
        tired_lines = max(0, self._me["lines"] - self._skill.stamina_lines)
        blindness = _BLIND_SLOPPINESS if self._me["invisibleRemaining"] else 0
        return self._skill.sloppiness + _SLOPPINESS_PER_TIRED_LINE * tired_lines + blindness

    # Pace

    def _row_seconds(self) -> float:
        return row_time(_ANY_SETTINGS, self._me["level"], soft_drop=False) / SECOND

    def _rows_per_key(self) -> int:
        return round(self._skill.key_seconds / self._row_seconds())

    def _look_seconds(self) -> float:
        hurried = _HURRIED_LOOK_SECONDS + _ROWS_TO_WATCH * self._row_seconds()
        return self._about(min(self._skill.look_seconds, hurried))

    def _press(self, action: InputAction, target_id: str | None = None) -> Step:
        return Step(action, self._about(self._skill.key_seconds), target_id)

    def _about(self, seconds: float) -> float:
        return seconds * self._random.uniform(1 - _UNEVEN_PACE, 1 + _UNEVEN_PACE)
