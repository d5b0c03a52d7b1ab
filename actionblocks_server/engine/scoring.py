"""The points and the attack that a lock earns."""

from enum import IntEnum, auto
from typing import NamedTuple


class Spin(IntEnum):
    NONE = auto()
    MINI = auto()
    FULL = auto()


class Reward(NamedTuple):
    points: int
    attack: int


# Indexed by the number of lines cleared.
REWARDS = {
    Spin.NONE: (Reward(0, 0), Reward(100, 0), Reward(300, 1), Reward(500, 2), Reward(800, 4)),
    Spin.MINI: (Reward(100, 0), Reward(200, 0), Reward(400, 1)),
    Spin.FULL: (Reward(400, 0), Reward(800, 2), Reward(1200, 4), Reward(1600, 6)),
}
COMBO_ATTACK = (0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5)
COMBO_POINTS = 50
BACK_TO_BACK_ATTACK = 1
PERFECT_CLEAR_ATTACK = 10
SOFT_DROP_POINTS = 1
HARD_DROP_POINTS = 2


class Scorer:
    """Rewards one player's locks, and remembers their combo and back-to-back chain."""

    def __init__(self) -> None:
        self._combo = 0
        self._last_clear_was_difficult = False

    def reward(self, lines: int, spin: Spin, perfect_clear: bool) -> Reward:
        """The points are those of level 1."""
        points, attack = REWARDS[spin][lines]
        if not lines:
            self._combo = 0
            return Reward(points, attack)

        difficult = lines == 4 or spin is not Spin.NONE
        if difficult and self._last_clear_was_difficult:
            points += points // 2
            attack += BACK_TO_BACK_ATTACK
        self._last_clear_was_difficult = difficult

        points += COMBO_POINTS * self._combo
        attack += COMBO_ATTACK[min(self._combo, len(COMBO_ATTACK) - 1)]
        self._combo += 1

        if perfect_clear:
            attack += PERFECT_CLEAR_ATTACK
        return Reward(points, attack)
