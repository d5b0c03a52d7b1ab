"""One player's side of a match."""

from collections import deque
from collections.abc import Callable, Iterator
from random import Random

from .active_piece import ActivePiece
from .board import Board
from .clock import NEVER, Clock
from .drop_timer import DropTimer, row_time
from .pieces import Piece, PieceQueue
from .scoring import HARD_DROP_POINTS, SOFT_DROP_POINTS, Scorer
from .settings import GameSettings
from .shapes import Cell


class PlayerGame:
    """Anyone may read it. Changes go through the `Match`, which keeps the deadlines and gives out the places."""

    def __init__(
        self,
        player_id: str,
        name: str,
        settings: GameSettings,
        clock: Clock,
        pieces: Iterator[Piece],
        random: Random,
        send_attack: Callable[["PlayerGame", int], None],
    ) -> None:
        self.id = player_id
        self.name = name
        self.alive = True
        self.place: int | None = None
        self.score = 0
        self.lines = 0
        self.level = 1
        self.board = Board(settings.board_width, settings.visible_rows, settings.buffer_rows)
        self.active: ActivePiece | None = None
        self.hold_used = False
        self.inventory: deque[str] = deque()
        self.blind_until = 0  # The match time at which an effect ends, or 0 while it is off
        self.transformed_until = 0
        self.revision = 0  # Goes up with every change that a snapshot shows
        self.moves = 0  # Those of the changes that touched only the falling piece and the score

        self._settings = settings
        self._clock = clock
        self._random = random
        self._send_attack = send_attack
        self._queue = PieceQueue(pieces, settings.preview_count, random)
        self._timer = DropTimer(settings, clock)
        self._scorer = Scorer()
        self._incoming_attacks: deque[int] = deque()
        self._soft_drop = False

    @property
    def preview(self) -> list[Piece]:
        return self._queue.preview

    @property
    def hold(self) -> Piece | None:
        return self._queue.held

    @property
    def pending_garbage(self) -> int:
        return sum(self._incoming_attacks)

    def ghost_cells(self) -> list[Cell] | None:
        return self.active.ghost_cells(self.board) if self.active else None

    # Time

    @property
    def deadline(self) -> int:
        """When something next happens with no input."""
        if not self.active:
            return NEVER
        if not (self.blind_until or self.transformed_until):
            return self._timer.due
        return min(self._timer.due, self.blind_until or NEVER, self.transformed_until or NEVER)

    def start(self) -> None:
        self._spawn(self._queue.take_next())

    def meet_deadline(self) -> None:
        """Does whatever is due now."""
        now = self._clock.now
        self._end_effects(now)
        if self.active and self._timer.due <= now:
            if self._timer.resting:
                self._lock(self.active)
            else:
                self._fall(self.active)

    def finish(self, place: int) -> None:
        self.place = place
        self._end_effects(NEVER)
        self.revision += 1

    def go_out(self) -> None:
        self.alive = False
        self.active = None
        self._incoming_attacks.clear()
        self.revision += 1

    # Inputs

    def shift(self, dx: int) -> None:
        if self.active and (shifted := self.active.shifted(dx, 0)).fits(self.board):
            self._move_to(shifted)

    def turn(self, direction: int) -> None:
        if self.active and (turned := self.active.turned(self.board, direction)):
            self._move_to(turned)

    def set_soft_drop(self, on: bool) -> None:
        self._soft_drop = on
        if self.active:
            self._timer.change_speed(row_time(self._settings, self.level, on))

    def hard_drop(self) -> None:
        if self.active:
            landed = self.active.dropped(self.board)
            self.score += HARD_DROP_POINTS * (landed.y - self.active.y)
            self._lock(landed)

    def hold_piece(self) -> None:
        if self.active and not self.hold_used:
            self.hold_used = True
            self._spawn(self._queue.take_held())

    def take_item(self) -> str | None:
        if not (self.active and self.inventory):
            return None
        self.revision += 1
        return self.inventory.popleft()

    # What attacks and items do to this player

    def receive_attack(self, rows: int) -> None:
        self._incoming_attacks.append(rows)
        self.revision += 1

    def raise_garbage(self, rows: int) -> None:
        if not self.board.raise_garbage(rows, hole=self._random.randrange(self.board.width)):
            self.go_out()

    def refit(self) -> None:
        """Finds room for the falling piece after an item changed the board."""
        self.active = self.active and self.active.lifted_clear(self.board)
        if self.active:
            self._timer.board_changed(self.active.rests(self.board))
            self.revision += 1
        else:
            self.go_out()

    def blind(self, duration: int) -> None:
        self.blind_until = (self.blind_until or self._clock.now) + duration
        self.revision += 1

    def transform(self, duration: int) -> None:
        self.transformed_until = (self.transformed_until or self._clock.now) + duration
        self._queue.start_transforming()
        self.revision += 1

    def _end_effects(self, time: int) -> None:
        if 0 < self.blind_until <= time:
            self.blind_until = 0
            self.revision += 1
        if 0 < self.transformed_until <= time:
            self.transformed_until = 0
            self._queue.stop_transforming()
            self.revision += 1

    # The life of a piece

    def _spawn(self, piece: Piece) -> None:
        active = ActivePiece.at_spawn(piece, self.board)
        if not active.fits(self.board):
            self.go_out()
            return
        if not active.rests(self.board):
            active = active.shifted(0, 1)
        self.active = active
        self._timer.spawned(active.y, active.rests(self.board), row_time(self._settings, self.level, self._soft_drop))
        self.revision += 1

    def _move_to(self, active: ActivePiece) -> None:
        self.active = active
        self._timer.moved(active.y, active.rests(self.board))
        self.revision += 1
        self.moves += 1

    def _fall(self, active: ActivePiece) -> None:
        self.active = active = active.shifted(0, 1)
        if self._soft_drop:
            self.score += SOFT_DROP_POINTS
        self._timer.fell(active.y, active.rests(self.board))
        self.revision += 1
        self.moves += 1

    def _lock(self, active: ActivePiece) -> None:
        spin = active.spin(self.board)
        for (x, y), item in zip(active.cells(), active.piece.items, strict=True):
            self.board.fill(x, y, active.piece.type, item)
        if active.y + active.orientation.bottom < 0:
            self.go_out()
            return

        cleared = self.board.clear_full_rows()
        reward = self._scorer.reward(len(cleared), spin, perfect_clear=self.board.is_empty())
        self.score += reward.points * self.level
        if cleared:
            self.lines += len(cleared)
            self.level = min(1 + self.lines // self._settings.lines_per_level, self._settings.max_level)
            self._collect([item for row in cleared for _, item in row.items])
            self._attack(reward.attack)
        else:
            while self._incoming_attacks:
                self.raise_garbage(self._incoming_attacks.popleft())

        if self.alive:
            self.hold_used = False
            self._spawn(self._queue.take_next())

    def _collect(self, items: list[str]) -> None:
        self.inventory.extend(items[: self._settings.max_inventory - len(self.inventory)])

    def _attack(self, rows: int) -> None:
        """Cancels incoming garbage, oldest first, and sends what is left."""
        while rows and self._incoming_attacks:
            oldest = self._incoming_attacks.popleft()
            if oldest > rows:
                self._incoming_attacks.appendleft(oldest - rows)
            rows = max(0, rows - oldest)
        if rows:
            self._send_attack(self, rows)
