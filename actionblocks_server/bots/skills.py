"""All that sets the levels apart."""

from typing import NamedTuple

from ..dtos.arguments import BotLevel


class Skill(NamedTuple):
    look_seconds: float  # From a hard drop to the first key for the next piece
    key_seconds: float
    sloppiness: float  # By how much it overrates a placement, on average. A new hole costs about 80.
    stamina_lines: int  # Past this many lines it gets ever sloppier, so that every match ends.
    item_chance: float  # Of looking at its items before a piece
    ruthless: bool  # Saves up for four-line clears, and aims items at the rival nearest the top


SKILLS = {
    BotLevel.EASY: Skill(0.9, 0.24, sloppiness=40, stamina_lines=10, item_chance=0.15, ruthless=False),
    BotLevel.NORMAL: Skill(0.45, 0.14, sloppiness=18, stamina_lines=45, item_chance=0.5, ruthless=False),
    BotLevel.HARD: Skill(0.22, 0.08, sloppiness=0, stamina_lines=150, item_chance=1, ruthless=True),
}
