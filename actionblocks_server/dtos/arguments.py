"""The types of what clients pass to calls."""

from enum import StrEnum
from typing import Annotated

from pydantic import BeforeValidator, Field, PlainValidator

from ..engine import InputAction

_ACTIONS: dict[object, InputAction] = {
    key: action for number, action in enumerate(InputAction) for key in (number, action.value.lower())
}


class BotLevel(StrEnum):
    EASY = "Easy"
    NORMAL = "Normal"
    HARD = "Hard"


def _action(value: object) -> InputAction | None:
    if type(value) is int:
        return _ACTIONS.get(value)
    if type(value) is str and (action := _ACTIONS.get(value.lower())):
        return action
    raise ValueError(f"must be one of {', '.join(InputAction)}")


def _capitalized(value: object) -> object:
    return value.capitalize() if isinstance(value, str) else value


# With a length to check, pydantic looks at the characters, and so refuses half a surrogate pair.
Text = Annotated[str, Field(strict=True, max_length=32 * 1024)] | None
Number = Annotated[float, Field(strict=True)]
Level = Annotated[BotLevel, BeforeValidator(_capitalized)]
# A name in any case, or its position. As in .NET, any other integer passes: it becomes None, and does nothing.
Action = Annotated[InputAction | None, PlainValidator(_action)]
