"""Where pieces come from: the shuffled bags, the preview and the hold slot."""

from collections import deque
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from .settings import GameSettings
from .shapes import ODD_TYPES, STANDARD_TYPES, cell_count


class Piece(NamedTuple):
    type: int
    items: tuple[str | None, ...]  # One entry for each cell, in cell order


def deal(settings: GameSettings, bag_random: Random, item_random: Random) -> Iterator[Piece]:
    """Endless pieces. Equally seeded `bag_random`s deal the same shapes, whatever items they get."""
    while True:
        for piece_type in bag_random.sample(STANDARD_TYPES, len(STANDARD_TYPES)):
            yield Piece(piece_type, _draw_items(settings, cell_count(piece_type), item_random))


def _draw_items(settings: GameSettings, cells: int, random: Random) -> tuple[str | None, ...]:
    items: list[str | None] = [None] * cells
    lucky_cells = [cell for cell in range(cells) if random.random() < settings.item_spawn_chance]
    if lucky_cells and any(weights := [item.weight for item in settings.items.values()]):
        # A sample, so that the limit favours no cell.
        for cell in random.sample(lucky_cells, min(len(lucky_cells), settings.max_items_per_piece)):
            [items[cell]] = random.choices(list(settings.items), weights)
    return tuple(items)


class _Dealt(NamedTuple):
    """A piece, and what it changes back to after a Transformation."""

    piece: Piece
    original: Piece

    def restored(self) -> "_Dealt":
        return _Dealt(self.original, self.original)


class PieceQueue:
    """One player's coming pieces and held piece."""

    _falling: _Dealt

    def __init__(self, pieces: Iterator[Piece], preview_count: int, random: Random) -> None:
        self._pieces = pieces
        self._random = random
        self._transforming = False
        self._held: _Dealt | None = None
        self._coming = deque(self._prepare(next(pieces)) for _ in range(preview_count))

    @property
    def preview(self) -> list[Piece]:
        return [dealt.piece for dealt in self._coming]

    @property
    def held(self) -> Piece | None:
        return self._held.piece if self._held else None

    def take_next(self) -> Piece:
        self._coming.append(self._prepare(next(self._pieces)))
        self._falling = self._coming.popleft()
        return self._falling.piece

    def take_held(self) -> Piece:
        """Holds the piece taken last, in return for the held one or else the next."""
        held = self._held
        self._held = self._falling if self._transforming else self._falling.restored()
        if held is None:
            return self.take_next()
        self._falling = held
        return held.piece

    def start_transforming(self) -> None:
        if not self._transforming:
            self._transforming = True
            self._coming = deque(self._prepare(dealt.original) for dealt in self._coming)

    def stop_transforming(self) -> None:
        self._transforming = False
        self._coming = deque(dealt.restored() for dealt in self._coming)
        if self._held:
            self._held = self._held.restored()

    def _prepare(self, piece: Piece) -> _Dealt:
        if not self._transforming:
            return _Dealt(piece, piece)
        odd_type = self._random.choice(ODD_TYPES)
        cells = cell_count(odd_type)
        packed = (*filter(None, piece.items), *[None] * cells)
        return _Dealt(Piece(odd_type, packed[:cells]), piece)
