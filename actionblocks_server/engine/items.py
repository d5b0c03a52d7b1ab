"""The items. A new one is a function and an entry in `ITEMS`; its settings follow from the entry."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .player import PlayerGame


class Hit(NamedTuple):
    user: "PlayerGame"
    target: "PlayerGame"
    duration: int  # 0 for an instant item


class Item(NamedTuple):
    id: str
    name: str
    effect: Callable[[Hit], None]
    default_weight: float = 1
    default_duration_seconds: float | None = None


def _add_line(hit: Hit) -> None:
    hit.target.raise_garbage(1)
    hit.target.refit()


def _clear_line(hit: Hit) -> None:
    hit.target.board.remove_bottom_row()
    hit.target.refit()


def _wipe_out(hit: Hit) -> None:
    hit.target.board.wipe()
    hit.target.refit()


def _switch(hit: Hit) -> None:
    hit.user.board, hit.target.board = hit.target.board, hit.user.board
    hit.user.refit()
    hit.target.refit()


def _blackout(hit: Hit) -> None:
    hit.target.blind(hit.duration)


def _transformation(hit: Hit) -> None:
    hit.target.transform(hit.duration)


ITEMS: dict[str, Item] = {
    item.id: item
    for item in (
        Item("add_line", "Add Line", _add_line),
        Item("clear_line", "Clear Line", _clear_line),
        Item("nuke", "Wipe Out", _wipe_out),
        Item("swap", "Switch", _switch),
        Item("blind", "Blackout", _blackout, default_duration_seconds=4),
        # Off by default: older clients cannot draw its piece types.
        Item("transform", "Transformation", _transformation, default_weight=0, default_duration_seconds=8),
    )
}
