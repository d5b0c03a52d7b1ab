"""Match time. Whole microseconds add up exactly, however the caller slices them."""

from dataclasses import dataclass

SECOND = 1_000_000
NEVER = 2**62


def microseconds(seconds: float) -> int:
    return round(seconds * SECOND)


@dataclass(slots=True)
class Clock:
    """Set by the match and read by its players."""

    now: int = 0
