"""The rules of the game, with no I/O, wall clock or global random state. Time is in integer microseconds."""

from .active_piece import ActivePiece
from .board import Board
from .clock import SECOND
from .items import ITEMS, Item
from .match import Eliminated, InputAction, ItemUsed, Match
from .pieces import Piece
from .player import PlayerGame
from .settings import MAX_GAME_SPEED, MIN_GAME_SPEED, GameSettings, ItemSettings

__all__ = [
    "ITEMS",
    "MAX_GAME_SPEED",
    "MIN_GAME_SPEED",
    "SECOND",
    "ActivePiece",
    "Board",
    "Eliminated",
    "GameSettings",
    "InputAction",
    "Item",
    "ItemSettings",
    "ItemUsed",
    "Match",
    "Piece",
    "PlayerGame",
]
