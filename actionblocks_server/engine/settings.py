"""The `Game` section of the configuration. The bounds keep every match playable and its snapshots small."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator
from pydantic.alias_generators import to_pascal

from .items import ITEMS, Item

MIN_GAME_SPEED = 0.25
MAX_GAME_SPEED = 8


def _refuse_booleans(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


Integer = Annotated[int, BeforeValidator(_refuse_booleans)]
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_refuse_booleans)]


class _Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", alias_generator=to_pascal, validate_by_name=True, validate_default=True
    )


class ItemSettings(_Section):
    """What is left out here, `GameSettings` takes from the item's defaults."""

    weight: Number = Field(default=1, ge=0, le=1_000_000)
    duration_seconds: Number | None = Field(default=None, ge=0.01, le=600)


class GameSettings(_Section):
    board_width: Integer = Field(default=10, ge=4, le=30)
    visible_rows: Integer = Field(default=20, ge=4, le=50)
    buffer_rows: Integer = Field(default=20, ge=2, le=100)  # Pieces spawn two rows above the field.
    preview_count: Integer = Field(default=5, ge=0, le=14)
    countdown_seconds: Number = Field(default=3, ge=0, le=60)
    game_speed: Number = Field(default=1, ge=MIN_GAME_SPEED, le=MAX_GAME_SPEED)
    lines_per_level: Integer = Field(default=10, ge=1, le=10_000)
    max_level: Integer = Field(default=15, ge=1, le=100)  # The gravity formula turns negative past level 115.
    soft_drop_factor: Number = Field(default=20, ge=1, le=1000)
    max_soft_drop_rows_per_second: Number = Field(default=60, ge=1, le=1000)
    lock_delay_seconds: Number = Field(default=0.5, ge=0, le=60)
    max_lock_resets: Integer = Field(default=15, ge=0, le=1000)
    item_spawn_chance: Number = Field(default=0.05, ge=0, le=1)
    max_items_per_piece: Integer = Field(default=1, ge=0, le=5)
    max_inventory: Integer = Field(default=10, ge=0, le=100)
    items: Mapping[str, ItemSettings] = Field(default_factory=dict)

    @field_validator("items")
    @classmethod
    def _complete_items(cls, given: Mapping[str, ItemSettings]) -> Mapping[str, ItemSettings]:
        if unknown := given.keys() - ITEMS.keys():
            raise ValueError(f"there is no item {min(unknown)}")
        return {item.id: _with_defaults(item, given.get(item.id, ItemSettings())) for item in ITEMS.values()}


def _with_defaults(item: Item, given: ItemSettings) -> ItemSettings:
    if given.duration_seconds and not item.default_duration_seconds:
        raise ValueError(f"{item.id} acts at once and takes no DurationSeconds")
    return ItemSettings(
        weight=given.weight if "weight" in given.model_fields_set else item.default_weight,
        duration_seconds=given.duration_seconds or item.default_duration_seconds,
    )
