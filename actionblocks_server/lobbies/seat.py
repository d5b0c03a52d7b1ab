"""A player's place in a lobby."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .member import Member


@dataclass(eq=False, slots=True)
class Seat:
    id: str
    name: str
    member: Member | None  # None while the seat is held for someone who lost their connection, and once it is gone.
    is_bot: bool = False
    wins: int = 0
    token: str | None = field(default=None, repr=False)
    end_hold: Callable[[], None] | None = None

    def hand_to(self, member: Member | None) -> Member | None:
        """Returns whoever sat here."""
        if self.end_hold:
            self.end_hold()
            self.end_hold = None
        previous, self.member = self.member, member
        return previous
