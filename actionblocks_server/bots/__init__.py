"""Computer players. `BotPlayer` decides, with no I/O; `make_bot` puts one behind a session of a lobby."""

from .member import make_bot
from .player import BotPlayer, Step

__all__ = ["BotPlayer", "Step", "make_bot"]
